import type { ScreenSample } from "../../device/screen/sample.ts";
import type { FileContent } from "../../platform/files.ts";
import { savedLayoutOf } from "../../screen/layout.ts";
import type { Screen } from "../../screen/screen.ts";
import { maskAgain, maskLayout } from "../../secrets/evidence.ts";
import type { Picture, WordMap } from "../../secrets/picture.ts";
import type { Secrets } from "../../secrets/secrets.ts";

/** The files of a run, by their paths in its folder. */
export class Evidence {
  readonly #pictures = new Map<string, Picture>();
  readonly #masked = new Map<string, { content: Uint8Array; words: WordMap }>();
  readonly #layouts = new Map<string, string>();
  readonly #layoutPaths = new WeakMap<Screen, string>();

  addPicture(path: string, picture: Picture): void {
    this.#pictures.set(path, picture);
  }

  /** For a file that was masked by its own maker, so that a suite can mask it again. */
  addMasked(path: string, content: Uint8Array, words: WordMap): void {
    this.#masked.set(path, { content, words });
  }

  /** Keeps a sample's layout, and gives its path. Steps that saw the same screen share one file. */
  addLayout({ screen, foreground }: ScreenSample, path: string): string {
    const known = this.#layoutPaths.get(screen);
    if (known) return known;
    this.#layoutPaths.set(screen, path);
    this.#layouts.set(path, `${JSON.stringify(savedLayoutOf(screen, foreground.activity))}\n`);
    return path;
  }

  /** They are masked now, since a text may show on the screen before a later step types it as a password. */
  files(secrets: Secrets): Map<string, FileContent> {
    return new Map<string, FileContent>([
      ...[...this.#pictures].map(([path, picture]) => [path, maskAgain(picture, secrets).png] as const),
      ...[...this.#masked].map(([path, { content }]) => [path, content] as const),
      ...[...this.#layouts].map(([path, json]) => [path, maskLayout(json, secrets)] as const),
    ]);
  }

  get wordMaps(): Map<string, WordMap> {
    return new Map([...this.#pictures, ...this.#masked].map(([path, { words }]) => [path, words]));
  }

  /** For a recording, which keeps none and may go on for hours. */
  clear(): void {
    this.#pictures.clear();
    this.#layouts.clear();
  }
}
