import * as v from "valibot";
import { TextSchema } from "../platform/fields.ts";
import { strict } from "../platform/validate.ts";

export const SHARED_STORAGE = "/sdcard/";
const APP_FOLDER = /^(files|databases|shared_prefs|cache|no_backup|app_[^/]+)\//;
const MAX_FILES = 100;

function between(min: number, max: number): v.GenericSchema<number> {
  const message = `must be from ${min} to ${max}`;
  return v.pipe(v.number(), v.minValue(min, message), v.maxValue(max, message));
}

const LocaleSchema = v.pipe(
  v.string(),
  v.regex(/^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$|^\$\{\w+\}$/, "must be a language tag such as de or pt-BR"),
);

/** The keys of `launch.device`, which a `setDevice` step has too. */
export const DEVICE_ENTRIES = {
  darkMode: v.optional(v.boolean()),
  locale: v.optional(LocaleSchema),
  fontScale: v.optional(between(0.5, 3)),
  network: v.optional(v.boolean()),
  location: v.optional(strict({ latitude: between(-90, 90), longitude: between(-180, 180) })),
};

export const DeviceSchema = strict(DEVICE_ENTRIES);

export type DeviceSettings = v.InferOutput<typeof DeviceSchema>;

// A path is written to the journal and to adb's arguments, where no secret may be.
const FixedPathSchema = v.pipe(
  TextSchema,
  v.check((path) => !/\$\{|\p{Cc}/u.test(path), "must hold no variable and no control character"),
);

const DevicePathSchema = v.pipe(
  FixedPathSchema,
  v.check(
    (path) => path.startsWith(SHARED_STORAGE) || APP_FOLDER.test(path),
    `must begin with ${SHARED_STORAGE}, or with one of the app's own folders: files/, databases/, shared_prefs/, cache/, no_backup/ or app_NAME/`,
  ),
  v.check((path) => !/\/\.{0,2}(\/|$)/.test(path), "must end in a file's name, and hold no //, /./ or /../"),
);

function filesSchema(to: v.GenericSchema<string>): v.GenericSchema<DeviceFile[]> {
  return v.pipe(
    v.array(strict({ from: FixedPathSchema, to })),
    v.maxLength(MAX_FILES, `must be at most ${MAX_FILES} files`),
    // Shared storage does not tell upper from lower case.
    v.check(
      (files) => new Set(files.map((file) => file.to.toLowerCase())).size === files.length,
      "two files have the same `to`",
    ),
  );
}

export interface DeviceFile {
  /** In the project. */
  from: string;
  /** In shared storage, or from the app's own folder. */
  to: string;
}

export const FilesSchema = filesSchema(DevicePathSchema);

export const SharedFilesSchema = filesSchema(
  v.pipe(
    DevicePathSchema,
    v.startsWith(SHARED_STORAGE, "must be in shared storage; only `launch` and `relaunch` write the app's own files"),
  ),
);

export function isShared({ to }: { to: string }): boolean {
  return to.startsWith(SHARED_STORAGE);
}
