import * as v from "valibot";
import { DEVICE_ENTRIES, SharedFilesSchema } from "../device-schema.ts";
import { START_ENTRIES } from "../launch-schema.ts";
import { defineAction } from "./definition.ts";

const entries = { ...DEVICE_ENTRIES, permissions: START_ENTRIES.permissions, files: v.optional(SharedFilesSchema) };
const KEYS = Object.keys(entries) as (keyof typeof entries)[];

export const setDevice = defineAction({
  summary: "change the device's state",
  entries,
  rule: (step) => (KEYS.some((key) => step[key] !== undefined) ? undefined : `needs one of ${KEYS.join(", ")}`),
  describe: (step) =>
    KEYS.filter((key) => step[key] !== undefined)
      .map((key) => (typeof step[key] === "object" ? key : `${key} ${step[key]}`))
      .join(", "),
  texts: { locale: "text" },
  policy: "allow",
  needsNoTarget: true,
  runsAnywhere: true,
  seconds: 2,
  async ask(questions) {
    const key = await questions.select("Change what?", ["darkMode", "network", "fontScale", "locale"]);
    if (key === "locale") return { locale: await questions.text("Which language tag, such as pt-BR?") };
    if (key === "fontScale")
      return { fontScale: Number(await questions.select("To what?", ["0.85", "1", "1.3", "2"])) };
    return { [key]: (await questions.select("On or off?", ["on", "off"])) === "on" };
  },
});
