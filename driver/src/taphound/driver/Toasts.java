package taphound.driver;

import android.app.UiAutomation;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityEvent;

/** Reports toasts, which have no node and show only as an event. */
final class Toasts implements UiAutomation.OnAccessibilityEventListener {
    @Override
    public void onAccessibilityEvent(AccessibilityEvent event) {
        if (event.getEventType() != AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED) return;
        // Notifications have the same type. Up to API 29 a toast's class is android.widget.Toast$TN.
        if (!Tree.plain(event.getClassName()).startsWith("android.widget.Toast")) return;
        StringBuilder text = new StringBuilder();
        for (CharSequence part : event.getText()) text.append(text.length() > 0 ? " " : "").append(Tree.plain(part));
        Line.event("toast")
                .with("at", SystemClock.uptimeMillis())
                .with("package", Tree.plain(event.getPackageName()))
                .with("text", text.toString())
                .send();
    }
}
