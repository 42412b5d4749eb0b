import type { SmallPicture, UiBackend } from "../../device/backends/backend.ts";
import { apart, DISPLAY_FRAME_MS, looksSame, type ScreenSample } from "../../device/screen/sample.ts";
import type { Step } from "../../journey/step-schema.ts";
import { inBackground, now } from "../../platform/time.ts";
import type { StepReport } from "../../report/report.ts";
import { EMPTY_RECT } from "../../screen/rect.ts";
import { wordsBox } from "../../screen/scrim.ts";
import { maskImage } from "../../secrets/image.ts";
import { floatingWindow, secretPartOf, type WordMap } from "../../secrets/picture.ts";
import { typedTexts } from "../../secrets/typed-text.ts";
import { coveredPage } from "../rules/covered-page.ts";
import { cameLate, DRAWING_LAG_MS, type Read, readsAround, wordsIn } from "../rules/picture-reads.ts";
import type { Timeline } from "../rules/timeline.ts";
import type { AppSession } from "../step/app-session.ts";

/** A step can end on the first read that shows its result, and the display takes this long to show it too. */
const DRAWN_AFTER_MS = 2 * DISPLAY_FRAME_MS;
/** The next step has usually acted by then. Its picture serves both steps, and no request gets in the way of its touch. */
const ASK_ALONE_AFTER_MS = 2 * DRAWN_AFTER_MS;
/** Each holds a whole screen in the device's memory, so a device that falls behind gets no more. */
const MOST_AT_ONCE = 4;
const READ_TIMEOUT_MS = 2_000;

interface Place {
  report: StepReport;
  id: string;
  side: "before" | "after";
}

interface Shot {
  of: ScreenSample;
  read: Read;
  places: Place[];
  typed: string[];
  answered: Promise<unknown>;
  picture?: SmallPicture;
}

/** A shot that a read has followed. */
interface FinishedShot extends Shot {
  picture: SmallPicture;
  words: WordMap;
  /** The picture as it was masked when those places were all that was secret in it. */
  masked?: { places: string; jpeg: Uint8Array };
}

/**
 * The screen before and after each step: its layout, and a small picture where the backend takes them. No step waits
 * for a picture. They are masked when the run is over, since a later step may make a text a secret.
 */
export class StepPictures {
  readonly #app: AppSession;
  #backend: UiBackend | undefined;
  #seen: Timeline | undefined;
  /** Back to the last one that an unfinished picture needs. */
  #reads: Read[] = [];
  #latest: Shot | undefined;
  readonly #open = new Set<Shot>();
  readonly #finished: FinishedShot[] = [];
  readonly #outcomes = new Map<Place, ScreenSample>();
  /** Steps that have ended, and whose picture is yet to be asked for. */
  #ended: Place[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** What the step that is acting types. */
  #typing: string[] = [];

