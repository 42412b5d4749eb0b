package taphound.driver;

import android.app.UiAutomation;
import android.graphics.Bitmap;
import android.os.SystemClock;
import android.util.Base64;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Takes each screenshot on a thread of its own. Encoding one is slow, and the next must show the screen as it is now. */
final class Screenshots {
    private static final int JPEG_QUALITY = 70;

    private final UiAutomation automation;
    private final Executor threads = Executors.newCachedThreadPool();

    Screenshots(UiAutomation automation) {
        this.automation = automation;
    }

    void answerLater(final Request request) {
        final String format = request.text("format", "png");
        if (!format.equals("png") && !format.equals("jpeg")) throw Failure.badField("format");
        final int maxSide = request.count("maxSide", Integer.MAX_VALUE);
        if (maxSide == 0) throw Failure.badField("maxSide");
        final int waitMs = request.count("waitMs", 0);
        threads.execute(new Runnable() {
            @Override
            public void run() {
                try {
                    boolean inTransition = !Transitions.endWithin(waitMs, automation);
                    long from = SystemClock.uptimeMillis();
                    request.answer(take(format, maxSide).with("from", from).with("inTransition", inTransition));
                } catch (Throwable error) {
                    request.fail(error);
                }
            }
        });
    }

    private Line take(String format, int maxSide) {
        Bitmap picture = automation.takeScreenshot();
        if (picture == null) throw new Failure("failed", "Android gave no picture");
        try {
            // From API 28 to 34 its pixels may be in graphics memory, where they cannot be read.
            if (picture.getConfig() == Bitmap.Config.HARDWARE) {
                picture = replace(picture, picture.copy(Bitmap.Config.ARGB_8888, false));
            }
            double scale = (double) maxSide / Math.max(picture.getWidth(), picture.getHeight());
            if (scale < 1) {
                int width = (int) Math.max(1, Math.round(picture.getWidth() * scale));
                int height = (int) Math.max(1, Math.round(picture.getHeight() * scale));
                picture = replace(picture, Bitmap.createScaledBitmap(picture, width, height, true));
            }
            return encode(picture, format);
        } finally {
            // A full picture is some 10 MB, which the garbage collector would free much later.
            picture.recycle();
        }
    }

    private static Bitmap replace(Bitmap old, Bitmap made) {
        if (made == null) throw new Failure("failed", "Android could not copy the picture");
        if (made != old) old.recycle();
        return made;
    }

    private static Line encode(Bitmap picture, String format) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Bitmap.CompressFormat kind = format.equals("png") ? Bitmap.CompressFormat.PNG : Bitmap.CompressFormat.JPEG;
        if (!picture.compress(kind, JPEG_QUALITY, bytes)) throw new Failure("failed", "Android could not encode it");
        return new Line()
                .with("format", format)
                .with("width", picture.getWidth())
                .with("height", picture.getHeight())
                .with("data", Base64.encodeToString(bytes.toByteArray(), Base64.NO_WRAP));
    }
}
