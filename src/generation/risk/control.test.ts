import { expect, test } from "bun:test";
import { parseTree } from "../../screen/parse-tree.ts";
import { screenOf } from "../../screen/screen.ts";
import { riskOfLocator, riskOfNode } from "./control.ts";

/** Lays `[attributes, ...children]` out as rows, and rates a press on the node that is marked `selected`. */
function rate(view, ownWords = []) {
  let top = 0;
  const xml = ([attributes, ...children]) => {
    const from = top;
    const inner = children.map(xml).join("");
    if (children.length === 0) top += 100;
    return `<node package="app" enabled="true" ${attributes} bounds="[0,${from}][1000,${top}]">${inner}</node>`;
  };
  const screen = screenOf(parseTree(`<hierarchy>${xml(["", view, ...Array(12).fill([""])])}</hierarchy>`), "app");
  const target = screen.nodes.find((node) => node.selected);
  return riskOfNode(screen, target, ownWords);
}

const PRESSED = 'clickable="true" selected="true"';
const text = (words) => [`text="${words}"`];
const button = (label, id = "") => [`text="${label}" resource-id="${id}" ${PRESSED}`];
const other = (label) => [`text="${label}" clickable="true"`];
const dialog = (question, ...buttons) => ["", ["", text(question)], ["", ...buttons]];

test.each([
  ...["SIGN-OUT", "Sign\u00a0out", "DELETEALL", "De\u200blete", "Ｄｅｌｅｔｅ", "Löschen", "LOESCHEN", "Konto löschen"],
  ...[
    "Eliminar",
    "Cerrar sesión",
    "Se déconnecter",
    "删除账户",
    "アカウントを削除",
    "ログアウト",
    "삭제하기",
    "Удалить",
  ],
  ...["ÇIKIŞ YAP", "حذف", "भेजें", "Gửi", "Factory data reset", "Uninstall", "Discard", "Request", "Request a ride"],
  ...["Cancel reservation", "Cancel my order", "Start free 7-day trial", "Post", "Call", "Create Account", "立即发表"],
  ...["Continue with Google", "Order now", "Place order", "Report", "Clear", "Clear all data", "Clear search history"],
  ...["Reset settings", "Check out", "Delete the blue cotton shirt with the long sleeves, size M, from your cart"],
])("the label %j is risky", (label) => {
  expect(rate(button(label))).toStartWith("its target says");
  expect(riskOfLocator({ text: label }, [])).toStartWith("its target says");
});

test.each([
  ...["Bookmarks", "border", "Payments history", "Deleted items", "Blocked", "Design outline", "Catalog in stock"],
  ...["Blog out now", "设置", "プロック", "Einstellungen", "Cancel", "OK", "", "Clear search", "Clear all filters"],
  ...["Track order", "Order history", "Call log", "Web GUI", "Ode to joy", "Continue with setup", "Remove filter"],
  ...["Jobs report beats forecasts", "Report says that fewer people than ever send letters or pay with cash"],
])("the label %j is not", (label) => {
  expect(rate(button(label))).toBeUndefined();
});

test.each([
  ["", "sign_out", true],
  ["", "btnLogOut", true],
  ["", "btndelete", true],
  ["", "delete2", true],
  ["", "submit_form", true],
  ["", "action_call", true],
  ["OK", "delete_button", true],
  ["", "search_submit", false],
  ["Submit", "search_button", false],
  ["Clear", "search_clear", false],
  ["Clear", "search_history_clear", true],
  ["Clear input", "delete_button", false],
  ["", "sort_order", false],
  ["Yesterday", "order_date", false],
  ["Skip", "login_skip", false],
  ["Account", "open_login", false],
  ["Sign out", "open_login", true],
  ["", "nav_logout", true],
  ["Backspace", "keypad_delete", false],
])("the label %j with the id %j is risky: %j", (label, id, risky) => {
  expect(rate(button(label, id)) !== undefined).toBe(risky);
});

test("a card is judged by its title, and a small control by all its words", () => {
  const teaser = text("Why so many people delete their accounts, and what they buy instead");
  expect(rate([PRESSED, text("Trends"), teaser])).toBeUndefined();
  expect(rate([PRESSED, text("Delete account"), teaser])).toContain('"delete"');
  expect(rate([PRESSED, text("$9.99"), text("Buy now")])).toContain('"buy"');
});

test("a box is judged by the control that its tap goes to", () => {
  expect(rate(['selected="true"', ["", ["", other("Erase")]]])).toContain('"erase"');
});

test.each([
  ["Delete every note?", [button("OK", "android:id/button1")], "delete"],
  ["Delete every note?", [other("No"), button("Yes")], "delete"],
  ["Delete every note?", [other("Cancel"), button("All of them", "android:id/button1")], "delete"],
  ["These notes will be deleted.", [other("Cancel"), button("Continue")], "deleted"],
  ["Do you want to leave this group?", [other("No"), button("Yes")], "leave"],
  ["Alle Notizen löschen?", [other("Nein"), button("Ja")], "löschen"],
  ["要删除所有笔记吗", [other("取消"), button("确定")], "删除"],
  ["Delete every note?", [button("Cancel", "android:id/button2"), other("OK")], undefined],
  ["Delete every note?", [button("No", "android:id/button1"), other("Yes")], undefined],
  ["The note was deleted.", [button("OK", "android:id/button1")], undefined],
  ["Confirm the time zone", [other("Cancel"), button("OK", "android:id/button1")], undefined],
])("under %j, the pressed one of %j confirms %j", (question, buttons, word) => {
  expect(rate(dialog(question, ...buttons))).toBe(word && `it confirms a question that says "${word}"`);
});

test("the texts of a page are no question for its button", () => {
  const texts = [..."abcdefg"].map(text);
  expect(rate(["", text("You can delete this later."), ...texts, other("Back"), button("Continue")])).toBeUndefined();
});

test("a project's own words count wherever they stand", () => {
  const own = ["park car", "关闭", "🗑"];
  const long = "Tap here when you are quite sure that you want to park car number two";
  expect([button("", "parkCar"), button("关闭账户"), button("🗑"), button(long)].map((view) => rate(view, own))).toEqual(
    ["park car", "关闭", "🗑", "park car"].map((word) => `its target says "${word}"`),
  );
  expect(rate(dialog("Park car now?", button("OK")), own)).toContain('question that says "park car"');
  expect(rate(button("Park"), own)).toBeUndefined();
});

test("Sign in is risky only where there is something to sign in with, and a dialog's title is no button", () => {
  const field = (attributes) => [`class="android.widget.EditText" ${attributes}`];
  expect(rate(["", field('resource-id="url_bar" text="example.com"'), button("Sign in")])).toBeUndefined();
  expect(rate(["", field('password="true"'), button("Sign in")])).toContain("sign in");
  expect(rate(["", field('text="ada"'), button("Log in")])).toContain("log in");
  const send = ['text="Send" resource-id="android:id/button1" clickable="true"'];
  expect(rate(["", [PRESSED, text("Send message?")], send])).toBeUndefined();
  expect(rate(["", button("Delete?"), other("Cancel")])).toContain("delete");
});
