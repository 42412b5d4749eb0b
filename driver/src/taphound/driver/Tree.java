package taphound.driver;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.List;

/** The windows as the host was told of them, with the means to fetch each node again. */
final class Tree {
    /** The window of a node that was read without a list of windows. */
    static final int UNLISTED = -1;

    String xml;
    /** Topmost first. */
    final List<Window> windows = new ArrayList<>();
    /** In document order. */
    final List<Node> nodes = new ArrayList<>();

    static final class Window {
        final int id;
        final Rect bounds = new Rect();

        Window(AccessibilityWindowInfo info) {
            id = info.getId();
            info.getBoundsInScreen(bounds);
        }
    }

    /** Fetching a node again overwrites `info`, so what a touch compares is copied. */
    static final class Node {
        final AccessibilityNodeInfo info;
        final int windowId;
        final Rect bounds = new Rect();
        final boolean enabled;
        final boolean visible;
        final String resourceId;
        final String text;
        final String description;

        Node(AccessibilityNodeInfo info, int windowId) {
            this.info = info;
            this.windowId = windowId;
            info.getBoundsInScreen(bounds);
            enabled = info.isEnabled();
            visible = info.isVisibleToUser();
            resourceId = plain(info.getViewIdResourceName());
            text = plain(info.getText());
            description = plain(info.getContentDescription());
        }
    }

    static String plain(CharSequence text) {
        return text == null ? "" : text.toString();
    }
}
