package android.app;

import java.util.Arrays;
import java.util.List;
import standin.Bridge;

public interface IActivityManager {
    default List<ActivityManager.RunningTaskInfo> getTasks(int most, int flags) { return getTasks(most); }

    default List<ActivityManager.RunningTaskInfo> getTasks(int most) {
        return Arrays.asList(new ActivityManager.RunningTaskInfo(Bridge.call("topTask")));
    }

    default List<ActivityManager.RunningAppProcessInfo> getRunningAppProcesses() {
        return Bridge.listOf(Bridge.call("processes").optJSONArray("running"), ActivityManager.RunningAppProcessInfo::new);
    }
}
