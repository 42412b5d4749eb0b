package android.app;

import android.content.ComponentName;
import android.content.pm.ActivityInfo;
import android.os.Build;
import org.json.JSONObject;

public class ActivityManager {
    public static IActivityManager getService() { return new IActivityManager() {}; }

    public static class RunningTaskInfo {
        public ComponentName topActivity, realActivity, origActivity;
        public ActivityInfo topActivityInfo = new ActivityInfo();
        public int numActivities;

        RunningTaskInfo(JSONObject task) {
            ComponentName startedAs = ComponentName.unflattenFromString(task.optString("startedAs"));
            realActivity = ComponentName.unflattenFromString(task.optString("target"));
            origActivity = startedAs.equals(realActivity) ? null : startedAs;
            topActivity = Build.VERSION.SDK_INT >= 29 ? realActivity : startedAs;
            topActivityInfo.packageName = startedAs.getPackageName();
            topActivityInfo.name = startedAs.getClassName();
            numActivities = task.optInt("size");
        }
    }

    public static class RunningAppProcessInfo {
        public String processName;
        public int pid;

        RunningAppProcessInfo(JSONObject process) {
            processName = process.optString("name");
            pid = process.optInt("pid");
        }
    }
}
