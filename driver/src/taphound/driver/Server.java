package taphound.driver;

import android.app.UiAutomation;
import android.os.Build;
import android.os.Process;
import taphound.driver.hidden.Hidden;

/** Carries out requests, one at a time. */
final class Server {
    private static final int PROTOCOL = 1;

    private final UiAutomation automation;
    private final Trees trees = new Trees();
    private final Watch watch;
    private final Screenshots screenshots;
    private int lastId;

    Server(UiAutomation automation) {
        this.automation = automation;
        this.watch = new Watch(automation, trees);
        this.screenshots = new Screenshots(automation);
    }

    void serve(Inbox inbox) throws InterruptedException {
        Line.event("ready").with(describe()).send();
        automation.setOnAccessibilityEventListener(new Toasts());
        watch.start();
        while (true) {
            Request request = inbox.next();
            try {
                carryOut(request);
            } catch (Throwable error) {
                // Errors too, since a vendor may have removed a hidden method.
                request.fail(error);
            }
            if (request.id > 0) lastId = request.id;
            watch.resumeAfter(lastId);
        }
    }

    private void carryOut(Request request) throws Exception {
        if (request.id == 0) throw Failure.badField("id");
        switch (request.text("op")) {
            case "hello":
                watch.cancel();
                request.answer(describe());
                break;
            case "read":
                request.answer(Look.take(automation, trees, request.text("package", null), lastId).line(true));
                break;
            case "watch":
                watch.set(request);
                request.answer(new Line());
                break;
            case "mark":
                request.answer(new Line());
                break;
            case "touch":
                request.answer(new Touch(request).play(automation, trees, watch));
                break;
            case "keys":
                Keys.press(request);
                request.answer(new Line());
                break;
            case "type":
                Keys.type(request);
                request.answer(new Line());
                break;
            case "setText":
                request.answer(SetText.carryOut(request, automation, trees));
                break;
            case "screenshot":
                screenshots.answerLater(request);
                break;
            default:
                throw Failure.badField("op");
        }
    }

    private static Line describe() {
        return new Line()
                .with("protocol", PROTOCOL)
                .with("api", Build.VERSION.SDK_INT)
                .with("pid", Process.myPid())
                .with("waitsForTransitions", Hidden.waitsForTransitions());
    }

    static Line notDone(String why) {
        return new Line().with("done", false).with("why", why);
    }
}
