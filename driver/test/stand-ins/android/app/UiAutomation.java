package android.app;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.graphics.Bitmap;
import android.os.Build;
import android.os.Looper;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityInteractionClient;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.List;
import org.json.JSONObject;
import standin.Bridge;

public final class UiAutomation {
    private int flags;

    public interface OnAccessibilityEventListener {
        void onAccessibilityEvent(AccessibilityEvent event);
    }

    public UiAutomation(Looper looper, IUiAutomationConnection connection) {}

    public void connect(int connectFlags) {
        if (Looper.main == null) throw new NullPointerException("there is no main Looper");
        Bridge.call("connect");
    }

    public AccessibilityServiceInfo getServiceInfo() { return new AccessibilityServiceInfo(); }
    public void setServiceInfo(AccessibilityServiceInfo info) { flags = info.flags; }
    public int getConnectionId() { return 1; }
    public void syncInputTransactions() { Bridge.call("waitForTransitions"); }

    public boolean clearCache() {
        AccessibilityInteractionClient.getInstance().clearCache();
        return true;
    }

    public List<AccessibilityWindowInfo> getWindows() {
        JSONObject screen = AccessibilityInteractionClient.getInstance().screen();
        boolean listed = (flags & AccessibilityServiceInfo.FLAG_RETRIEVE_INTERACTIVE_WINDOWS) != 0;
        return Bridge.listOf(listed ? screen.optJSONArray("windows") : null, AccessibilityWindowInfo::new);
    }

    public AccessibilityNodeInfo getRootInActiveWindow() {
        return AccessibilityNodeInfo.of(AccessibilityInteractionClient.getInstance().screen().optJSONObject("activeRoot"));
    }

    public AccessibilityNodeInfo findFocus(int kind) { return AccessibilityNodeInfo.of(Bridge.call("focus").optJSONObject("node")); }

    public Bitmap takeScreenshot() {
        JSONObject picture = Bridge.call("screenshot");
        boolean hardware = Build.VERSION.SDK_INT >= 28 && Build.VERSION.SDK_INT <= 34;
        return new Bitmap(picture.optInt("width"), picture.optInt("height"), hardware ? Bitmap.Config.HARDWARE : Bitmap.Config.ARGB_8888);
    }

    public void setOnAccessibilityEventListener(OnAccessibilityEventListener listener) {
        new Thread(() -> {
            while (true) listener.onAccessibilityEvent(new AccessibilityEvent(Bridge.call("nextEvent")));
        }).start();
    }
}
