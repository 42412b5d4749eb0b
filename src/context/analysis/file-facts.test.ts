import { expect, test } from "bun:test";
import { fileFacts } from "./file-facts.ts";
import { Names } from "./names.ts";

/** What the first of these files says, with its names looked up in all of them. */
function summaryOf(texts) {
  const files = Object.entries(texts).map(([path, text]) => ({ moduleId: ":app", path, facts: fileFacts(path, text) }));
  return new Names(files).summaryOf(files[0]);
}

const named = ({ elements }) => elements.map(({ resourceId, text }) => [resourceId, text].filter(Boolean).join("="));
const lines = (text) => fileFacts("S.kt", text).logcat.map(({ tag, pattern, match }) => `${tag}|${pattern}|${match}`);

test("finds the test tags that are spelled out, and no others", () => {
  const { elements } = summaryOf({
    "Cart.kt": `const val TOTAL = "total"
     val ROW = "row" + suffix
     Button(onClick = { go() }, modifier = Modifier.testTag("buy")) {}
     OutlinedTextField(Modifier.semantics { testTag = "note" })
     Text(Modifier.testTag(
       TOTAL,
     ))
     Text(Modifier.testTag("item_$id").testTag("a" + b).testTag(ROW).testTag(tag).testTag(Other.TOTAL))
     // Text(Modifier.testTag("gone"))
     val help = "call testTag(\\"quoted\\")"`,
    "Other.kt": 'object Other { const val TOTAL = "other_total" }',
  });
  expect(elements.slice(0, 3)).toEqual([
    { screen: "Cart", resourceId: "buy", actions: ["click"] },
    { screen: "Cart", resourceId: "note", actions: ["click", "inputText"] },
    { screen: "Cart", resourceId: "total", actions: ["wait"] },
  ]);
  expect(named({ elements }).slice(3)).toEqual(["item_*", "row*", "other_total"]);
});

test("reads menus, strings, Fragments and navigation destinations", () => {
  const strings = { "res/values/strings.xml": `<resources><string name="save">Don\\'t "wait"</string></resources>` };
  const menu = '<menu><item android:id="@+id/save" android:title="@string/save"/></menu>';
  expect(named(summaryOf({ "res/menu/main.xml": menu, ...strings }))).toEqual(["save=Don't wait"]);
  const fragment = "class CartFragment : Fragment(R.layout.cart)";
  expect(summaryOf({ "Cart.kt": fragment }).screens).toMatchObject([{ name: "CartFragment", layouts: ["cart"] }]);
  const graph =
    '<navigation><fragment android:id="@+id/cart"><action app:destination="@id/pay"/></fragment></navigation>';
  expect(summaryOf({ "res/navigation/main.xml": graph }).screens).toMatchObject([{ name: "cart", leadsTo: ["pay"] }]);
  expect(summaryOf({ "Nav.kt": 'NavHost { composable("cart/{id}") { } }' }).screens).toMatchObject([
    { name: "cart/{id}" },
  ]);
});

test("reads React Native and Flutter, with their translations", () => {
  const script = summaryOf({
    "app/Cart.tsx": `<Stack.Screen name="Cart" /><Button testID={big ? "pay-all" : "pay"} title={t("cart.pay")} /><Text>It's empty</Text>`,
    "app/i18n/en.json": '{ "cart": { "pay": "Pay now" } }',
  });
  expect([...new Set(named(script)), script.screens[0].name]).toEqual([
    "pay-all",
    "pay",
    "Pay now",
    "It's empty",
    "Cart",
  ]);
  const dart = summaryOf({
    "lib/cart.dart": "Semantics(identifier: 'pay', child: Text(context.l10n.pay))",
    "lib/l10n/app_en.arb": '{ "pay": "Pay now", "@pay": { "description": "For translators" } }',
  });
  expect(named(dart)).toEqual(["pay", "Pay now"]);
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
