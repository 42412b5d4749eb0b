package android.os;

public final class Looper {
    public static volatile Looper main;

    public static void prepareMainLooper() { main = new Looper(); }
    public static void loop() { SystemClock.sleep(Long.MAX_VALUE); }
}
