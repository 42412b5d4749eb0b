package android.graphics;

public class Region {
    public boolean complex;

    public boolean isComplex() { return complex; }
}
