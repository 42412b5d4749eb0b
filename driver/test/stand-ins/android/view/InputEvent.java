package android.view;

public abstract class InputEvent {
    public abstract boolean inject(int mode);
}
