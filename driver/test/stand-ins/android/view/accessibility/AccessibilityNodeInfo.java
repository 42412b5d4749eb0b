package android.view.accessibility;

import android.graphics.Rect;
import android.os.Bundle;
import org.json.JSONObject;
import standin.Bridge;

public class AccessibilityNodeInfo {
    private static final int ACTION_SET_TEXT = 0x200000;

    private JSONObject node;

    public static AccessibilityNodeInfo of(JSONObject node) {
        if (node == null) return null;
        AccessibilityNodeInfo info = new AccessibilityNodeInfo();
        info.node = node;
        return info;
    }

    public CharSequence getClassName() { return node.optString("class", null); }
    public CharSequence getPackageName() { return node.optString("package", null); }
    public String getViewIdResourceName() { return node.optString("resource-id", null); }
    public CharSequence getText() { return node.optString("text", null); }
    public CharSequence getContentDescription() { return node.optString("content-desc", null); }
    public CharSequence getHintText() { return node.optString("hint", null); }
    public boolean isShowingHintText() { return node.optBoolean("hint-showing"); }
    public boolean isEditable() { return node.optBoolean("editable"); }
    public boolean isEnabled() { return node.optBoolean("enabled"); }
    public boolean isVisibleToUser() { return node.optBoolean("visible-to-user"); }
    public boolean isClickable() { return node.optBoolean("clickable"); }
    public boolean isLongClickable() { return node.optBoolean("long-clickable"); }
    public boolean isScrollable() { return node.optBoolean("scrollable"); }
    public int getActions() { return (node.optBoolean("can-scroll-forward") ? 0x1000 : 0) | (node.optBoolean("can-scroll-backward") ? 0x2000 : 0); }
    public boolean isFocusable() { return node.optBoolean("focusable"); }
    public boolean isFocused() { return node.optBoolean("focused"); }
    public boolean isSelected() { return node.optBoolean("selected"); }
    public boolean isPassword() { return node.optBoolean("password"); }
    public boolean isChecked() { return node.optBoolean("checked"); }
    public boolean isCheckable() { return node.has("checked"); }
    public int getTextSelectionStart() { return node.optInt("selection-start", -1); }
    public int getTextSelectionEnd() { return node.optInt("selection-end", -1); }
    public int getDrawingOrder() { return node.optInt("drawing-order"); }
    public void getBoundsInScreen(Rect into) { Bridge.readRect(node.optString("bounds"), into); }
    public int getChildCount() { return node.optJSONArray("children").length(); }
    public AccessibilityNodeInfo getChild(int index) { return of(node.optJSONArray("children").optJSONObject(index)); }

    public boolean refresh() {
        JSONObject now = Bridge.call("refresh", node.opt("handle")).optJSONObject("node");
        if (now != null) node = now;
        return now != null;
    }

    public boolean performAction(int action, Bundle arguments) {
        if (action != ACTION_SET_TEXT || !arguments.key.equals("ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE")) return false;
        return Bridge.call("setText", node.opt("handle"), arguments.value).optBoolean("done");
    }
}
