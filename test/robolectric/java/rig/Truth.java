package rig;

import android.graphics.Rect;
import android.view.View;
import android.view.ViewGroup;
import android.widget.AbsListView;
import android.widget.AdapterView;
import android.widget.Checkable;
import android.widget.NumberPicker;
import android.widget.ProgressBar;
import android.widget.TabHost;
import android.widget.TextView;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** What is really so, from the Views' own getters. Accessibility, which TapHound reads, plays no part. */
final class Truth {
    static JSONObject now() throws JSONException {
        JSONArray views = new JSONArray();
        for (Windows.Window window : Windows.listed) add(window.root.getView(), views);
        return new JSONObject()
                .put("activity", Tasks.top.getShortClassName())
                .put("windows", Windows.listed.size())
                .put("toasts", new JSONArray(Accessibility.TOASTS))
                .put("views", views);
    }

    private static void add(View view, JSONArray views) throws JSONException {
        if (view == null || view.getVisibility() != View.VISIBLE) return;
        JSONObject facts = new JSONObject()
                .put("type", view.getClass().getSimpleName())
                .put("onScreen", view.getGlobalVisibleRect(new Rect()))
                .put("top", view.getLocationOnScreen()[1])
                .put("height", view.getHeight())
                .put("enabled", view.isEnabled())
                .put("focused", view.isFocused())
                .put("scrollX", view.getScrollX())
                .put("scrollY", view.getScrollY());
        if (view.getId() >>> 24 != 0 && view.getId() != View.NO_ID) facts.put("id", view.getResources().getResourceEntryName(view.getId()));
        if (view instanceof TextView) facts.put("text", ((TextView) view).getText().toString());
        if (view instanceof Checkable) facts.put("checked", ((Checkable) view).isChecked());
        if (view instanceof ProgressBar) facts.put("progress", ((ProgressBar) view).getProgress());
        if (view instanceof NumberPicker) facts.put("value", ((NumberPicker) view).getValue());
        if (view instanceof TabHost) facts.put("tab", ((TabHost) view).getCurrentTab());
        if (view instanceof AbsListView) facts.put("checkedRows", ((AbsListView) view).getCheckedItemCount());
        if (view instanceof AdapterView) {
            AdapterView<?> list = (AdapterView<?>) view;
            facts.put("rows", list.getCount()).put("firstRow", list.getFirstVisiblePosition()).put("selectedRow", list.getSelectedItemPosition());
        }
        views.put(facts);
        if (!(view instanceof ViewGroup)) return;
        ViewGroup group = (ViewGroup) view;
        for (int at = 0; at < group.getChildCount(); at++) add(group.getChildAt(at), views);
    }
}
