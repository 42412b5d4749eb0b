package taphound.driver;

/** An error or a problem that the protocol has a name for. */
final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Android gives up on an app after 5 s, and then answers as if nothing were there. Only the time tells the two apart. */
    static final long HUNG_MS = 4000;

    final String name;

    Failure(String name, String message) {
        super(message);
        this.name = name;
    }

    static Failure of(Throwable error) {
        if (error instanceof Failure) return (Failure) error;
        return new Failure(error instanceof SecurityException ? "denied" : "failed", error.toString());
    }

    static Failure badField(String name) {
        return new Failure("bad-request", "\"" + name + "\" is missing or wrong");
    }
}
