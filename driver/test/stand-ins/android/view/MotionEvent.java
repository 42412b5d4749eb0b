package android.view;

import standin.Bridge;

public final class MotionEvent extends InputEvent {
    private int action;
    private long time;
    private float x, y, secondX = -1, secondY = -1;

    public static class PointerProperties {
        public int id, toolType;
    }

    public static class PointerCoords {
        public float x, y, pressure, size;
    }

    public static MotionEvent obtain(long downTime, long time, int action, int count, PointerProperties[] fingers, PointerCoords[] places,
            int meta, int buttons, float xPrecision, float yPrecision, int device, int edges, int source, int flags) {
        if (source != InputDevice.SOURCE_TOUCHSCREEN || time < downTime) throw new IllegalArgumentException("not a touch");
        MotionEvent event = new MotionEvent();
        event.action = action;
        event.time = time;
        event.x = places[0].x;
        event.y = places[0].y;
        if (count > 1) {
            event.secondX = places[1].x;
            event.secondY = places[1].y;
        }
        return event;
    }

    @Override
    public boolean inject(int mode) { return Bridge.call("motion", mode, action, time, x, y, secondX, secondY).optBoolean("delivered"); }
}
