package android.os;

import org.json.JSONObject;
import standin.Bridge;

public class Process {
    public static int myPid() { return Integer.getInteger("pid"); }

    public static int[] getPidsForCommands(String[] names) {
        JSONObject found = Bridge.call("pidof", names[0]);
        return found.has("pid") ? new int[] {found.optInt("pid")} : null;
    }
}
