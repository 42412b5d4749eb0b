package taphound.driver;

import org.json.JSONArray;
import org.json.JSONObject;

/** Reads the fields of a JSON object. The errors of org.json would quote the values, which may be secrets. */
class Fields {
    private final JSONObject object;

    Fields(JSONObject object) {
        this.object = object;
    }

    boolean has(String name) {
        return !object.isNull(name);
    }

    String text(String name) {
        return as(String.class, object.opt(name), name);
    }

    String text(String name, String otherwise) {
        return has(name) ? text(name) : otherwise;
    }

    int count(String name) {
        return countOf(object.opt(name), name);
    }

    int count(String name, int otherwise) {
        return has(name) ? count(name) : otherwise;
    }

    boolean flag(String name) {
        return has(name) && as(Boolean.class, object.opt(name), name);
    }

    Fields object(String name) {
        return new Fields(as(JSONObject.class, object.opt(name), name));
    }

    JSONArray list(String name) {
        return as(JSONArray.class, object.opt(name), name);
    }

    /** A list that is not empty. */
    static JSONArray listOf(Object value, String name) {
        JSONArray list = as(JSONArray.class, value, name);
        if (list.length() == 0) throw Failure.badField(name);
        return list;
    }

    /** A whole number from 0 up. */
    static int countOf(Object value, String name) {
        int count = as(Integer.class, value, name);
        if (count < 0) throw Failure.badField(name);
        return count;
    }

    static <T> T as(Class<T> type, Object value, String name) {
        if (!type.isInstance(value)) throw Failure.badField(name);
        return type.cast(value);
    }
}
