package android.view;

public class KeyCharacterMap {
    /** This keyboard has a key for each character, whose code is the character's plus this. */
    private static final int FIRST_CHARACTER_KEY = 1000;

    public static KeyCharacterMap load(int device) { return new KeyCharacterMap(); }

    public KeyEvent[] getEvents(char[] text) {
        KeyEvent[] events = new KeyEvent[text.length * 2];
        for (int at = 0; at < events.length; at++) {
            events[at] = new KeyEvent(0, 0, at % 2, FIRST_CHARACTER_KEY + text[at / 2], 0, 0, 0, 0, 0, 0);
        }
        return events;
    }
}
