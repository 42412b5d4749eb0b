package taphound.driver;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.MotionEvent;
import java.util.Arrays;
import taphound.driver.hidden.Hidden;

/** The finger, or the two of a pinch. It knows what is down, so that the driver never leaves it there. */
final class Finger {
    private static final int SECOND = 1 << MotionEvent.ACTION_POINTER_INDEX_SHIFT;

    private static volatile boolean isDown;
    private static volatile long downTime;
    /** The x and the y of each finger that is down. */
    private static volatile float[] places;

    static void down(Request request, long time, float[] at) {
        downTime = time;
        places = Arrays.copyOf(at, 2);
        isDown = true;
        Injector.begin(request, event(MotionEvent.ACTION_DOWN, time), Hidden.UNTIL_DISPATCHED);
        if (at.length == 2) return;
        places = at;
        Injector.follow(request, event(MotionEvent.ACTION_POINTER_DOWN | SECOND, time), Hidden.UNTIL_DISPATCHED);
    }

    static void move(Request request, long time, float[] to) {
        places = to;
        Injector.follow(request, event(MotionEvent.ACTION_MOVE, time), Hidden.DO_NOT_WAIT);
    }

    static void up(Request request, long time, int mode) {
        if (places.length > 2) {
            Injector.follow(request, event(MotionEvent.ACTION_POINTER_UP | SECOND, time), Hidden.UNTIL_DISPATCHED);
            places = Arrays.copyOf(places, 2);
        }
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
        float[] at = places;
        int count = at.length / 2;
        MotionEvent.PointerProperties[] fingers = new MotionEvent.PointerProperties[count];
        MotionEvent.PointerCoords[] coords = new MotionEvent.PointerCoords[count];
        for (int id = 0; id < count; id++) {
            fingers[id] = new MotionEvent.PointerProperties();
            fingers[id].id = id;
            fingers[id].toolType = MotionEvent.TOOL_TYPE_FINGER;
            coords[id] = new MotionEvent.PointerCoords();
            coords[id].x = at[2 * id];
            coords[id].y = at[2 * id + 1];
            coords[id].pressure = action == MotionEvent.ACTION_UP ? 0 : 1;
            coords[id].size = 1;
        }
        return MotionEvent.obtain(
                downTime, time, action, count, fingers, coords, 0, 0, 1, 1, 0, 0, InputDevice.SOURCE_TOUCHSCREEN, 0);
    }
}
