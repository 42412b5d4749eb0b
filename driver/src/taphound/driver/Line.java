package taphound.driver;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.json.JSONObject;

/** One line to the host. It is ASCII, because adb on Windows treats the stream as text. */
final class Line {
    private static final String PREFIX = "@taphound ";
    private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);

    private final Map<String, Object> fields = new LinkedHashMap<>();

    static Line event(String name) {
        return new Line().with("event", name);
    }

    Line with(String name, Object value) {
        fields.put(name, value);
        return this;
    }

    Line with(Line other) {
        fields.putAll(other.fields);
        return this;
    }

    boolean saysTheSameAs(Line other) {
        return fields.equals(other.fields);
    }

    void send() {
        byte[] bytes = ascii(PREFIX + new JSONObject(fields).toString());
        try {
            synchronized (STDOUT) {
                STDOUT.write(bytes);
            }
        } catch (IOException hostIsGone) {
            Exit.quietly();
        }
    }

    private static byte[] ascii(String json) {
        StringBuilder line = new StringBuilder(json.length() + 1);
        int copied = 0;
        for (int at = 0; at < json.length(); at++) {
            char unit = json.charAt(at);
            if (unit <= '~') continue;
            line.append(json, copied, at).append("\\u").append(Integer.toHexString(0x10000 | unit), 1, 5);
            copied = at + 1;
        }
        return line.append(json.substring(copied)).append('\n').toString().getBytes(StandardCharsets.US_ASCII);
    }
}
