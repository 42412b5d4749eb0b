package taphound.driver.hidden;

import android.app.ActivityManager;
import android.app.UiAutomation;
import android.content.ComponentName;
import android.content.pm.ActivityInfo;
import android.graphics.Region;
import android.hardware.input.InputManagerGlobal;
import android.os.RemoteException;
import android.view.InputEvent;
import android.view.accessibility.AccessibilityInteractionClient;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.List;

/** The calls that API 26 lacks. Only this file is compiled against the newest level. Hidden says when each exists. */
final class Newer {
    static List<ActivityManager.RunningTaskInfo> tasks(int most) throws RemoteException {
        return ActivityManager.getService().getTasks(most);
    }

    /** A task notes an alias only for the Activity that began it. */
    static ComponentName aliasOfRoot(ActivityManager.RunningTaskInfo task) {
        return task.numActivities == 1 && task.topActivity.equals(task.realActivity) ? task.origActivity : null;
    }

    static ComponentName declaredName(ActivityManager.RunningTaskInfo task) {
        ActivityInfo info = task.topActivityInfo;
        return info == null ? null : new ComponentName(info.packageName, info.name);
    }

    static void syncInputTransactions(UiAutomation automation) {
        automation.syncInputTransactions();
    }

    static boolean hasGaps(AccessibilityWindowInfo window) {
        Region region = new Region();
        window.getRegionInScreen(region);
        return region.isComplex();
    }

    static void clearCache(int connectionId) {
        AccessibilityInteractionClient.getInstance().clearCache(connectionId);
    }

    static void clearCache(UiAutomation automation) {
        automation.clearCache();
    }

    static boolean inject(InputEvent event, int mode) {
        return InputManagerGlobal.getInstance().injectInputEvent(event, mode);
    }
}
