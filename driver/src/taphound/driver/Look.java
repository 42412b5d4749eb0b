package taphound.driver;

import android.app.UiAutomation;
import android.content.ComponentName;
import android.os.SystemClock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import taphound.driver.hidden.Hidden;

/** One look at the device: its windows, with the top Activity, the lock screen and the app's processes. */
final class Look {
    final long from = SystemClock.uptimeMillis();
    final int after;
    long until;
    /** What was found, without the times and the XML. */
    final Line found = new Line();
    /** 0 if there was a problem. */
    int treeNumber;
    private String xml;

    private Look(int after) {
        this.after = after;
    }

    /** Looks take turns, or an older one could refill the cache that a newer one has cleared. */
    static synchronized Look take(UiAutomation automation, Trees trees, String packageName, int after) {
        Look look = new Look(after);
        look.read(automation, trees, packageName);
        look.until = SystemClock.uptimeMillis();
        return look;
    }

    Line times() {
        return new Line().with("from", from).with("until", until).with("after", after);
    }

    Line line(boolean withXml) {
        Line line = times().with(found);
        return withXml && xml != null ? line.with("xml", xml) : line;
    }

    private void read(UiAutomation automation, Trees trees, String packageName) {
        List<ComponentName> activity = topActivity();
        try {
            int[] display = Hidden.display();
            Tree tree = TreeReader.read(automation, display[2]);
            List<ComponentName> before = activity;
            activity = topActivity();
            if (!before.equals(activity) || !Arrays.equals(display, Hidden.display())) {
                throw new Failure("changing", null);
            }
            xml = tree.xml;
            treeNumber = trees.add(tree);
            found.with("width", display[0]).with("height", display[1]).with("tree", treeNumber);
        } catch (Failure problem) {
            found.with("problem", problem.name);
        } catch (RuntimeException | LinkageError error) {
            found.with("problem", "failed").with("message", error.toString());
        }
        found.with("activity", activity.isEmpty() ? null : activity.get(0).flattenToString());
        if (activity.size() > 1) found.with("target", activity.get(1).flattenToString());
        found.with("keyguard", keyguard()).with("pids", pids(packageName));
    }

    // A vendor may have changed any of the next three calls. The host can then ask dumpsys.

    private static List<ComponentName> topActivity() {
        try {
            return Hidden.topActivity();
        } catch (Exception | LinkageError unknown) {
            return Collections.emptyList();
        }
    }

    private static Boolean keyguard() {
        try {
            return Hidden.keyguardShows();
        } catch (Exception | LinkageError unknown) {
            return null;
        }
    }

    private static List<Integer> pids(String packageName) {
        try {
            return packageName == null ? null : new ArrayList<>(Hidden.pidsOf(packageName));
        } catch (Exception | LinkageError unknown) {
            return null;
        }
    }
}
