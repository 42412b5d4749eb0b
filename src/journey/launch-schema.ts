import * as v from "valibot";
import { ActivityNameSchema, TextSchema } from "../platform/fields.ts";
import { strict } from "../platform/validate.ts";
import { DeviceSchema, FilesSchema } from "./device-schema.ts";

const PermissionSchema = v.pipe(
  v.string(),
  v.regex(/^\w+(\.\w+)*$/, "must be a permission such as android.permission.CAMERA, CAMERA or all"),
);

/** The keys that a `relaunch` step shares with `launch`. */
export const START_ENTRIES = {
  clearState: v.optional(v.boolean()),
  /** A list grants; a map grants (`allow`) or revokes (`deny`). `all` stands for every runtime permission requested. */
  permissions: v.optional(
    v.union([v.array(PermissionSchema), v.record(PermissionSchema, v.picklist(["allow", "deny"]))]),
  ),
  extras: v.optional(v.record(TextSchema, v.union([v.string(), v.number(), v.boolean()]))),
  url: v.optional(TextSchema),
  intent: v.optional(strict({ action: TextSchema, type: v.optional(TextSchema), data: v.optional(TextSchema) })),
  files: v.optional(FilesSchema),
};

export const URL_OR_INTENT = "url is an intent too, so it excludes intent; give the link as intent.data";

export const LaunchSchema = v.pipe(
  strict({ ...START_ENTRIES, activity: v.optional(ActivityNameSchema), device: v.optional(DeviceSchema) }),
  v.check(({ url, intent }) => !(url && intent), URL_OR_INTENT),
);

export type Launch = v.InferOutput<typeof LaunchSchema>;

/** What a `relaunch` step can say too. */
export type Start = Pick<Launch, keyof typeof START_ENTRIES>;

export const START_TEXTS = { extras: "text", url: "text", intent: "text" } as const;

export const LAUNCH_TEXTS = { ...START_TEXTS, device: "text" } as const;

/** Each permission by its full name, or `all`, with its answer. */
export function permissionAnswers(permissions: Launch["permissions"] = []): [string, "allow" | "deny"][] {
  const entries: [string, "allow" | "deny"][] = Array.isArray(permissions)
    ? permissions.map((name) => [name, "allow"])
    : Object.entries(permissions);
  return entries.map(([name, answer]) => [
    name === "all" || name.includes(".") ? name : `android.permission.${name.toUpperCase()}`,
    answer,
  ]);
}
