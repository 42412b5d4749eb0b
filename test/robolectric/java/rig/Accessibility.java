package rig;

import static org.robolectric.Shadows.shadowOf;

import android.accessibilityservice.AccessibilityServiceInfo;
import android.accessibilityservice.IAccessibilityServiceClient;
import android.accessibilityservice.IAccessibilityServiceConnection;
import android.app.IUiAutomationConnection;
import android.app.UiAutomation;
import android.graphics.Region;
import android.os.Bundle;
import android.os.Looper;
import android.os.RemoteException;
import android.view.AccessibilityInteractionController;
import android.view.Display;
import android.view.accessibility.AccessibilityEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import android.view.accessibility.AccessibilityWindowInfo;
import android.view.accessibility.IAccessibilityInteractionConnectionCallback;
import android.widget.Toast;
import java.util.ArrayList;
import java.util.List;
import org.robolectric.shadows.ShadowToast;
import rig.Windows.Window;

/**
 * The accessibility service's part: it lists windows, and hands each request to the window's own code. Android's client
 * above it, with its cache and prefetching, and the Views below it are real.
 */
final class Accessibility extends IAccessibilityServiceConnection.Default {
    /** As UiAutomationConnection registers itself. */
    private static final int FLAGS = AccessibilityNodeInfo.FLAG_SERVICE_REQUESTS_REPORT_VIEW_IDS
            | AccessibilityNodeInfo.FLAG_SERVICE_REQUESTS_INCLUDE_NOT_IMPORTANT_VIEWS;
    private static final int CONNECTION_ID = 1;
    private static final int OTHER_PROCESS = -1;
    private static final String[] ANY_PACKAGE = {};

    /** Since the app was last started. */
    static final List<String> TOASTS = new ArrayList<>();
    private static volatile IAccessibilityServiceClient client;

    static UiAutomation connect(Looper looper) {
        UiAutomation automation = new UiAutomation(looper, new IUiAutomationConnection.Default() {
            @Override
            public void connect(IAccessibilityServiceClient given, int flags) throws RemoteException {
                given.init(new Accessibility(), CONNECTION_ID, null);
                client = given;
            }
        });
        automation.connect(0);
        return automation;
    }

    static synchronized void disconnect() {
        client = null;
    }

    /** On a device the system draws a text toast, and sends this event. */
    static synchronized void announceToasts() throws RemoteException {
        if (shadowOf(Tasks.APP).getShownToasts().isEmpty()) return;
        String text = ShadowToast.getTextOfLatestToast();
        ShadowToast.reset();
        TOASTS.add(text);
        AccessibilityEvent event = new AccessibilityEvent(AccessibilityEvent.TYPE_NOTIFICATION_STATE_CHANGED);
        event.setClassName(Toast.class.getName());
        event.setPackageName(Tasks.APP.getPackageName());
        event.getText().add(text);
        if (client != null) client.onAccessibilityEvent(event, true);
    }

    @Override
    public AccessibilityServiceInfo getServiceInfo() {
        return new AccessibilityServiceInfo();
    }

    @Override
    public AccessibilityWindowInfo.WindowListSparseArray getWindows() {
        List<Window> windows = Windows.listed;
        List<AccessibilityWindowInfo> infos = new ArrayList<>();
        for (Window window : windows) {
            AccessibilityWindowInfo info = new AccessibilityWindowInfo();
            info.setId(window.id);
            info.setType(AccessibilityWindowInfo.TYPE_APPLICATION);
            info.setDisplayId(Display.DEFAULT_DISPLAY);
            info.setLayer(windows.size() - infos.size());
            info.setRegionInScreen(new Region(window.bounds));
            info.setFocused(window.hasFocus);
            info.setActive(window.hasFocus);
            info.setConnectionId(CONNECTION_ID);
            infos.add(info);
        }
        AccessibilityWindowInfo.WindowListSparseArray displays = new AccessibilityWindowInfo.WindowListSparseArray();
        displays.put(Display.DEFAULT_DISPLAY, infos);
        return displays;
    }

    @Override
    public String[] findAccessibilityNodeInfoByAccessibilityId(int windowId, long node, int interaction,
            IAccessibilityInteractionConnectionCallback callback, int prefetch, long thread, Bundle arguments) {
        AccessibilityInteractionController window = controllerOf(windowId);
        if (window == null) return null;
        window.findAccessibilityNodeInfoByAccessibilityIdClientThread(
                node, null, interaction, callback, FLAGS | prefetch, OTHER_PROCESS, thread, null, null, arguments);
        return ANY_PACKAGE;
    }

    @Override
    public String[] findFocus(int windowId, long node, int type, int interaction,
            IAccessibilityInteractionConnectionCallback callback, long thread) {
        AccessibilityInteractionController window = controllerOf(windowId);
        if (window == null) return null;
        window.findFocusClientThread(node, type, null, interaction, callback, FLAGS, OTHER_PROCESS, thread, null, null);
        return ANY_PACKAGE;
    }

    @Override
    public boolean performAccessibilityAction(int windowId, long node, int action, Bundle arguments, int interaction,
            IAccessibilityInteractionConnectionCallback callback, long thread) {
        AccessibilityInteractionController window = controllerOf(windowId);
        if (window == null) return false;
        window.performAccessibilityActionClientThread(node, action, arguments, interaction, callback, FLAGS, OTHER_PROCESS, thread);
        return true;
    }

    private static AccessibilityInteractionController controllerOf(int id) {
        boolean anyActive = id == AccessibilityWindowInfo.ACTIVE_WINDOW_ID || id == AccessibilityWindowInfo.ANY_WINDOW_ID;
        for (Window window : Windows.listed) {
            if (anyActive ? window.hasFocus : window.id == id) return window.controller;
        }
        return null;
    }
}
