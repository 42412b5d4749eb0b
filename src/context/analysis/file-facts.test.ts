import { expect, test } from "bun:test";
import { sourceFacts } from "./source-facts.ts";

const lines = (text) => sourceFacts("S", text).logcat.map(({ tag, pattern, match }) => `${tag}|${pattern}|${match}`);

test("finds the test tags that are spelled out, and no others", () => {
  const { elements } = sourceFacts(
    "Cart",
    `const val TOTAL = "total"
     val ROW = "row" + suffix
     Button(onClick = { go() }, modifier = Modifier.testTag("buy")) {}
     OutlinedTextField(Modifier.semantics { testTag = "note" })
     Text(Modifier.testTag(
       TOTAL,
     ))
     Text(Modifier.testTag("item_$id").testTag("a" + b).testTag(ROW).testTag(tag).testTag(Other.TOTAL))
     // Text(Modifier.testTag("gone"))
     val help = "call testTag(\\"quoted\\")"`,
  );
  expect(elements).toEqual([
    { screen: "Cart", resourceId: "buy", actions: ["click"] },
    { screen: "Cart", resourceId: "note", actions: ["click", "inputText"] },
    { screen: "Cart", resourceId: "total", actions: ["wait"] },
  ]);
});

test("gives a log line's tag and the fixed beginning of its message", () => {
  expect(
    lines(`private val TAG = Sync::class.java.simpleName
      Log.i(TAG, "loaded count=$count")
      android.util.Log.e("Net", error.message)
      Log.d("Net", "a %s".format(x))
      Timber.tag("Db").w("slow %d ms", time)
      /* Log.i("Old", "gone") */
      MyLog.i("Other", "not Android's")
      Log.i(tag, "unknown")`),
  ).toEqual(["Sync|loaded count=|literal", "Net|.*|regex", "Net|.*|regex", "Db|slow|literal"]);
  expect(lines('static final String TAG = "Feed";\r\nLog.d(TAG, "got " + n);')).toEqual(["Feed|got|literal"]);
});

test("a constant with two values names nothing", () => {
  expect(lines('class A { val TAG = "A" }\nclass B { val TAG = "B" }\nLog.i(TAG, "x")')).toEqual([]);
  expect(lines('// val TAG = "Old"\nval TAG = "New"\nLog.i(TAG, "x")')).toEqual(["New|x|literal"]);
});
