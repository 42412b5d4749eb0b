import android.app.UiAutomation;
import android.hardware.input.InputManagerGlobal;
import android.os.Build;
import android.view.accessibility.AccessibilityInteractionClient;

/** Each of these compiles, and would fail on some device. The check of API levels must find them all. */
public final class Mistakes {
    void noGuard(UiAutomation automation) {
        automation.syncInputTransactions();
    }

    void guardTooLow() {
        if (Build.VERSION.SDK_INT >= 33) InputManagerGlobal.getInstance();
    }

    void guardTheWrongWayRound() {
        if (Build.VERSION.SDK_INT < 33) behindACall();
    }

    static void behindACall() {
        AccessibilityInteractionClient.getInstance().clearCache(0);
    }

    Object newerField(android.app.ActivityManager.RunningTaskInfo task) {
        return task.topActivityInfo;
    }

    boolean newerJava(String text) {
        return text.isBlank();
    }

    Object reflection() throws Exception {
        return Class.forName("android.app.UiAutomation");
    }
}
