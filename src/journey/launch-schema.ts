import * as v from "valibot";
import { TextSchema } from "../platform/fields.ts";
import { strict } from "../platform/validate.ts";

const PermissionSchema = v.pipe(
  v.string(),
  v.regex(/^\w+(\.\w+)*$/, "must be a permission such as android.permission.CAMERA, CAMERA or all"),
);

export const LaunchSchema = strict({
  clearState: v.optional(v.boolean()),
  /** A list grants; a map grants (`allow`) or revokes (`deny`). `all` stands for every runtime permission requested. */
  permissions: v.optional(
    v.union([v.array(PermissionSchema), v.record(PermissionSchema, v.picklist(["allow", "deny"]))]),
  ),
  extras: v.optional(v.record(TextSchema, v.union([v.string(), v.number(), v.boolean()]))),
  url: v.optional(TextSchema),
});

export type Launch = v.InferOutput<typeof LaunchSchema>;

export const LAUNCH_TEXTS = { extras: "text", url: "text" } as const;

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
