package rig;

import android.os.Handler;
import android.os.Looper;
import android.os.SystemClock;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowChoreographer;
import org.robolectric.shadows.ShadowPausedLooper;
import org.robolectric.shadows.ShadowSystemClock;
import org.robolectric.shadows.ShadowView;

/** The app's main thread. Robolectric's clock stands still by itself, so this moves it along with the real one. */
final class MainThread {
    private static final int FRAME_MS = 16;
    private static final long ORIGIN = System.nanoTime() / 1_000_000 - SystemClock.uptimeMillis();
    private static final Queue<Runnable> TASKS = new ConcurrentLinkedQueue<>();
    private static final Handler WAKE = Handler.createAsync(Looper.getMainLooper());

    static long now() {
        return System.nanoTime() / 1_000_000 - ORIGIN;
    }

    /** Runs between two of the app's messages. */
    static <T> CompletableFuture<T> post(Callable<T> task) {
        CompletableFuture<T> result = new CompletableFuture<>();
        TASKS.add(() -> {
            try {
                result.complete(task.call());
            } catch (Exception error) {
                throw new IllegalStateException(error);
            }
        });
        WAKE.post(() -> {});
        return result;
    }

    /** Anything that the app throws ends the JVM, and so fails the run. */
    static void loop() throws Exception {
        ShadowView.setUseRealViewAnimations(true);
        ShadowChoreographer.setPaused(true);
        ShadowChoreographer.setFrameDelay(Duration.ofMillis(FRAME_MS));
        ShadowPausedLooper looper = Shadow.extract(Looper.getMainLooper());
        while (true) {
            for (Runnable task = TASKS.poll(); task != null; task = TASKS.poll()) task.run();
            // A JVM stalls while it loads classes. In one leap of the clock, a tap that waits here would become a long press.
            long behind = now() - SystemClock.uptimeMillis();
            if (behind > 0) ShadowSystemClock.advanceBy(Duration.ofMillis(Math.min(behind, FRAME_MS)));
            looper.idle();
            Tasks.update();
            Windows.update();
            Accessibility.announceToasts();
            if (behind <= FRAME_MS && TASKS.isEmpty() && looper.isIdle()) looper.poll(FRAME_MS / 4);
        }
    }
}
