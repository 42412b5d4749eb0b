package taphound.driver;

import org.json.JSONException;
import org.json.JSONObject;

/** One request, and the way to answer it. */
final class Request extends Fields {
    /** 0 if the line has none. */
    final int id;
    /** Whether any input may have reached an app. */
    boolean sent;
    private final long arrivedAt;

    Request(String line, long arrivedAt) {
        this(parse(line), arrivedAt);
    }

    private Request(JSONObject object, long arrivedAt) {
        super(object);
        Object given = object.opt("id");
        this.id = given instanceof Integer ? Math.max(0, (Integer) given) : 0;
        this.arrivedAt = arrivedAt;
    }

    void answer(Line fields) {
        begin(true).with(fields).send();
    }

    void fail(Throwable error) {
        Failure failure = Failure.of(error);
        begin(false).with("error", failure.name).with("message", failure.getMessage()).with("sent", sent).send();
    }

    private Line begin(boolean ok) {
        return new Line().with("id", id).with("ok", ok).with("at", arrivedAt);
    }

    private static JSONObject parse(String line) {
        try {
            return new JSONObject(line);
        } catch (JSONException notJson) {
            return new JSONObject();
        }
    }
}
