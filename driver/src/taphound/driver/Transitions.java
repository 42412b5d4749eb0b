package taphound.driver;

import android.app.UiAutomation;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import taphound.driver.hidden.Hidden;

/** A sliding window reports the place where it will come to rest, so its nodes cannot show that it still moves. */
final class Transitions {
    /** Android's wait takes no deadline, so it is left to finish on a thread of its own. */
    static boolean endWithin(int waitMs, final UiAutomation automation) throws InterruptedException {
        if (waitMs == 0 || !Hidden.waitsForTransitions()) return true;
        FutureTask<Void> wait = new FutureTask<>(new Runnable() {
            @Override
            public void run() {
                Hidden.waitForTransitions(automation);
            }
        }, null);
        new Thread(wait, "transitions").start();
        try {
            wait.get(waitMs, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException stillMoving) {
            return false;
        } catch (ExecutionException error) {
            throw new Failure("failed", String.valueOf(error.getCause()));
        }
    }
}
