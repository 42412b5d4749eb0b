package taphound.driver;

import android.os.SystemClock;
import android.view.InputEvent;
import taphound.driver.hidden.Hidden;

/** Injects events, and notes on the request whether any may have reached an app. */
final class Injector {
    private static volatile boolean stopped;

    static void stop() {
        stopped = true;
    }

    /** For a finger or a key that goes down. */
    static void begin(Request request, InputEvent event, int mode) {
        if (!follow(request, event, mode)) throw new Failure("refused", "Android did not deliver the event");
    }

    /** For the events after that. Android drops them if the first one closed its window, and that is no error. */
    static boolean follow(Request request, InputEvent event, int mode) {
        // The driver is about to end. An answer now would be noise, and "done" would be untrue.
        while (stopped) SystemClock.sleep(1000);
        boolean sentBefore = request.sent;
        long begunAt = SystemClock.uptimeMillis();
        boolean delivered;
        request.sent = true;
        try {
            delivered = Hidden.inject(event, mode);
        } catch (SecurityException | LinkageError notTried) {
            request.sent = sentBefore;
            throw notTried;
        }
        if (delivered) return true;
        // An event that timed out stays in Android's queue.
        Failure.ifHungSince(begunAt);
        request.sent = sentBefore;
        return false;
    }
}
