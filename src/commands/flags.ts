import * as v from "valibot";
import { BACKEND_CHOICES } from "../device/backends/index.ts";
import { ActivityNameSchema, PathSchema, QualifiedNameSchema, TextSchema } from "../platform/fields.ts";

export function required<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.pipe(schema, v.description<v.InferOutput<Schema>, string>(description));
}

export function optional<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.optional(required(schema, description));
}

export function toggle(description: string) {
  return optional(v.boolean(), description);
}

export const projectFlag = {
  project: optional(
    TextSchema,
    "The project's folder, where other paths then start (default: found from the working folder)",
  ),
};

export const configFlags = {
  ...projectFlag,
  config: optional(PathSchema, "The config file (default: .taphound/config.json)"),
};

export const appFlags = {
  package: optional(QualifiedNameSchema, "The app's package; with it no config is needed (default: the config's)"),
  activity: optional(ActivityNameSchema, "The Activity to launch (default: the config's, or the launcher's)"),
};

export const backendFlag = {
  backend: optional(
    v.picklist(BACKEND_CHOICES),
    "How to read the screen (default: TAPHOUND_BACKEND, the config's, or auto)",
  ),
};

export const deviceFlags = {
  device: optional(TextSchema, "The device's serial (default: ANDROID_SERIAL, or the only one)"),
  ...backendFlag,
};

/** For a command that runs steps. The front end reads them, and no capability's input may hold them. */
export const toolFlags = {
  tools: optional(v.array(PathSchema), "More folders of tool manifests, beside .taphound/tools"),
  allowExternalWrite: toggle("Let `run` steps use capabilities marked external_write; only with the user's approval"),
};

export const replayFlags = {
  ...toolFlags,
  reports: optional(PathSchema, "The folder for reports (default: the config's, or .taphound/build/runs)"),
  apk: optional(
    v.union([v.array(PathSchema), PathSchema]),
    "Fail unless the device holds exactly this APK; for split APKs, give the base and then each split",
  ),
  install: toggle("Install the --apk first, unless the device holds it; the app keeps its data"),
  video: toggle("Record the screen; a run that meets a secret or a password field keeps no video"),
  var: optional(v.array(TextSchema), "Set a Journey's variable, as NAME=value; a secret comes from TAPHOUND_VAR_NAME"),
};
