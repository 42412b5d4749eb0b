import * as v from "valibot";
import { quote } from "../../../platform/text.ts";
import type { Start } from "../../launch-schema.ts";
import { type Call, type Commands, noteOptional } from "../call.ts";
import { unsupported } from "../problem.ts";
import { plainText } from "../scope.ts";
import { Flag, mapOf, options, read, Text, TextMap } from "../values.ts";

const BROWSER = "com.android.chrome";

const PERMISSION_GROUPS = new Map(
  Object.entries({
    bluetooth: ["BLUETOOTH_CONNECT", "BLUETOOTH_SCAN"],
    calendar: ["READ_CALENDAR", "WRITE_CALENDAR"],
    camera: ["CAMERA"],
    contacts: ["READ_CONTACTS", "WRITE_CONTACTS"],
    location: ["ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION"],
    medialibrary: [
      "READ_EXTERNAL_STORAGE",
      "WRITE_EXTERNAL_STORAGE",
      "READ_MEDIA_AUDIO",
      "READ_MEDIA_IMAGES",
      "READ_MEDIA_VIDEO",
    ],
    microphone: ["RECORD_AUDIO"],
    notifications: ["POST_NOTIFICATIONS"],
    phone: ["ANSWER_PHONE_CALLS", "CALL_PHONE"],
    sms: ["READ_SMS", "RECEIVE_SMS", "SEND_SMS"],
    storage: ["READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE"],
  }),
);

const LaunchAppSchema = options({
  appId: Text,
  clearState: Flag,
  // Only iOS has a keychain.
  clearKeychain: Flag,
  stopApp: Flag,
  permissions: TextMap,
  arguments: mapOf(v.union([v.string(), v.number(), v.boolean()])),
});

function permissionsOf(wanted: Record<string, string>, { inputs, note }: Call): Record<string, "allow" | "deny"> {
  const entries = Object.entries(wanted).flatMap(([name, written]) => {
    const answer = plainText(inputs.withDefaults(written)) ?? unsupported("a permission cannot depend on a variable");
    if (answer !== written) note(`the permission ${name} is fixed at ${answer}`);
    // Any other short name, such as iOS's `photos`, sets nothing on Android.
    const names = PERMISSION_GROUPS.get(name) ?? (name === "all" || name.includes(".") ? [name] : []);
    return names.map((each) => [each, answer === "allow" ? "allow" : "deny"] as const);
  });
  return Object.fromEntries(entries);
}

function openOther({ block, note }: Call, app: string, url?: string): void {
  note(`the steps up to the next launchApp are taken to be in ${app}`);
  block.openOther(app, url);
}

function stopApp({ name, value, block, place, otherApp, note }: Call): void {
  const other = otherApp(read(name, options({ appId: Text }), value, "appId").appId);
  if (other && name === "clearState")
    unsupported(`a Journey does not clear the data of another app, such as ${quote(other)}`);
  if (other) note(`${name}: ${other} is not the app under test, and is left running`);
  else if (name === "killApp") block.kill(place);
  else block.stop(place, name === "clearState");
}

export const APP_COMMANDS: Commands = {
  launchApp(call) {
    const {
      appId,
      clearState,
      stopApp,
      permissions,
      arguments: extras,
    } = read(call.name, LaunchAppSchema, call.value, "appId");
    const other = call.otherApp(appId);
    if (other && (clearState || extras))
      unsupported(`a Journey opens ${quote(other)} as it is, with no clearState or arguments`);
    if (other) {
      openOther(call, other);
      return;
    }
    if (Object.values(extras ?? {}).some((extra) => typeof extra === "number" && !Number.isInteger(extra)))
      call.note("arguments: a decimal number is sent as a float, where Maestro sends a double");
    const launch: Start = {
      ...(clearState && { clearState }),
      permissions: permissionsOf(permissions ?? { all: "allow" }, call),
      ...(extras && { extras }),
    };
    call.block.start(launch, stopApp === false);
  },
  stopApp,
  clearState: stopApp,
  killApp: stopApp,
  // Only iOS has a keychain.
  clearKeychain: ({ name, value }) => void read(name, options({}), value),
  openLink(call) {
    const { name, value, block } = call;
    const schema = options({ link: v.string(), browser: Flag, autoVerify: Flag });
    const { link, browser, optional } = read(name, schema, value, "link");
    noteOptional(call, optional);
    if (!browser && /^https?:/i.test(link))
      call.note("openLink: the link goes to the app under test, never to a browser");
    if (browser) openOther(call, BROWSER, link);
    else block.openLink(link);
  },
  openBrowser: (call) =>
    openOther(call, BROWSER, read(call.name, v.object({ link: v.string() }), call.value, "link").link),
  setPermissions(call) {
    const { appId, permissions = {} } = read(call.name, options({ appId: Text, permissions: TextMap }), call.value);
    if (call.otherApp(appId)) unsupported("a Journey sets only the permissions of the app under test");
    const answers = permissionsOf(permissions, call);
    if (Object.keys(answers).length > 0) call.block.addAnywhere({ action: "setDevice", permissions: answers });
  },
};
