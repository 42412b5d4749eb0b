import type { ScreenSample } from "../../device/screen/sample.ts";
import type { FileContent } from "../../platform/files.ts";
import { savedLayoutOf } from "../../screen/layout.ts";
import type { Screen } from "../../screen/screen.ts";
import type { Secrets } from "../../secrets/secrets.ts";

/** The files of a run, by their paths in its folder. */
export class Evidence {
  readonly #images = new Map<string, FileContent>();
  readonly #layouts = new Map<string, string>();
  readonly #layoutPaths = new WeakMap<Screen, string>();

  /** Its secrets must be blacked out already. */
  addImage(path: string, image: Uint8Array): void {
    this.#images.set(path, image);
  }

  /** Keeps a sample's layout, and gives its path. Steps that saw the same screen share one file. */
  addLayout({ screen, foreground }: ScreenSample, path: string): string {
    const known = this.#layoutPaths.get(screen);
    if (known) return known;
    this.#layoutPaths.set(screen, path);
    this.#layouts.set(path, JSON.stringify(savedLayoutOf(screen, foreground.activity)));
    return path;
  }

  /** Layouts are masked only now, since a text may show on the screen before a later step types it as a password. */
  files(secrets: Secrets): Map<string, FileContent> {
    const masked = (json: string): string =>
      secrets.isEmpty ? json : JSON.stringify(secrets.maskData(JSON.parse(json)));
    return new Map([
      ...this.#images,
      ...[...this.#layouts].map(([path, json]) => [path, `${masked(json)}\n`] as const),
    ]);
  }

  /** For a recording, which keeps none and may go on for hours. */
  clear(): void {
    this.#images.clear();
    this.#layouts.clear();
  }
}
