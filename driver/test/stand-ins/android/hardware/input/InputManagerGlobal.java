package android.hardware.input;

import android.view.InputEvent;

public final class InputManagerGlobal {
    public static InputManagerGlobal getInstance() { return new InputManagerGlobal(); }
    public boolean injectInputEvent(InputEvent event, int mode) { return event.inject(mode); }
}
