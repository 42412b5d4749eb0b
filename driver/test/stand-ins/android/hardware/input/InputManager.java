package android.hardware.input;

import android.os.Build;
import android.view.InputEvent;

public final class InputManager {
    public static InputManager getInstance() {
        if (Build.VERSION.SDK_INT >= 34) throw new NullPointerException("there is no Application");
        return new InputManager();
    }

    public boolean injectInputEvent(InputEvent event, int mode) { return event.inject(mode); }
}
