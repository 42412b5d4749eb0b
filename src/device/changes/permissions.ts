import * as v from "valibot";
import { setPermissions } from "../app.ts";
import type { DeviceConnection } from "../connection.ts";
import type { Change } from "./change.ts";

/** By package, whether it held each permission. */
export const PERMISSIONS: Change<{ permissions: Record<string, Record<string, boolean>> }> = {
  undoing: "put back the app's permissions",
  schema: v.object({ permissions: v.record(v.string(), v.record(v.string(), v.boolean())) }),
  async undo({ shell }, { permissions }) {
    // What Android refuses now it refused before, or else the app has gone.
    for (const [packageName, held] of Object.entries(permissions))
      await setPermissions(shell, packageName, new Map(Object.entries(held)));
  },
};

/** Call it before `wanted` is set on an app that holds `granted`. */
export function notePermissions(
  { journal }: DeviceConnection,
  packageName: string,
  wanted: ReadonlyMap<string, boolean>,
  granted: readonly string[],
): void {
  const changing = [...wanted].filter(([name, allow]) => granted.includes(name) !== allow);
  if (changing.length === 0) return;
  const noted = journal.find(PERMISSIONS)?.permissions;
  const held = { ...Object.fromEntries(changing.map(([name, allow]) => [name, !allow])), ...noted?.[packageName] };
  journal.note(PERMISSIONS, { permissions: { ...noted, [packageName]: held } });
}
