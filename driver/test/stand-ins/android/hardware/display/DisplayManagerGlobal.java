package android.hardware.display;

import android.view.DisplayInfo;
import org.json.JSONObject;
import standin.Bridge;

public final class DisplayManagerGlobal {
    public static DisplayManagerGlobal getInstance() { return new DisplayManagerGlobal(); }

    public DisplayInfo getDisplayInfo(int id) {
        JSONObject display = Bridge.call("display");
        DisplayInfo info = new DisplayInfo();
        info.logicalWidth = display.optInt("width");
        info.logicalHeight = display.optInt("height");
        info.rotation = display.optInt("rotation");
        return info;
    }
}
