package android.view.accessibility;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.json.JSONObject;

public final class AccessibilityEvent {
    private final JSONObject event;

    public AccessibilityEvent(JSONObject event) { this.event = event; }
    public int getEventType() { return event.optInt("type"); }
    public CharSequence getClassName() { return event.optString("className", null); }
    public CharSequence getPackageName() { return event.optString("package", null); }
    public List<CharSequence> getText() { return event.has("text") ? Arrays.asList(event.optString("text")) : new ArrayList<>(); }
}
