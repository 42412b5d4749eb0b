package android.view.accessibility;

import org.json.JSONObject;
import standin.Bridge;

/** No event ever clears this cache, as on a Compose screen. */
public final class AccessibilityInteractionClient {
    private static volatile JSONObject cached;

    public static AccessibilityInteractionClient getInstance() { return new AccessibilityInteractionClient(); }
    public void clearCache() { cached = null; }
    public void clearCache(int connectionId) { cached = null; }

    public JSONObject screen() {
        JSONObject screen = cached;
        if (screen == null) cached = screen = Bridge.call("screen");
        return screen;
    }
}
