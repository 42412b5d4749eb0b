import type { Activity, Screen } from "../system/activity.ts";
import { button, editText, label, status } from "../ui/widgets.ts";
import { CAMERA, PICKER, permissionController } from "./system-apps.ts";

export const LOCATION = "android.permission.ACCESS_FINE_LOCATION";
export const SIGN_IN_MS = 300;

export function login(activity: Activity): Screen {
  let outcome = "";
  let echo = "";
  const signIn = (): void => {
    if (!email.value || !password.value) return;
    activity.focus(undefined);
    activity.after(SIGN_IN_MS, () => {
      const refused = password.value === "wrong" || activity.bug("rejected-login");
      outcome = refused ? "Wrong password" : `Welcome, ${email.value}`;
      if (refused) return;
      echo = token.value && `Token: ${token.value}`;
      activity.log("ShopAuth", `signed in email=${email.value} token=${token.value}`);
    });
  };
  const email = activity.field("email", { hint: "Email", onEnter: signIn });
  const password = activity.field("password", { hint: "Password", password: true, onEnter: signIn });
  const token = activity.field("token", { hint: "Access token", onEnter: signIn });
  return {
    views: () => [
      ...[email, password, token].map(editText),
      button("sign_in", "Sign in", signIn, { disabled: !email.value || !password.value }),
      status("login_status", outcome),
      status("token_echo", echo),
    ],
  };
}

export function register(activity: Activity): Screen {
  let outcome = "";
  const submit = (): void => {
    outcome = "Registered";
    activity.log("ShopAuth", "registered");
  };
  return {
    views: () => [
      label("register_heading", "Register"),
      label("distance", "12\u00a0km\nleft"),
      button("register_button", "Register", submit),
      status("register_status", outcome),
    ],
  };
}

export function profile(activity: Activity): Screen {
  const { device, installed } = activity;
  let outcome = "";
  const report = (text: string): void => {
    outcome = text;
    activity.log("ShopProfile", text);
  };
  const reportLocation = (): void =>
    report(
      installed.granted.has(LOCATION) && !activity.bug("ignored-permission") ? "Location allowed" : "Location denied",
    );
  const answered = (result: string | undefined): void => {
    device.packages.setPermission(installed, LOCATION, result !== undefined);
    reportLocation();
  };
  const locate = (): void => {
    if (installed.granted.has(LOCATION)) reportLocation();
    else
      activity.openForResult(permissionController(device.api, device.faults.has("vendor-prompt")), answered, {
        question: "Allow Shop to access this device's location?",
      });
  };
  return {
    views: () => [
      button("take_photo", "Take photo", () =>
        activity.openForResult(CAMERA, (photo) => report(photo ? "Photo attached" : "No photo")),
      ),
      button("pick_file", "Choose file", () =>
        activity.openForResult(PICKER, (file) => report(file ? `Picked ${file}` : "No file")),
      ),
      button("use_location", "Use location", locate),
      status("profile_status", outcome),
    ],
  };
}

export function note(activity: Activity): Screen {
  const { data } = activity.installed;
  const field = activity.field("note_field", { hint: "Write a note", value: data.get("note")?.[0] ?? "" });
  let outcome = "";
  const save = (): void => {
    data.set("note", [field.value]);
    outcome = `Saved: ${field.value}`;
    activity.log("ShopNote", `saved length=${field.length}`);
  };
  return {
    views: () => [
      editText(field),
      status("note_status", outcome),
      button("save_note", "Save", save, { float: { top: -300 } }),
    ],
  };
}

export function sell(activity: Activity): Screen {
  const slipPoint = (value: string): string =>
    /\d\.$|\d\.\d\d$/.test(value) && activity.bug("garbled-price") ? value.replace(/(\d)\./, ".$1") : value;
  const title = activity.field("title_field", { hint: "Title", value: "Used " });
  const price = activity.field("price_field", { hint: "Price", garblesBursts: true, format: slipPoint });
  const card = activity.field("card_field", {
    hint: "Card number",
    format: (value) => value.replace(/\D/g, "").replace(/(\d{4})(?=\d)/g, "$1 "),
  });
  const code = activity.field("code_field", { hint: "Code", format: (value) => value.slice(0, 4) });
  let outcome = "";
  const submit = (): void => {
    outcome = `Listed at ${price.value}`;
  };
  return {
    views: () => [
      ...[title, price, card, code].map(editText),
      button("sell_submit", "List item", submit),
      status("sell_status", outcome),
    ],
  };
}
