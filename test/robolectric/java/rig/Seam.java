package rig;

import android.app.UiAutomation;
import android.content.ComponentName;
import android.hardware.input.InputManager;
import android.os.Looper;
import android.view.InputEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/**
 * All that is replaced in the driver: where it uses a static method or field of this name, in one of the classes that
 * DriverRun lists, it gets this one. The rest of its code is what the dex is made of.
 */
public final class Seam {
    // Android's services.

    public static UiAutomation connect(Looper looper) {
        return Accessibility.connect(looper);
    }

    /** Only the last mode waits for the app. In the others, Android answers before the app has seen the event. */
    public static boolean inject(InputEvent event, int mode) {
        CompletableFuture<Boolean> handled = MainThread.post(() -> Windows.deliver(event));
        return mode == InputManager.INJECT_INPUT_EVENT_MODE_WAIT_FOR_FINISH ? handled.join() : !Windows.listed.isEmpty();
    }

    public static List<ComponentName> topActivity() {
        return Collections.singletonList(Tasks.top);
    }

    public static SortedSet<Integer> pidsOf(String name) {
        Integer pid = Tasks.PIDS.get(name);
        return pid == null ? new TreeSet<>() : new TreeSet<>(Collections.singleton(pid));
    }

    // The clock, which Robolectric would move on at each sleep.

    public static long uptimeMillis() {
        return MainThread.now();
    }

    public static long elapsedRealtime() {
        return MainThread.now();
    }

    public static void sleep(long ms) throws InterruptedException {
        Thread.sleep(ms);
    }

    // A process of its own, which the driver does not have here.

    public static InputStream in() throws IOException {
        return DriverRun.current().socket.getInputStream();
    }

    public static OutputStream STDOUT() throws IOException {
        return DriverRun.current().socket.getOutputStream();
    }

    public static int myPid() {
        return DriverRun.current().pid;
    }

    public static void exit(int code) throws IOException {
        DriverRun.current().end();
    }

    public static void setDefaultUncaughtExceptionHandler(Thread.UncaughtExceptionHandler handler) {
        DriverRun.current().onError = handler;
    }

    public static void prepareMainLooper() {}

    public static void loop() {}
}
