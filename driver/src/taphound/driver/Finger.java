package taphound.driver;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.MotionEvent;
import taphound.driver.hidden.Hidden;

/** The one finger. It knows whether it is down, so that the driver never leaves it there. */
final class Finger {
    private static volatile boolean isDown;
    private static volatile long downTime;
    private static volatile float x;
    private static volatile float y;

    static void down(Request request, long time, float atX, float atY) {
        downTime = time;
        x = atX;
        y = atY;
        isDown = true;
        Injector.begin(request, event(MotionEvent.ACTION_DOWN, time), Hidden.UNTIL_DISPATCHED);
    }

    static void move(Request request, long time, float toX, float toY) {
        x = toX;
        y = toY;
        Injector.follow(request, event(MotionEvent.ACTION_MOVE, time), Hidden.DO_NOT_WAIT);
    }

    static void up(Request request, long time, int mode) {
        Injector.follow(request, event(MotionEvent.ACTION_UP, time), mode);
        isDown = false;
    }

    /** Lifting the finger would click what is under it. */
    static void cancel() {
        if (!isDown) return;
        isDown = false;
        try {
            Hidden.inject(event(MotionEvent.ACTION_CANCEL, SystemClock.uptimeMillis()), Hidden.DO_NOT_WAIT);
        } catch (RuntimeException | LinkageError ignored) {
            // Then the finger could not go down either, and that error is the one to report.
        }
    }

    private static MotionEvent event(int action, long time) {
        MotionEvent.PointerProperties finger = new MotionEvent.PointerProperties();
        finger.id = 0;
        finger.toolType = MotionEvent.TOOL_TYPE_FINGER;
        MotionEvent.PointerCoords place = new MotionEvent.PointerCoords();
        place.x = x;
        place.y = y;
        place.pressure = action == MotionEvent.ACTION_UP ? 0 : 1;
        place.size = 1;
        MotionEvent.PointerProperties[] fingers = {finger};
        MotionEvent.PointerCoords[] places = {place};
        return MotionEvent.obtain(
                downTime, time, action, 1, fingers, places, 0, 0, 1, 1, 0, 0, InputDevice.SOURCE_TOUCHSCREEN, 0);
    }
}
