package android.app;

public final class UiAutomationConnection {}
