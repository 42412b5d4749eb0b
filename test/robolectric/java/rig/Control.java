package rig;

import static org.robolectric.Shadows.shadowOf;

import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.view.accessibility.AccessibilityManager;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import org.json.JSONArray;
import org.json.JSONObject;

/** Takes the virtual device's orders from stdin, a line of words each, and answers them in order. Ends with stdin. */
final class Control {
    private static final PrintStream OUT = System.out;

    static void start() {
        System.setOut(System.err);
        shadowOf(Tasks.APP.getSystemService(AccessibilityManager.class)).setEnabled(true);
        new Thread(() -> {
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines()
                    .forEach(line -> tell("answer", MainThread.post(() -> carryOut(line.split(" "))).join()));
            Runtime.getRuntime().halt(0);
        }).start();
        MainThread.now();
    }

    static void tell(String name, Object value) {
        byte[] line = ("\n@rig " + new JSONObject(Collections.singletonMap(name, value)) + "\n").getBytes(StandardCharsets.UTF_8);
        OUT.write(line, 0, line.length);
        OUT.flush();
    }

    private static Object carryOut(String[] words) throws Exception {
        switch (words[0]) {
            case "activities":
                JSONArray names = new JSONArray();
                PackageManager packages = Tasks.APP.getPackageManager();
                for (ActivityInfo each : packages.getPackageInfo(Tasks.APP.getPackageName(), PackageManager.GET_ACTIVITIES).activities) {
                    names.put(each.name);
                }
                return names;
            case "process":
                Tasks.PIDS.put(words[1], Integer.parseInt(words[2]));
                return true;
            case "launch":
                Accessibility.TOASTS.clear();
                Tasks.open(new Intent().setClassName(Tasks.APP, words[1]));
                return true;
            case "stop":
                Tasks.stop();
                return true;
            case "driver":
                Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), Integer.parseInt(words[1]));
                socket.setTcpNoDelay(true);
                new DriverRun(socket, Integer.parseInt(words[2])).start();
                return true;
            case "truth":
                return Truth.now();
            default:
                throw new IllegalArgumentException(words[0]);
        }
    }
}
