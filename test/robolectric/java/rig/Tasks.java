package rig;

import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.app.Application;
import android.content.ComponentName;
import android.content.ContextWrapper;
import android.content.Intent;
import android.view.View;
import android.view.WindowManager;
import android.view.WindowManagerGlobal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.robolectric.Robolectric;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.util.ReflectionHelpers;

/** The back stack. Robolectric only records `startActivity` and `finish`. */
final class Tasks {
    static final Application APP = RuntimeEnvironment.getApplication();
    private static final Deque<ActivityController<? extends Activity>> STACK = new ArrayDeque<>();

    private static final ComponentName LAUNCHER = ComponentName.unflattenFromString("com.android.launcher3/.Launcher");

    static volatile ComponentName top = LAUNCHER;
    /** The virtual device's numbers for the processes that are running, by their names. */
    static final Map<String, Integer> PIDS = new ConcurrentHashMap<>();

    static void open(Intent intent) {
        ComponentName name = intent.resolveActivity(APP.getPackageManager());
        Class<?> type = ReflectionHelpers.loadClass(Tasks.class.getClassLoader(), name.getClassName());
        if (!STACK.isEmpty()) STACK.peek().topActivityResumed(false).pause().stop();
        STACK.push(Robolectric.buildActivity(type.asSubclass(Activity.class), intent).setup());
        noteTop();
    }

    static void update() {
        Intent started = shadowOf(APP).getNextStartedActivity();
        if (started != null) {
            open(started);
            Control.tell("opened", top.getClassName());
        } else if (!STACK.isEmpty() && STACK.peek().get().isFinishing()) {
            STACK.pop().close();
            if (!STACK.isEmpty()) STACK.peek().restart().resume().topActivityResumed(true);
            noteTop();
            Control.tell("finished", true);
        }
    }

    /** As near to the end of a process as one JVM can come: the app's static fields stay. */
    static void stop() {
        PIDS.remove(APP.getPackageName());
        while (!STACK.isEmpty()) STACK.pop().close();
        noteTop();
        WindowManagerGlobal manager = WindowManagerGlobal.getInstance();
        for (View left : manager.getWindowViews()) manager.removeView(left, true);
        showLauncher();
    }

    /** An empty window below all of the app's, where the virtual device has its launcher. */
    static void showLauncher() {
        View view = new View(new ContextWrapper(APP) {
            @Override
            public String getPackageName() {
                return LAUNCHER.getPackageName();
            }
        });
        APP.getSystemService(WindowManager.class).addView(view, new WindowManager.LayoutParams());
    }

    private static void noteTop() {
        top = STACK.isEmpty() ? LAUNCHER : STACK.peek().get().getComponentName();
    }
}
