package rig;

import android.view.MotionEvent;
import android.view.VelocityTracker;
import java.util.ArrayDeque;
import java.util.Deque;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowVelocityTracker;

/**
 * Android estimates a finger's speed in native code, from its last 100 ms. Robolectric's stand-in averages 200 ms, and so
 * flings a list under a finger that has stopped. A mean over 100 ms is exact for a finger that moves evenly or not at all.
 */
@Implements(VelocityTracker.class)
public class FingerSpeed extends ShadowVelocityTracker {
    private static final int HORIZON_MS = 100;

    private final Deque<MotionEvent> recent = new ArrayDeque<>();

    @Implementation
    @Override
    protected void addMovement(MotionEvent event) {
        if (event.getActionMasked() == MotionEvent.ACTION_DOWN) recent.clear();
        else if (event.getActionMasked() != MotionEvent.ACTION_MOVE) return;
        recent.add(MotionEvent.obtain(event));
        while (recent.getFirst().getEventTime() < event.getEventTime() - HORIZON_MS) recent.remove();
        super.clear();
        super.addMovement(recent.getFirst());
        super.addMovement(recent.getLast());
    }
}
