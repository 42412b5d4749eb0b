package android.view;

import standin.Bridge;

public interface IWindowManager {
    default boolean isKeyguardLocked() { return Bridge.call("display").optBoolean("locked"); }
}
