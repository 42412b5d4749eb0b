package android.view.accessibility;

import android.graphics.Rect;
import android.graphics.Region;
import org.json.JSONObject;
import standin.Bridge;

public final class AccessibilityWindowInfo {
    private final JSONObject window;

    public AccessibilityWindowInfo(JSONObject window) { this.window = window; }
    public int getId() { return window.optInt("id"); }
    public int getType() { return window.optInt("type"); }
    public boolean isActive() { return window.optBoolean("active"); }
    public boolean isFocused() { return isActive(); }
    public void getBoundsInScreen(Rect into) { Bridge.readRect(window.optString("bounds"), into); }
    public void getRegionInScreen(Region into) { into.complex = window.optBoolean("gaps"); }

    public AccessibilityNodeInfo getRoot() {
        if (window.optBoolean("hung")) Bridge.call("fetchFromHungApp");
        return AccessibilityNodeInfo.of(window.optJSONObject("root"));
    }
}
