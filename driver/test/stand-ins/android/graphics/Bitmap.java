package android.graphics;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import standin.Bridge;

public final class Bitmap {
    public enum Config { ARGB_8888, HARDWARE }
    public enum CompressFormat { JPEG, PNG }

    private final int width, height;
    private final Config config;
    private boolean recycled;

    public Bitmap(int width, int height, Config config) {
        this.width = width;
        this.height = height;
        this.config = config;
    }

    public int getWidth() { return width; }
    public int getHeight() { return height; }
    public Config getConfig() { return config; }
    public void recycle() { recycled = true; }
    public Bitmap copy(Config to, boolean mutable) { return new Bitmap(width, height, to); }

    public static Bitmap createScaledBitmap(Bitmap from, int width, int height, boolean filter) {
        from.readPixels();
        return new Bitmap(width, height, from.config);
    }

    public boolean compress(CompressFormat format, int quality, OutputStream into) throws IOException {
        readPixels();
        into.write(Base64.getDecoder().decode(Bridge.call("encode", width, height, format.name()).optString("data")));
        return true;
    }

    private void readPixels() {
        if (recycled || config == Config.HARDWARE) throw new IllegalStateException("its pixels cannot be read");
    }
}
