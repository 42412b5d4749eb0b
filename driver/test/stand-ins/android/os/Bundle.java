package android.os;

public final class Bundle {
    public String key;
    public CharSequence value;

    public void putCharSequence(String key, CharSequence value) {
        this.key = key;
        this.value = value;
    }
}
