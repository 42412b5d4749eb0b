package android.view;

import standin.Bridge;

public class KeyEvent extends InputEvent {
    private final int action, code, meta;

    public KeyEvent(long downTime, long time, int action, int code, int repeat, int meta, int device, int scanCode, int flags, int source) {
        this.action = action;
        this.code = code;
        this.meta = meta;
    }

    public int getAction() { return action; }
    public int getKeyCode() { return code; }
    public int getMetaState() { return meta; }

    @Override
    public boolean inject(int mode) { return Bridge.call("key", mode, action, code, meta).optBoolean("delivered"); }
}
