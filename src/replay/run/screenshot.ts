import { looksSame, type ScreenSample } from "../../device/screen/sample.ts";
import { captureScreen } from "../../device/screenshot.ts";
import { Failure } from "../../platform/failure.ts";
import { inBackground, now } from "../../platform/time.ts";
import type { UiTree } from "../../screen/tree.ts";
import { markSecretBoxes } from "../../secrets/boxes.ts";
import { maskPicture, type Picture, secretBounds, type WordMap, wordMapOf } from "../../secrets/picture.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import type { Timeline } from "../rules/timeline.ts";
import type { AppSession } from "../step/app-session.ts";

const READ_TIMEOUT_MS = 5_000;
const MAX_TRIES = 3;
const MAX_EARLY_SHOTS = 3;

/** Where one read takes this long, waiting for a second before the screenshot would cost most of what it saves. */
const COSTLY_READ_MS = 150;

export interface Shot {
  /** The sample after which it was begun. */
  of: ScreenSample;
  image: Promise<Uint8Array>;
  /** The image with its secrets painted out, once a sample has followed it. */
  masked?: Picture;
}

/** A screenshot with every known secret painted out. That takes knowing where they were, from reads before and after it. */
export async function takeScreenshot(
  { device, secrets, watch }: Pick<AppSession, "device" | "secrets" | "watch">,
  begun?: Shot,
): Promise<Picture> {
  if (begun?.masked) return begun.masked;
  const known = (begun?.of ?? watch.last)?.screen.tree;
  if (secrets.isEmpty) {
    const words = known ? wordMapOf(known) : { displayWidth: 0, areas: [] };
    return maskPicture({ png: await (begun?.image ?? captureScreen(device)), words }, secrets);
  }
  const backend = await device.ui;
  const read = async (): Promise<UiTree> => markSecretBoxes(await backend.read(READ_TIMEOUT_MS), secrets);
  let before = wordMapOf(known ?? (await read()));
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const png = await ((tries === 0 && begun?.image) || captureScreen(device));
    const words = wordMapOf(await read());
    if (hidesSame(before, words, secrets)) return maskPicture({ png, words }, secrets);
    before = words;
  }
  throw new Failure("COLLECTION_FAILED", "A secret keeps moving on the screen, so no screenshot could be masked.");
}

function hidesSame(before: WordMap, after: WordMap, secrets: Secrets): boolean {
  return JSON.stringify(secretBounds(before, secrets)) === JSON.stringify(secretBounds(after, secrets));
}

/** A screenshot takes about half of the final watch, so it is begun as soon as the screen may have stopped moving. */
export class EarlyScreenshot {
  readonly #app: AppSession;
  #taken = 0;
  #answer: { shot: Shot; png: Uint8Array; at: number } | undefined;
  /** Set for as long as the screen has not changed since it was begun. */
  shot: Shot | undefined;

  constructor(app: AppSession) {
    this.#app = app;
  }

  see({ latest, unchangedSince }: Timeline): void {
    if (this.shot && !looksSame(this.shot.of, latest)) this.shot = undefined;
    this.#mask(latest);
    const mayHaveStopped = unchangedSince !== latest || latest.readUntil - latest.readFrom >= COSTLY_READ_MS;
    if (this.shot || !mayHaveStopped || this.#taken >= MAX_EARLY_SHOTS) return;
    this.#taken++;
    const shot = { of: latest, image: inBackground(captureScreen(this.#app.device)) };
    this.shot = shot;
    inBackground(shot.image.then((png) => (this.#answer = { shot, png, at: now() })));
  }

  #mask(latest: ScreenSample): void {
    const { shot } = this;
    const { secrets } = this.#app;
    const answer = this.#answer;
    if (!answer || answer.shot !== shot || shot.masked || secrets.isEmpty || latest.readFrom < answer.at) return;
    const words = wordMapOf(latest.screen.tree);
    if (hidesSame(wordMapOf(shot.of.screen.tree), words, secrets))
      shot.masked = maskPicture({ png: answer.png, words }, secrets);
  }
}
