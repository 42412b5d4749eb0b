package taphound.driver.hidden;

import android.app.ActivityManager;
import android.app.UiAutomation;
import android.app.UiAutomationConnection;
import android.content.ComponentName;
import android.hardware.display.DisplayManagerGlobal;
import android.hardware.input.InputManager;
import android.os.Build;
import android.os.Looper;
import android.os.Process;
import android.os.RemoteException;
import android.view.Display;
import android.view.DisplayInfo;
import android.view.InputEvent;
import android.view.WindowManagerGlobal;
import android.view.accessibility.AccessibilityInteractionClient;
import android.view.accessibility.AccessibilityWindowInfo;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Every call that is hidden from apps, or that differs by API level. Android does not restrict hidden calls under
 * app_process, so they need no reflection. None of them needs a Context, since a made-up one breaks on many phones.
 */
public final class Hidden {
    public static final int DO_NOT_WAIT = InputManager.INJECT_INPUT_EVENT_MODE_ASYNC;
    public static final int UNTIL_DISPATCHED = InputManager.INJECT_INPUT_EVENT_MODE_WAIT_FOR_RESULT;
    public static final int UNTIL_HANDLED = InputManager.INJECT_INPUT_EVENT_MODE_WAIT_FOR_FINISH;

    /** An object that has failed to connect stays "connecting", so each try makes a new one. */
    public static UiAutomation connect(Looper looper) {
        UiAutomation automation = new UiAutomation(looper, new UiAutomationConnection());
        automation.connect(0);
        return automation;
    }

    public static void clearCache(UiAutomation automation) {
        if (Build.VERSION.SDK_INT >= 34) Newer.clearCache(automation);
        else if (Build.VERSION.SDK_INT >= 33) Newer.clearCache(automation.getConnectionId());
        else AccessibilityInteractionClient.getInstance().clearCache();
    }

    /** UiAutomation's own injection waits up to 5 s for animations, which would outdate the check before a touch. */
    public static boolean inject(InputEvent event, int mode) {
        if (Build.VERSION.SDK_INT >= 34) return Newer.inject(event, mode);
        return InputManager.getInstance().injectInputEvent(event, mode);
    }

    public static boolean waitsForTransitions() {
        return Build.VERSION.SDK_INT >= 29;
    }

    /** Blocks for up to 5 s while windows animate. */
    public static void waitForTransitions(UiAutomation automation) {
        if (Build.VERSION.SDK_INT >= 29) Newer.syncInputTransactions(automation);
    }

    /** Whether the window is known to take touches in only a part of its bounds. */
    public static boolean hasGaps(AccessibilityWindowInfo window) {
        return Build.VERSION.SDK_INT >= 33 && Newer.hasGaps(window);
    }

    /** The top Activity by the name that dumpsys gives it, and then by its class if that name is an alias. */
    public static List<ComponentName> topActivity() throws RemoteException {
        List<ActivityManager.RunningTaskInfo> tasks;
        if (Build.VERSION.SDK_INT >= 28) tasks = Newer.tasks(1);
        else tasks = ActivityManager.getService().getTasks(1, 0);
        if (tasks == null || tasks.isEmpty() || tasks.get(0).topActivity == null) return Collections.emptyList();
        ActivityManager.RunningTaskInfo task = tasks.get(0);
        // Up to API 28, topActivity is the name that it was started by. From 29 it is the class.
        ComponentName startedAs = null;
        if (Build.VERSION.SDK_INT >= 30) startedAs = Newer.declaredName(task);
        else if (Build.VERSION.SDK_INT >= 29) startedAs = Newer.aliasOfRoot(task);
        if (startedAs == null || startedAs.equals(task.topActivity)) return Arrays.asList(task.topActivity);
        return Arrays.asList(startedAs, task.topActivity);
    }

    public static boolean keyguardShows() throws RemoteException {
        return WindowManagerGlobal.getWindowManagerService().isKeyguardLocked();
    }

    public static SortedSet<Integer> pidsOf(String name) throws RemoteException {
        SortedSet<Integer> pids = new TreeSet<>();
        List<ActivityManager.RunningAppProcessInfo> running = ActivityManager.getService().getRunningAppProcesses();
        if (running != null) {
            for (ActivityManager.RunningAppProcessInfo process : running) {
                if (name.equals(process.processName)) pids.add(process.pid);
            }
        }
        if (!pids.isEmpty()) return pids;
        // That list leaves out a process that is starting, crashing or not responding. A search of /proc is slower,
        // but finds what pidof finds.
        int[] found = Process.getPidsForCommands(new String[] {name});
        if (found != null) {
            for (int pid : found) pids.add(pid);
        }
        return pids;
    }

    /** The default display's width, height and rotation. */
    public static int[] display() {
        DisplayInfo info = DisplayManagerGlobal.getInstance().getDisplayInfo(Display.DEFAULT_DISPLAY);
        return new int[] {info.logicalWidth, info.logicalHeight, info.rotation};
    }
}
