package taphound.driver;

import android.app.UiAutomation;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.ArrayList;
import java.util.List;

/** A node as the host saw it. */
final class Target {
    private final Tree tree;
    /** Null if its tree is forgotten. */
    final Tree.Node seen;
    private final boolean anyText;

    Target(Fields fields, Trees trees) {
        tree = trees.get(fields.count("tree"));
        int index = fields.count("node");
        if (tree != null && index >= tree.nodes.size()) throw Failure.badField("node");
        seen = tree == null ? null : tree.nodes.get(index);
        anyText = fields.flag("anyText");
    }

    /** Why a touch at this point would no longer hit what the host saw, or null if it would. */
    String whyNotAt(float x, float y, UiAutomation automation) {
        if (seen == null) return "forgotten";
        List<Tree.Window> windows = new ArrayList<>();
        for (AccessibilityWindowInfo window : TreeReader.freshWindows(automation)) windows.add(new Tree.Window(window));
        // Android lists no window under a modal one, so under a new dialog the target's window is gone.
        List<Tree.Window> above = above(windows);
        if (above == null || !seen.info.refresh()) return "gone";

        Tree.Node now = new Tree.Node(seen.info, seen.windowId);
        if (!now.bounds.equals(seen.bounds)) return "moved";
        if (now.enabled != seen.enabled || now.visible != seen.visible) return "changed";
        if (!now.resourceId.equals(seen.resourceId)) return "changed";
        // A list reuses a row's views for other data, in the same place.
        if (!anyText && !(now.text.equals(seen.text) && now.description.equals(seen.description))) return "changed";
        for (Tree.Window window : above) {
            if (window.bounds.contains((int) x, (int) y) && !wasAbove(window)) return "covered";
        }
        return null;
    }

    /** The windows above the node's, or null if that is not among them. */
    private List<Tree.Window> above(List<Tree.Window> windows) {
        if (seen.windowId == Tree.UNLISTED) return windows.isEmpty() ? windows : null;
        for (int at = 0; at < windows.size(); at++) {
            if (windows.get(at).id == seen.windowId) return windows.subList(0, at);
        }
        return null;
    }

    /** The host has already judged such a window, which may let touches through. */
    private boolean wasAbove(Tree.Window window) {
        for (Tree.Window known : above(tree.windows)) {
            if (known.id == window.id && known.bounds.equals(window.bounds)) return true;
        }
        return false;
    }
}
