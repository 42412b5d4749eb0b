package taphound.driver;

import android.app.UiAutomation;
import android.os.SystemClock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.json.JSONArray;
import taphound.driver.hidden.Hidden;

/** Checks a touch's target, and plays its strokes. */
final class Touch {
    private final Request request;
    private final List<List<Point>> strokes = new ArrayList<>();
    private final int gapMs;
    private final int lookFromMs;

    private static final class Point {
        final int ms;
        /** The x and the y of one finger, or of two. */
        final float[] places;

        Point(JSONArray values) {
            ms = Fields.countOf(values.opt(0), "strokes");
            if (values.length() != 3 && values.length() != 5) throw Failure.badField("strokes");
            places = new float[values.length() - 1];
            for (int at = 0; at < places.length; at++) {
                places[at] = Fields.as(Number.class, values.opt(at + 1), "strokes").floatValue();
            }
        }
    }

    /** Reads all of the request first, so that a bad one sends nothing. */
    Touch(Request request) {
        this.request = request;
        gapMs = request.count("gapMs", 0);
        lookFromMs = request.count("lookFromMs", Integer.MAX_VALUE);
        JSONArray given = Fields.listOf(request.list("strokes"), "strokes");
        for (int at = 0; at < given.length(); at++) strokes.add(pointsOf(Fields.listOf(given.opt(at), "strokes")));
    }

    private static List<Point> pointsOf(JSONArray stroke) {
        List<Point> points = new ArrayList<>();
        for (int at = 0; at < stroke.length(); at++) {
            Point point = new Point(Fields.listOf(stroke.opt(at), "strokes"));
            if (at == 0 ? point.ms != 0 : point.ms < points.get(at - 1).ms) throw Failure.badField("strokes");
            if (at > 0 && point.places.length != points.get(0).places.length) throw Failure.badField("strokes");
            points.add(point);
        }
        return points;
    }

    Line play(UiAutomation automation, Trees trees, Watch watch) throws InterruptedException {
        Target target = request.has("target") ? new Target(request.object("target"), trees) : null;
        if (!Transitions.endWithin(request.count("waitMs", 0), automation)) return Server.notDone("transition");
        // Looks keep the app's main thread busy, which would delay the check and make a gesture uneven.
        watch.setPaused(true);
        Point first = strokes.get(0).get(0);
        String why = target == null ? null : target.whyNotAt(first.places[0], first.places[1], automation);
        if (why != null) return Server.notDone(why);

        List<List<Long>> times = new ArrayList<>();
        long nextDown = 0;
        try {
            for (List<Point> points : strokes) {
                sleepUntil(nextDown);
                long down = SystemClock.uptimeMillis();
                long up = pressAndMove(points, down, watch);
                boolean last = times.size() == strokes.size() - 1;
                // A hung app holds the last event for up to 30 s, and the host must see what happens meanwhile.
                if (last) watch.setPaused(false);
                Finger.up(request, up, last ? Hidden.UNTIL_HANDLED : Hidden.UNTIL_DISPATCHED);
                times.add(Arrays.asList(down, up));
                nextDown = up + gapMs;
            }
        } finally {
            Finger.cancel();
        }
        return new Line().with("done", true).with("times", times);
    }

    /** Gives the time of the last point. Events carry their planned times, so that a late one keeps a fling's speed. */
    private long pressAndMove(List<Point> points, long down, Watch watch) {
        Finger.down(request, down, points.get(0).places);
        // An app times a long press from when it got the first event.
        long start = SystemClock.uptimeMillis();
        for (Point point : points.subList(1, points.size())) {
            sleepUntil(start + point.ms);
            Finger.move(request, start + point.ms, point.places);
            if (point.ms >= lookFromMs) watch.resumeAfter(request.id);
        }
        return start + points.get(points.size() - 1).ms;
    }

    private static void sleepUntil(long time) {
        long left = time - SystemClock.uptimeMillis();
        if (left > 0) SystemClock.sleep(left);
    }
}
