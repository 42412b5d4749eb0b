package rig;

import static android.view.WindowManager.LayoutParams.FLAG_NOT_FOCUSABLE;
import static android.view.WindowManager.LayoutParams.FLAG_NOT_TOUCHABLE;
import static android.view.WindowManager.LayoutParams.FLAG_NOT_TOUCH_MODAL;
import static android.view.WindowManager.LayoutParams.FLAG_WATCH_OUTSIDE_TOUCH;
import static org.robolectric.util.ReflectionHelpers.ClassParameter.from;

import android.graphics.Rect;
import android.view.AccessibilityInteractionController;
import android.view.InputEvent;
import android.view.InputEventReceiver;
import android.view.MotionEvent;
import android.view.View;
import android.view.ViewRootImpl;
import android.view.WindowManagerGlobal;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.util.ReflectionHelpers;

/** The window manager's and the input dispatcher's part: the order of windows, focus, and who gets an event. */
final class Windows {
    /** Those that can be touched, topmost first, down to the first modal one. Android lists none below that. */
    static volatile List<Window> listed = new ArrayList<>();

    private static ViewRootImpl focused;
    private static Window touched;
    private static int lastId;

    static final class Window {
        final ViewRootImpl root;
        final AccessibilityInteractionController controller;
        final int id;
        final int flags;
        final Rect bounds = new Rect();
        boolean hasFocus;

        Window(View view) {
            root = view.getViewRootImpl();
            controller = root.getAccessibilityInteractionController();
            flags = root.mWindowAttributes.flags;
            view.getBoundsOnScreen(bounds);
            Object attachInfo = ReflectionHelpers.getField(root, "mAttachInfo");
            int known = ReflectionHelpers.getField(attachInfo, "mAccessibilityWindowId");
            id = known > 0 && known <= lastId ? known : ++lastId;
            ReflectionHelpers.setField(attachInfo, "mAccessibilityWindowId", id);
        }

        boolean has(int flag) {
            return (flags & flag) != 0;
        }

        boolean isModal() {
            return !has(FLAG_NOT_FOCUSABLE | FLAG_NOT_TOUCH_MODAL);
        }
    }

    static void update() {
        List<Window> windows = new ArrayList<>();
        List<View> views = WindowManagerGlobal.getInstance().getWindowViews();
        ViewRootImpl first = null;
        for (int at = views.size() - 1; at >= 0; at--) {
            View view = views.get(at);
            if (!view.isAttachedToWindow() || !view.isShown() || !view.isLaidOut()) continue;
            Window window = new Window(view);
            if (window.has(FLAG_NOT_TOUCHABLE)) continue;
            // Robolectric draws nothing, and a scroller moves only while it is drawn.
            if (view.isDirty()) view.updateDisplayListIfDirty();
            if (first == null && !window.has(FLAG_NOT_FOCUSABLE)) first = window.root;
            window.hasFocus = window.root == first;
            windows.add(window);
            if (window.isModal()) break;
        }
        if (first != focused) {
            if (focused != null) focused.windowFocusChanged(false);
            if (first != null) first.windowFocusChanged(true);
            focused = first;
        }
        listed = windows;
    }

    /** False if no window is there to take it. */
    static boolean deliver(InputEvent event) {
        if (!(event instanceof MotionEvent)) return focused != null && enqueue(focused, event);
        MotionEvent motion = (MotionEvent) event;
        if (motion.getActionMasked() == MotionEvent.ACTION_DOWN) touched = under(motion);
        return touched != null && enqueue(touched.root, inside(touched, motion, motion.getAction()));
    }

    private static Window under(MotionEvent down) {
        for (Window window : listed) {
            if (window.isModal() || window.bounds.contains((int) down.getX(), (int) down.getY())) return window;
            if (window.has(FLAG_WATCH_OUTSIDE_TOUCH)) enqueue(window.root, inside(window, down, MotionEvent.ACTION_OUTSIDE));
        }
        return null;
    }

    private static MotionEvent inside(Window window, MotionEvent event, int action) {
        MotionEvent copy = MotionEvent.obtain(event);
        copy.setAction(action);
        copy.offsetLocation(-window.bounds.left, -window.bounds.top);
        return copy;
    }

    /** Where an event enters a window on a device too, so touch mode and the fallback keys are Android's own. */
    private static boolean enqueue(ViewRootImpl root, InputEvent event) {
        if (root.getView() == null) return false;
        ReflectionHelpers.callInstanceMethod(root, "enqueueInputEvent", from(InputEvent.class, event),
                from(InputEventReceiver.class, null), from(int.class, 0), from(boolean.class, true));
        return true;
    }
}