  constructor(app: AppSession) {
    this.#app = app;
    app.watch.subscribe((seen) => this.#see(seen));
    if (app.options.project.config.stepPictures === false) return;
    inBackground(
      app.device.ui.then((backend) => {
        this.#backend = backend;
      }),
    );
  }

  /** Call it straight before the step's first action. */
  before(report: StepReport, id: string, step: Step): void {
    this.#typing = step.action === "inputText" ? typedTexts([step]) : [];
    for (const { typed } of this.#open) typed.push(...this.#typing);
    this.#shoot([{ report, id, side: "before" }]);
  }

  after(report: StepReport, id: string): void {
    const seen = this.#seen;
    this.#typing = [];
    if (!seen) return;
    this.#ended.push({ report, id, side: "after" });
    if (apart(seen.unchangedSince, seen.latest) >= DRAWN_AFTER_MS) this.#shoot([]);
    else this.#timer ??= setTimeout(() => this.#shoot([]), ASK_ALONE_AFTER_MS);
  }

  /** Waits for the pictures that are still on their way, and for a read after them. It never fails. */
  async finish(): Promise<void> {
    if (this.#ended.length > 0) this.#shoot([]);
    await Promise.all([...this.#open].map(({ answered }) => answered));
    if (this.#open.size === 0) return;
    const from = now();
    const tree = await this.#backend?.read(READ_TIMEOUT_MS).catch(() => undefined);
    const last = this.#reads.at(-1);
    if (tree && last) this.#reads.push({ ...last, tree, from, until: now() });
    for (const shot of this.#open) this.#close(shot);
  }

  /** Masks one more picture ahead of `save`, for a caller that is only waiting. */
  maskAhead(): void {
    const shot = this.#finished.find(({ masked }) => !masked);
    if (shot) this.#mask(shot);
  }

  /** Masks the pictures, and puts them into the evidence and their steps' reports. */
  save(): void {
    const { evidence } = this.#app;
    clearTimeout(this.#timer);
    for (const [{ report, id }, of] of this.#outcomes)
      report.afterLayoutPath = evidence.addLayout(of, `steps/${id}-after.json`);
    for (const shot of this.#finished.splice(0)) {
      const { words, places } = shot;
      const [first] = places;
      if (!first) continue;
      const jpeg = this.#mask(shot);
      const path = jpeg.length > 0 ? `steps/${first.id}-${first.side}.jpg` : null;
      if (path) evidence.addMasked(path, jpeg, words);
      for (const { report, side } of places) report.pictures = { ...report.pictures, [side]: path };
    }
  }

  #mask(shot: FinishedShot): Uint8Array {
    const { secrets } = this.#app;
    const places = JSON.stringify(secretPartOf(shot.words, secrets));
    if (shot.masked?.places !== places)
      shot.masked = { places, jpeg: maskImage(shot.picture.jpeg, shot.words, secrets) };
    return shot.masked.jpeg;
  }

  #see(seen: Timeline): void {
    const { screen, readFrom, readUntil, toasts } = seen.latest;
    const dialog = coveredPage(seen) && screen.windows.at(-1);
    const readPart = dialog && (floatingWindow(screen.tree) ?? wordsBox(dialog) ?? EMPTY_RECT);
    this.#seen = seen;
    this.#reads.push({
      tree: screen.tree,
      from: readFrom,
      until: readUntil,
      actedAt: seen.actedAt,
      readPart,
      toasts: toasts?.heard,
    });
    for (const shot of this.#open) if (shot.picture && shot.picture.until <= readFrom) this.#close(shot);
    const [oldest] = this.#open;
    const needed = (oldest?.read.until ?? readUntil) - DRAWING_LAG_MS;
    while ((this.#reads[1]?.until ?? readUntil) <= needed) this.#reads.shift();
  }

  /** Gives `places`, and the steps that have ended, a picture of the latest sample. */
  #shoot(places: Place[]): void {
    const [of, read, ended] = [this.#seen?.latest, this.#reads.at(-1), this.#ended.splice(0)];
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!of || !read) return;
    for (const place of ended) this.#outcomes.set(place, of);
    const latest = this.#latest;
    // A touch that was withheld is tried again, and then the first picture of its step is out of date.
    if (latest) latest.places = latest.places.filter((old) => !places.some((place) => isSamePlace(old, place)));
    if (latest?.read.actedAt === read.actedAt && looksSame(latest.of, of)) {
      latest.places.push(...ended, ...places);
      return;
    }
    const awaited = [...this.#open].filter(({ picture }) => !picture);
    if (!this.#backend?.smallPicture || awaited.length >= MOST_AT_ONCE) return;
    const answered = this.#backend.smallPicture().then((picture) => {
      shot.picture = picture;
      if (!picture) this.#open.delete(shot);
    });
    const shot: Shot = { of, read, places: [...ended, ...places], typed: [...this.#typing], answered };
    this.#open.add(shot);
    this.#latest = shot;
  }

  #close(shot: Shot): void {
    const { picture, read, typed } = shot;
    this.#open.delete(shot);
    if (!picture || cameLate(this.#reads, read, picture)) return;
    const words = wordsIn(readsAround(this.#reads, picture), picture, typed);
    this.#finished.push(Object.assign(shot, { picture, words }));
  }
}

function isSamePlace(a: Place, b: Place): boolean {
  return a.report === b.report && a.side === b.side;
}
