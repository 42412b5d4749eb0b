package taphound.driver;

import android.app.UiAutomation;
import android.os.SystemClock;
import java.util.Objects;

/** Looks again and again, and sends a tree only when it has changed. */
final class Watch extends Thread {
    private final UiAutomation automation;
    private final Trees trees;
    private final Object lock = new Object();

    /** Null while there is no watch. */
    private Run run;
    private boolean paused;
    private int after;
    private long nextAt;
    private long restedAt;

    /** One watch, from its first look to its end. */
    private static final class Run {
        String packageName;
        int everyMs;
        int restMs;
        int beatMs;
        long endsAt;
        Look lastReported;
    }

    Watch(UiAutomation automation, Trees trees) {
        super("watch");
        this.automation = automation;
        this.trees = trees;
    }

    /** It stays paused until the request has been answered. */
    void set(Request request) {
        String packageName = request.text("package", null);
        int everyMs = request.count("everyMs");
        int restMs = request.count("restMs", 0);
        int beatMs = request.count("beatMs");
        int forMs = request.count("forMs");
        synchronized (lock) {
            long now = SystemClock.uptimeMillis();
            boolean renews = forMs > 0 && isRunning(now) && Objects.equals(run.packageName, packageName);
            if (!renews) run = new Run();
            run.packageName = packageName;
            run.everyMs = everyMs;
            run.restMs = restMs;
            run.beatMs = beatMs;
            run.endsAt = now + forMs;
            paused = true;
        }
    }

    void cancel() {
        synchronized (lock) {
            run = null;
        }
    }

    void setPaused(boolean paused) {
        synchronized (lock) {
            this.paused = paused;
            lock.notifyAll();
        }
    }

    void resumeAfter(int requestId) {
        synchronized (lock) {
            after = requestId;
            nextAt = 0;
            setPaused(false);
        }
    }

    @Override
    public void run() {
        try {
            while (true) lookOnce();
        } catch (InterruptedException error) {
            Exit.fatal("failed", error);
        }
    }

    private void lookOnce() throws InterruptedException {
        Run current;
        String packageName;
        int requestId;
        synchronized (lock) {
            waitUntilDue();
            current = run;
            packageName = run.packageName;
            requestId = after;
            nextAt = SystemClock.uptimeMillis() + run.everyMs;
        }
        Look look = Look.take(automation, trees, packageName, requestId);
        synchronized (lock) {
            restedAt = look.until + current.restMs;
            if (run == current) report(look);
        }
    }

    private void waitUntilDue() throws InterruptedException {
        while (true) {
            long now = SystemClock.uptimeMillis();
            long dueAt = Math.max(nextAt, restedAt);
            if (paused || !isRunning(now)) lock.wait();
            else if (now < dueAt) lock.wait(dueAt - now);
            else return;
        }
    }

    private boolean isRunning(long now) {
        return run != null && now < run.endsAt;
    }

    private void report(Look look) {
        Look last = run.lastReported;
        if (last == null || !last.found.saysTheSameAs(look.found)) {
            Line.event("look").with(look.line(last == null || last.treeNumber != look.treeNumber)).send();
        } else if (look.after != last.after || look.until - last.until >= run.beatMs) {
            Line.event("same").with(look.times()).send();
        } else {
            return;
        }
        run.lastReported = look;
    }
}
