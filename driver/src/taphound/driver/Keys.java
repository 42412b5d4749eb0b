package taphound.driver;

import android.os.SystemClock;
import android.view.InputDevice;
import android.view.KeyCharacterMap;
import android.view.KeyEvent;
import org.json.JSONArray;
import taphound.driver.hidden.Hidden;

/** Presses keys, as the `input` command does. */
final class Keys {
    static void press(Request request) {
        JSONArray given = request.list("codes");
        int meta = request.count("meta", 0);
        int[] codes = new int[given.length()];
        for (int at = 0; at < codes.length; at++) codes[at] = Fields.countOf(given.opt(at), "codes");
        for (int code : codes) {
            long down = SystemClock.uptimeMillis();
            send(request, down, KeyEvent.ACTION_DOWN, code, meta);
            send(request, down, KeyEvent.ACTION_UP, code, meta);
        }
    }

    static void type(Request request) {
        char[] text = request.text("text").toCharArray();
        for (char unit : text) {
            if ((unit < ' ' || unit > '~') && unit != '\t' && unit != '\n') throw Failure.badField("text");
        }
        if (text.length == 0) return;
        KeyEvent[] events = KeyCharacterMap.load(KeyCharacterMap.VIRTUAL_KEYBOARD).getEvents(text);
        if (events == null) throw Failure.badField("text");
        long down = 0;
        // These all carry the time at which they were made, and Android drops an event that is 10 s old.
        for (KeyEvent event : events) {
            if (event.getAction() == KeyEvent.ACTION_DOWN) down = SystemClock.uptimeMillis();
            send(request, down, event.getAction(), event.getKeyCode(), event.getMetaState());
        }
    }

    private static void send(Request request, long down, int action, int code, int meta) {
        long now = SystemClock.uptimeMillis();
        KeyEvent event = new KeyEvent(
                down, now, action, code, 0, meta, KeyCharacterMap.VIRTUAL_KEYBOARD, 0, 0, InputDevice.SOURCE_KEYBOARD);
        if (action == KeyEvent.ACTION_DOWN) Injector.begin(request, event, Hidden.UNTIL_HANDLED);
        else Injector.follow(request, event, Hidden.UNTIL_HANDLED);
    }
}
