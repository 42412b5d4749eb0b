import type { ScreenSample } from "../../device/screen/sample.ts";
import { captureScreen } from "../../device/screenshot.ts";
import { Failure } from "../../platform/failure.ts";
import { inBackground } from "../../platform/time.ts";
import { savedLayoutOf } from "../../screen/layout.ts";
import type { Screen } from "../../screen/screen.ts";
import type { Rect, UiTree } from "../../screen/tree.ts";
import { looksSame } from "../rules/settle.ts";
import type { AppSession } from "../step/app-session.ts";

const READ_TIMEOUT_MS = 5_000;
const MAX_EARLY_SHOTS = 3;

/** Where one read takes this long, waiting for a second before the screenshot would cost most of what it saves. */
const SLOW_READ_MS = 150;

interface Shot {
  /** The sample after which it was begun. */
  of: ScreenSample;
  image: Promise<Uint8Array>;
}

const savedPaths = new WeakMap<AppSession, WeakMap<Screen, string>>();

/** Adds a sample's layout to the run's files, and gives its path. Steps that saw the same screen share one file. */
export function saveLayout(app: AppSession, { screen, foreground }: ScreenSample, path: string): string {
  const saved = savedPaths.get(app) ?? new WeakMap();
  savedPaths.set(app, saved);
  if (!saved.has(screen)) {
    saved.set(screen, path);
    app.files.set(path, `${JSON.stringify(app.secrets.maskData(savedLayoutOf(screen, foreground.activity)))}\n`);
  }
  return saved.get(screen) ?? path;
}

/** A screenshot with every secret painted out. That takes knowing where they were, from reads before and after it. */
export async function takeScreenshot(app: AppSession, begun?: Shot): Promise<Uint8Array> {
  const { device, secrets, watch } = app;
  if (secrets.isEmpty) return begun?.image ?? captureScreen(device);
  const backend = await device.ui;
  let before = (begun?.of ?? watch.recent.at(-1))?.screen.tree ?? (await backend.read(READ_TIMEOUT_MS));
  for (let tries = 0; tries < 3; tries++) {
    const image = await ((tries === 0 && begun?.image) || captureScreen(device));
    const after = await backend.read(READ_TIMEOUT_MS);
    if (JSON.stringify(secretAreas(app, before)) === JSON.stringify(secretAreas(app, after)))
      return maskImage(app, image, after);
    before = after;
  }
  throw new Failure("COLLECTION_FAILED", "A secret keeps moving on the screen, so no screenshot could be masked.");
}

export async function maskImage(app: AppSession, png: Uint8Array, tree: UiTree): Promise<Uint8Array> {
  if (app.secrets.isEmpty) return png;
  const { blackOut } = await import("../../secrets/black-out.ts");
  return blackOut(png, secretAreas(app, tree), tree.display.width);
}

/** A password field shows its last character for a moment, and a keyboard suggests what was typed. */
function secretAreas({ secrets }: AppSession, { windows }: UiTree): Rect[] {
  return windows.flatMap(({ kind, bounds, nodes }) => {
    if (kind === "keyboard") return [bounds];
    const showing = nodes.filter(({ password, text, contentDescription, hint }) =>
      password ? !!text : [text, contentDescription, hint].some((words) => secrets.appearsIn(words)),
    );
    return showing.map((node) => node.bounds);
  });
}

/** A screenshot takes longer than the last settle, so it is begun as soon as the final screen may have stopped moving. */
export class EarlyScreenshot {
  readonly #app: AppSession;
  #taken = 0;
  /** Set for as long as the screen has not changed since it was begun. */
  shot: Shot | undefined;

  constructor(app: AppSession) {
    this.#app = app;
  }

  see(sample: ScreenSample): void {
    const { device, watch } = this.#app;
    if (this.shot && !looksSame(this.shot.of, sample)) this.shot = undefined;
    const previous = watch.recent.at(-2);
    const mayRest = sample.readUntil - sample.readFrom >= SLOW_READ_MS || (!!previous && looksSame(previous, sample));
    if (this.shot || !mayRest || this.#taken >= MAX_EARLY_SHOTS) return;
    this.#taken++;
    this.shot = { of: sample, image: inBackground(captureScreen(device)) };
  }
}
