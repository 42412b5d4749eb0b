package taphound.driver;

import android.graphics.Rect;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import taphound.driver.hidden.Hidden;

/** Writes a tree as the XML that the host parses. */
final class Xml {
    private final StringBuilder out = new StringBuilder();

    Xml(int rotation) {
        out.append("<hierarchy rotation=\"").append(rotation).append("\">");
    }

    /** `window` is null unless the node is its root. */
    void open(Tree.Node node, AccessibilityWindowInfo window) {
        AccessibilityNodeInfo info = node.info;
        out.append("<node");
        if (window != null) describe(window);
        text("class", info.getClassName());
        text("package", info.getPackageName());
        text("resource-id", node.resourceId);
        text("text", node.text);
        text("content-desc", node.description);
        text("hint", info.getHintText());
        value("hint-showing", info.isShowingHintText());
        value("editable", info.isEditable());
        value("enabled", node.enabled);
        value("visible-to-user", node.visible);
        flag("clickable", info.isClickable());
        flag("long-clickable", info.isLongClickable());
        flag("scrollable", info.isScrollable());
        flag("can-scroll-forward", info.isScrollable() && offers(info, AccessibilityNodeInfo.ACTION_SCROLL_FORWARD));
        flag("can-scroll-backward", info.isScrollable() && offers(info, AccessibilityNodeInfo.ACTION_SCROLL_BACKWARD));
        flag("focusable", info.isFocusable());
        flag("focused", info.isFocused());
        flag("selected", info.isSelected());
        flag("password", info.isPassword());
        if (info.isCheckable()) value("checked", info.isChecked());
        if (info.getTextSelectionStart() >= 0) {
            value("selection-start", info.getTextSelectionStart());
            value("selection-end", info.getTextSelectionEnd());
        }
        value("drawing-order", info.getDrawingOrder());
        rect("bounds", node.bounds);
        out.append('>');
    }

    void close() {
        out.append("</node>");
    }

    String finish() {
        return out.append("</hierarchy>").toString();
    }

    private void describe(AccessibilityWindowInfo window) {
        value("window-id", window.getId());
        value("window-type", window.getType());
        value("window-focused", window.isFocused());
        rect("window-bounds", new Tree.Window(window).bounds);
        boolean keyboard = window.getType() == AccessibilityWindowInfo.TYPE_INPUT_METHOD;
        if (keyboard && Hidden.hasGaps(window)) value("window-region-rect", false);
    }

    @SuppressWarnings("deprecation")
    private static boolean offers(AccessibilityNodeInfo info, int action) {
        return (info.getActions() & action) != 0;
    }

    private void flag(String name, boolean set) {
        if (set) value(name, true);
    }

    private void rect(String name, Rect rect) {
        value(name, "[" + rect.left + "," + rect.top + "][" + rect.right + "," + rect.bottom + "]");
    }

    private void value(String name, Object value) {
        out.append(' ').append(name).append("=\"").append(value).append('"');
    }

    private void text(String name, CharSequence value) {
        String text = Tree.plain(value);
        if (text.isEmpty()) return;
        out.append(' ').append(name).append("=\"");
        for (int at = 0; at < text.length(); at++) {
            char unit = text.charAt(at);
            if (unit == '&') out.append("&amp;");
            else if (unit == '<') out.append("&lt;");
            else if (unit == '>') out.append("&gt;");
            else if (unit == '"') out.append("&quot;");
            else if (unit < ' ') out.append("&#").append((int) unit).append(';');
            else out.append(unit);
        }
        out.append('"');
    }
}
