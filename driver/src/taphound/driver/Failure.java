package taphound.driver;

import android.os.SystemClock;

/** An error or a problem that the protocol has a name for. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Android gives up on a hung app after 5 s, and answers as if it had gone. Only the time tells the two apart. */
    private static final long HUNG_MS = 4000;

    final String name;

    Failure(String name, String message) {
        super(message);
        this.name = name;
    }

    static Failure of(Throwable error) {
        if (error instanceof Failure) return (Failure) error;
        return new Failure(error instanceof SecurityException ? "denied" : "failed", error.toString());
    }

    static void ifHungSince(long time) {
        if (SystemClock.uptimeMillis() - time >= HUNG_MS) throw new Failure("hung", "the app does not answer");
    }

    static Failure badField(String name) {
        return new Failure("bad-request", "\"" + name + "\" is missing or wrong");
    }
}
