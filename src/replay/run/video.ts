import { ScreenVideo } from "../../device/video.ts";
import type { Journey } from "../../journey/schema.ts";
import { toFailure } from "../../platform/failure.ts";
import { abortable } from "../../platform/time.ts";
import { NO_VIDEO_NOTE, type Report } from "../../report/report.ts";
import { EMPTY_RECT } from "../../screen/rect.ts";
import type { UiTree } from "../../screen/tree.ts";
import { secretPartOf, type WordMap, wordMapOf } from "../../secrets/picture.ts";
import { typedTexts } from "../../secrets/typed-text.ts";
import type { AppSession } from "../step/app-session.ts";

/** The video of a run. It cannot be masked, so it is kept only if the run met no secret and no password field. */
export class RunVideo implements AsyncDisposable {
  readonly #app: AppSession;
  readonly #video: ScreenVideo;
  /** All that the screen showed, and all that the Journey types. */
  readonly #words: Set<string>;
  #lastTree: UiTree | undefined;
  #metSecret: boolean;

  constructor(app: AppSession, { variables = {}, steps }: Journey) {
    this.#app = app;
    this.#video = new ScreenVideo(app.device);
    this.#words = new Set(typedTexts(steps));
    this.#metSecret = Object.values(variables).some(({ secret }) => secret);
    app.watch.subscribe(({ latest }) => {
      this.#see(latest.screen.tree);
      for (const { text } of latest.toasts?.heard ?? []) this.#words.add(text);
    });
  }

  /** The verdict does not rest on the video, so `finish` notes a failure, and the run goes on. */
  async start(): Promise<void> {
    if (!this.#metSecret) await abortable(this.#video.start(), this.#app.signal).catch(() => {});
  }

  /** Puts its parts into the evidence. Call it when all secrets are known. */
  async finish(): Promise<Report["video"]> {
    const { evidence, notes, secrets, signal, startedAt } = this.#app;
    if (signal.aborted) return undefined;
    // Words that move cannot be painted out, so a suite that later learns of a secret among them drops the file.
    const words: WordMap = {
      displayWidth: 0,
      areas: [...this.#words].map((word) => ({ bounds: EMPTY_RECT, kind: "text", words: [word], moved: true })),
    };
    if (this.#metSecret || secretPartOf(words, secrets).areas.length > 0) return void notes.push(NO_VIDEO_NOTE);
    const { parts, problems } = await this.#video.finish();
    const lost = parts.length > 0 ? "A part of the video is missing" : "There is no video";
    notes.push(...problems.map((problem) => `${lost}: ${toFailure(problem).message}`));
    if (parts.length === 0) return undefined;
    return parts.map(({ mp4, from, until }, index) => {
      const path = index === 0 ? "video.mp4" : `video-${index + 1}.mp4`;
      evidence.addMasked(path, mp4, words);
      return { path, startedAtMs: Math.round(from - startedAt), finishedAtMs: Math.round(until - startedAt) };
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#video[Symbol.asyncDispose]();
  }

  #see(tree: UiTree): void {
    if (tree === this.#lastTree || this.#metSecret) return;
    this.#lastTree = tree;
    this.#metSecret = tree.windows.some(({ nodes }) => nodes.some(({ password }) => password));
    for (const { words } of wordMapOf(tree).areas) for (const word of words) this.#words.add(word);
  }
}
