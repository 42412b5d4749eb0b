import { isDeepStrictEqual } from "node:util";
import { Failure, type FailureCode } from "../../platform/failure.ts";
import { permissionAnswers } from "../launch-schema.ts";
import type { Journey, Launch, Variables } from "../schema.ts";

export type Settings = Pick<Journey, "tags" | "order" | "launch" | "variables" | "setup" | "teardown">;

export interface SettingsPart {
  /** Names the part in a conflict. */
  path: string;
  settings: Settings;
}

/** Unites what several documents say beside their steps. Two values for one setting are an error. */
export function mergeSettings(parts: readonly SettingsPart[], code: FailureCode): Settings {
  const agreed = <Value>(
    place: (key: string) => string,
    entriesOf: (settings: Settings) => [string, Value | undefined][],
  ): Record<string, Value> => {
    const first = new Map<string, { value: Value; path: string }>();
    for (const { path, settings } of parts) {
      for (const [key, value] of entriesOf(settings)) {
        if (value === undefined) continue;
        const earlier = first.get(key);
        if (!earlier) first.set(key, { value, path });
        else if (!isDeepStrictEqual(earlier.value, value)) {
          throw new Failure(code, `${earlier.path} and ${path} give ${place(key)} different values.`, {
            hint: "Make them agree, or set it in only one of them.",
          });
        }
      }
    }
    return Object.fromEntries([...first].map(([key, { value }]) => [key, value]));
  };

  const launches = parts.flatMap(({ settings }) => settings.launch ?? []);
  const mergeLaunches = (): Launch => ({
    ...agreed(launchKey(""), ({ launch }) => [["clearState", launch?.clearState]]),
    ...unlessEmpty(
      "permissions",
      agreed(launchKey("permissions."), ({ launch }) => permissionEntries(launch?.permissions)),
    ),
    ...unlessEmpty(
      "extras",
      agreed(launchKey("extras."), ({ launch }) => Object.entries(launch?.extras ?? {})),
    ),
    ...agreed(launchKey(""), ({ launch }) => [
      ["url", launch?.url],
      ["activity", launch?.activity],
    ]),
    ...agreed(launchKey(""), ({ launch }) => [["intent", launch?.intent]]),
    ...unlessEmpty(
      "device",
      agreed(launchKey("device."), ({ launch }) => Object.entries(launch?.device ?? {})),
    ),
    ...unlessEmpty(
      "files",
      Object.values(
        agreed(
          (to) => `the file ${to}`,
          ({ launch }) => (launch?.files ?? []).map((file) => [file.to, file]),
        ),
      ),
    ),
  });

  const defaults = agreed(
    (name) => `variables.${name}.default`,
    ({ variables = {} }) => Object.entries(variables).map(([name, variable]) => [name, variable.default]),
  );
  const declared = parts.flatMap(({ settings }) => Object.entries(settings.variables ?? {}));
  // One document's secret stays secret whatever the others say.
  const secrets = new Set(declared.filter(([, { secret }]) => secret).map(([name]) => name));
  const variables: Variables = Object.fromEntries(
    declared.map(([name]) => [
      name,
      { ...(Object.hasOwn(defaults, name) && { default: defaults[name] }), ...(secrets.has(name) && { secret: true }) },
    ]),
  );

  return {
    ...unlessEmpty("tags", [...new Set(parts.flatMap(({ settings }) => settings.tags ?? []))]),
    ...agreed(
      () => "order",
      ({ order }) => [["order", order]],
    ),
    ...unlessEmpty("launch", launches.length > 1 ? mergeLaunches() : (launches[0] ?? {})),
    ...unlessEmpty("variables", variables),
    ...unlessEmpty(
      "setup",
      parts.flatMap(({ settings }) => settings.setup ?? []),
    ),
    // What was set up last may depend on what came before it, so it is removed first.
    ...unlessEmpty(
      "teardown",
      parts.toReversed().flatMap(({ settings }) => settings.teardown ?? []),
    ),
  };
}

function launchKey(prefix: string): (key: string) => string {
  return (key) => `launch.${prefix}${key}`;
}

function unlessEmpty<Value extends object>(key: string, value: Value): Record<string, Value> {
  return Object.keys(value).length > 0 ? { [key]: value } : {};
}

/** Android's own permissions are written by their short names. */
function permissionEntries(permissions: Launch["permissions"]): [string, "allow" | "deny"][] {
  return permissionAnswers(permissions).map(([name, answer]) => [
    name.replace(/^android\.permission\.(?=\w+$)/, ""),
    answer,
  ]);
}
