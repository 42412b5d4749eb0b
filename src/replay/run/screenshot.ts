import { looksSame, type ScreenSample } from "../../device/screen/sample.ts";
import { captureScreen } from "../../device/screenshot.ts";
import { Failure } from "../../platform/failure.ts";
import { inBackground } from "../../platform/time.ts";
import type { Rect, UiTree } from "../../screen/tree.ts";
import type { Timeline } from "../rules/timeline.ts";
import type { AppSession } from "../step/app-session.ts";

const READ_TIMEOUT_MS = 5_000;
const MAX_TRIES = 3;
const MAX_EARLY_SHOTS = 3;

/** Where one read takes this long, waiting for a second before the screenshot would cost most of what it saves. */
const SLOW_READ_MS = 150;

export interface Shot {
  /** The sample after which it was begun. */
  of: ScreenSample;
  image: Promise<Uint8Array>;
}

/** A screenshot with every secret painted out. That takes knowing where they were, from reads before and after it. */
export async function takeScreenshot(app: AppSession, begun?: Shot): Promise<Uint8Array> {
  const { device, secrets, watch } = app;
  if (secrets.isEmpty) return begun?.image ?? captureScreen(device);
  const backend = await device.ui;
  let before = (begun?.of ?? watch.last)?.screen.tree ?? (await backend.read(READ_TIMEOUT_MS));
  for (let tries = 0; tries < MAX_TRIES; tries++) {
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

/** A screenshot takes about half of the final watch, so it is begun as soon as the screen may have stopped moving. */
export class EarlyScreenshot {
  readonly #app: AppSession;
  #taken = 0;
  /** Set for as long as the screen has not changed since it was begun. */
  shot: Shot | undefined;

  constructor(app: AppSession) {
    this.#app = app;
  }

  see({ latest, unchangedSince }: Timeline): void {
    if (this.shot && !looksSame(this.shot.of, latest)) this.shot = undefined;
    const mayHaveStopped = unchangedSince !== latest || latest.readUntil - latest.readFrom >= SLOW_READ_MS;
    if (this.shot || !mayHaveStopped || this.#taken >= MAX_EARLY_SHOTS) return;
    this.#taken++;
    this.shot = { of: latest, image: inBackground(captureScreen(this.#app.device)) };
  }
}
