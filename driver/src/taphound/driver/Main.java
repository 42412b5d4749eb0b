package taphound.driver;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.app.UiAutomation;
import android.os.HandlerThread;
import android.os.Looper;
import android.os.SystemClock;
import taphound.driver.hidden.Hidden;

/** Starts the driver. The README beside the sources gives the protocol. */
public final class Main {
    /** Android frees UiAutomation a moment after its last user has died. */
    private static final long RETRY_FOR_MS = 2000;
    private static final long RETRY_EVERY_MS = 100;

    public static void main(String[] arguments) {
        // Android's own handler would report a crash to the system.
        Thread.setDefaultUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
            @Override
            public void uncaughtException(Thread thread, Throwable error) {
                Exit.fatal("failed", error);
            }
        });
        // Vendors' code prints to System.out, and must not break into one of our lines.
        System.setOut(System.err);
        // From Android 14, connecting fails without a main Looper.
        Looper.prepareMainLooper();

        final Inbox inbox = new Inbox();
        inbox.start();
        new Thread("requests") {
            @Override
            public void run() {
                try {
                    new Server(connect()).serve(inbox);
                } catch (Exception error) {
                    Exit.fatal(isTaken(error) ? "taken" : "failed", error);
                }
            }
        }.start();
        Looper.loop();
    }

    private static UiAutomation connect() {
        HandlerThread events = new HandlerThread("events");
        events.start();
        long deadline = SystemClock.uptimeMillis() + RETRY_FOR_MS;
        while (true) {
            try {
                return withWindows(Hidden.connect(events.getLooper()));
            } catch (RuntimeException error) {
                if (!isTaken(error) || SystemClock.uptimeMillis() >= deadline) throw error;
                SystemClock.sleep(RETRY_EVERY_MS);
            }
        }
    }

    private static UiAutomation withWindows(UiAutomation automation) {
        AccessibilityServiceInfo info = automation.getServiceInfo();
        info.flags |= AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS;
        automation.setServiceInfo(info);
        return automation;
    }

    private static boolean isTaken(Exception error) {
        return error.toString().contains("already registered");
    }
}
