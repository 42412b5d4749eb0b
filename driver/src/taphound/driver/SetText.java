package taphound.driver;

import android.app.UiAutomation;
import android.os.Bundle;
import android.os.SystemClock;
import android.view.accessibility.AccessibilityNodeInfo;
import taphound.driver.hidden.Hidden;

/** Replaces a field's text with any Unicode. */
final class SetText {
    static Line carryOut(Request request, UiAutomation automation, Trees trees) {
        Bundle arguments = new Bundle();
        arguments.putCharSequence(AccessibilityNodeInfo.ACTION_ARGUMENT_SET_TEXT_CHARSEQUENCE, request.text("text"));
        AccessibilityNodeInfo field;
        if (request.has("target")) {
            Tree.Node seen = new Target(request.object("target"), trees).seen;
            if (seen == null) return Server.notDone("forgotten");
            field = seen.info.refresh() ? seen.info : null;
        } else {
            Hidden.clearCache(automation);
            field = automation.findFocus(AccessibilityNodeInfo.FOCUS_INPUT);
        }
        if (field == null) return Server.notDone("gone");
        if (!field.isEditable()) return Server.notDone("not-editable");

        long begunAt = SystemClock.uptimeMillis();
        request.sent = true;
        if (field.performAction(AccessibilityNodeInfo.ACTION_SET_TEXT, arguments)) return new Line().with("done", true);
        // An app that wakes up later still sets the text.
        Failure.ifHungSince(begunAt);
        return Server.notDone("declined");
    }
}
