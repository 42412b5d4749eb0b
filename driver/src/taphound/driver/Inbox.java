package taphound.driver;

import android.os.SystemClock;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Takes requests from stdin, and ends the driver when the host is gone, even while a request blocks for 30 s. */
final class Inbox {
    private static final long IDLE_MS = 120000;
    private static final long CHECK_IDLE_EVERY_MS = 1000;

    private final BlockingQueue<Request> waiting = new LinkedBlockingQueue<>();
    /** By the clock that also runs while the device sleeps. */
    private volatile long lastHeard = SystemClock.elapsedRealtime();

    void start() {
        new Thread("stdin") {
            @Override
            public void run() {
                readToEnd();
                Exit.quietly();
            }
        }.start();
        new Thread("idle") {
            @Override
            public void run() {
                waitUntilIdle();
                Exit.with(0, Line.event("idle"));
            }
        }.start();
    }

    Request next() throws InterruptedException {
        return waiting.take();
    }

    private void readToEnd() {
        BufferedReader stdin = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            for (String line = stdin.readLine(); line != null; line = stdin.readLine()) {
                if (line.trim().isEmpty()) continue;
                lastHeard = SystemClock.elapsedRealtime();
                waiting.add(new Request(line, SystemClock.uptimeMillis()));
            }
        } catch (IOException closed) {
            // The same as the end of the stream.
        }
    }

    /** When a network link drops, stdin may never close. */
    private void waitUntilIdle() {
        while (true) {
            long left = lastHeard + IDLE_MS - SystemClock.elapsedRealtime();
            if (left <= 0) return;
            SystemClock.sleep(Math.min(left, CHECK_IDLE_EVERY_MS));
        }
    }
}
