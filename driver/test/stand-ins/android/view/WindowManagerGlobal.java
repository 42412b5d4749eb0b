package android.view;

public final class WindowManagerGlobal {
    public static IWindowManager getWindowManagerService() { return new IWindowManager() {}; }
}
