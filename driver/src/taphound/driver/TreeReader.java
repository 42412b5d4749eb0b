package taphound.driver;

import android.app.UiAutomation;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.List;
import taphound.driver.hidden.Hidden;

/** Walks every window once. It gives a whole tree, or throws the problem. */
final class TreeReader {
    private static final int MOST_NODES = 20000;
    private static final int MOST_LEVELS = 500;
    private static final long MOST_MS = 10000;

    private final Tree tree = new Tree();
    private final Xml xml;
    private final long begunAt = SystemClock.uptimeMillis();
    private long fetchedAt;

    private TreeReader(int rotation) {
        xml = new Xml(rotation);
    }

    static Tree read(UiAutomation automation, int rotation) {
        return new TreeReader(rotation).readWindows(automation);
    }

    /** Compose sends us no events, so nothing else would ever drop its nodes from the cache. */
    static List<AccessibilityWindowInfo> freshWindows(UiAutomation automation) {
        Hidden.clearCache(automation);
        return automation.getWindows();
    }

    private Tree readWindows(UiAutomation automation) {
        List<AccessibilityWindowInfo> windows = freshWindows(automation);
        // The first list of windows can take 5 s, which is no app's fault.
        fetchedAt = SystemClock.uptimeMillis();
        for (AccessibilityWindowInfo window : windows) {
            tree.windows.add(new Tree.Window(window));
            AccessibilityNodeInfo root = inTime(window.getRoot());
            if (root != null) walk(root, window, 1);
            else if (window.isActive()) throw new Failure("no-window", null);
        }
        if (windows.isEmpty()) {
            AccessibilityNodeInfo root = inTime(automation.getRootInActiveWindow());
            if (root != null) walk(root, null, 1);
        }
        if (tree.nodes.isEmpty()) throw new Failure("no-window", null);
        tree.xml = xml.finish();
        return tree;
    }

    private void walk(AccessibilityNodeInfo info, AccessibilityWindowInfo window, int level) {
        if (level > MOST_LEVELS || tree.nodes.size() >= MOST_NODES) throw new Failure("too-large", null);
        Tree.Node node = new Tree.Node(info, window == null ? Tree.UNLISTED : window.getId());
        tree.nodes.add(node);
        xml.open(node, level == 1 ? window : null);
        for (int index = 0; index < info.getChildCount(); index++) {
            AccessibilityNodeInfo child = inTime(info.getChild(index));
            if (child != null) walk(child, window, level + 1);
        }
        xml.close();
    }

    /** Every fetch runs on the app's main thread, so a hung app would cost 5 s for each node. */
    private AccessibilityNodeInfo inTime(AccessibilityNodeInfo fetched) {
        Failure.ifHungSince(fetchedAt);
        fetchedAt = SystemClock.uptimeMillis();
        if (fetchedAt - begunAt > MOST_MS) throw new Failure("hung", null);
        return fetched;
    }
}
