package standin;

import android.graphics.Rect;
import android.os.SystemClock;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.json.JSONArray;
import org.json.JSONObject;

/** How the stand-ins ask the virtual device, which android.ts puts behind a port. */
public final class Bridge {
    private static final ThreadLocal<Bridge> OF_THREAD = new ThreadLocal<>();

    private final Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), Integer.getInteger("port"));
    private final BufferedReader answers = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));

    private Bridge() throws IOException {
        socket.setTcpNoDelay(true);
    }

    public static JSONObject call(Object... nameAndArguments) {
        JSONObject answer;
        try {
            if (OF_THREAD.get() == null) OF_THREAD.set(new Bridge());
            String line = new JSONArray(Arrays.asList(nameAndArguments)) + "\n";
            OF_THREAD.get().socket.getOutputStream().write(line.getBytes(StandardCharsets.UTF_8));
            answer = new JSONObject(OF_THREAD.get().answers.readLine());
        } catch (Exception error) {
            throw new IllegalStateException(error);
        }
        SystemClock.SKIPPED.addAndGet(answer.optLong("skipMs"));
        if (answer.has("denied")) throw new SecurityException(answer.optString("denied"));
        if (answer.has("removed")) throw new NoSuchMethodError(answer.optString("removed"));
        if (answer.has("thrown")) throw new IllegalStateException(answer.optString("thrown"));
        return answer;
    }

    public static <T> List<T> listOf(JSONArray objects, Function<JSONObject, T> make) {
        List<T> list = new ArrayList<>();
        for (int at = 0; objects != null && at < objects.length(); at++) list.add(make.apply(objects.optJSONObject(at)));
        return list;
    }

    /** Reads `[left,top][right,bottom]`. */
    public static void readRect(String text, Rect into) {
        int[] edges = Arrays.stream(text.substring(1).split("[,\\[\\]]+")).mapToInt(Integer::parseInt).toArray();
        into.set(edges[0], edges[1], edges[2], edges[3]);
    }
}
