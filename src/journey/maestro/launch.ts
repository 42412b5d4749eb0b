import * as v from "valibot";
import type { Start } from "../launch-schema.ts";
import { unsupported } from "./problem.ts";
import { Flag, mapOf, options, read, Text, TextMap } from "./values.ts";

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

export function readLaunchApp(value: unknown): { appId: string | undefined; launch: Start; keepRunning: boolean } {
  const {
    appId,
    clearState,
    stopApp,
    permissions,
    arguments: extras,
  } = read("launchApp", LaunchAppSchema, value, "appId");
  const launch: Start = {
    ...(clearState && { clearState }),
    permissions: permissionsOf(permissions ?? { all: "allow" }),
    ...(extras && { extras }),
  };
  return { appId, launch, keepRunning: stopApp === false };
}

function permissionsOf(wanted: Record<string, string>): Record<string, "allow" | "deny"> {
  const entries = Object.entries(wanted).flatMap(([name, answer]) => {
    if (answer.includes("${")) unsupported("a permission cannot depend on a variable");
    // Any other short name, such as iOS's `photos`, sets nothing on Android.
    const names = PERMISSION_GROUPS.get(name) ?? (name === "all" || name.includes(".") ? [name] : []);
    return names.map((each) => [each, answer === "allow" ? "allow" : "deny"] as const);
  });
  return Object.fromEntries(entries);
}
