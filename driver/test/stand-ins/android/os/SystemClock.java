package android.os;

import java.util.concurrent.atomic.AtomicLong;

public final class SystemClock {
    /** Time that a test lets pass without waiting for it. */
    public static final AtomicLong SKIPPED = new AtomicLong();

    public static long uptimeMillis() { return System.nanoTime() / 1000000 + SKIPPED.get(); }
    public static long elapsedRealtime() { return uptimeMillis(); }

    public static void sleep(long ms) {
        try {
            Thread.sleep(ms);
        } catch (InterruptedException error) {
            throw new IllegalStateException(error);
        }
    }
}
