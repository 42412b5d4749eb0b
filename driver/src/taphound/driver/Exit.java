package taphound.driver;

/** Ends the process, which Android's own threads would keep alive. Android then frees UiAutomation. */
final class Exit {
    private static final long TIDY_UP_MS = 1000;

    static void quietly() {
        with(0, null);
    }

    static void fatal(String error, Throwable cause) {
        with(1, Line.event("fatal").with("error", error).with("message", cause.toString()));
    }

    static void with(int code, final Line lastLine) {
        try {
            // A full pipe or a busy input dispatcher can block this for good, so it gets a thread and a deadline.
            Thread tidyUp = new Thread("exit") {
                @Override
                public void run() {
                    Injector.stop();
                    Finger.cancel();
                    if (lastLine != null) lastLine.send();
                }
            };
            tidyUp.start();
            tidyUp.join(TIDY_UP_MS);
        } catch (InterruptedException ignored) {
            // It ends either way.
        } finally {
            System.exit(code);
        }
    }
}
