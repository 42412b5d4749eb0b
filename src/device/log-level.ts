import { Failure } from "../platform/failure.ts";

/** From the lowest. `A` is another name for `F`, and `S` is silent. */
const LEVELS = "VDIWEFAS";

export const TURN_LOGGING_ON =
  "In the developer options, set \"Logger buffer sizes\" to 256K or more. Some phones, such as Huawei's and vivo's, have a switch of their own for logs.";

/** Android drops a line below the level in the first of these properties that is set (liblog's properties.cpp). */
function levelProperties(tag: string | undefined): string[] {
  return [...(tag ? [`log.tag.${tag}`, `persist.log.tag.${tag}`] : []), "log.tag", "persist.log.tag"];
}

/** Why the device drops lines of this level and tag, if its properties say that it does. */
export function droppedByLevel(
  properties: ReadonlyMap<string, string>,
  level = "I",
  tag?: string,
): Failure | undefined {
  const name = levelProperties(tag).find((each) => properties.get(each));
  const value = name && properties.get(name);
  if (!value) return undefined;
  const lowest = value.charAt(0).toUpperCase().replace("A", "F");
  if (LEVELS.indexOf(level) >= LEVELS.indexOf(lowest)) return undefined;
  const clear = `\`adb shell setprop ${name} '""'\``;
  return lowest === "S"
    ? new Failure("COLLECTION_FAILED", `Logging is off on the device (${name} is ${value}).`, {
        hint: `In the developer options, set "Logger buffer sizes" to 256K or more; or run ${clear}.`,
      })
    : new Failure("COLLECTION_FAILED", `The device logs nothing below level ${lowest} (${name} is ${value}).`, {
        hint: `Run ${clear}.`,
      });
}
