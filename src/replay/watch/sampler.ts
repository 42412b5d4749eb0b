import type { Input } from "../../device/backends/backend.ts";
import type { Device } from "../../device/open.ts";
import type { Component } from "../../device/parse/activities.ts";
import { openSource } from "../../device/screen/open-source.ts";
import { DISPLAY_FRAME_MS, looksSame, type ScreenSample } from "../../device/screen/sample.ts";
import type { FailedRead, ScreenSource, WatchedApp } from "../../device/screen/source.ts";
import { KEY_CODES } from "../../journey/actions/press-key.ts";
import { Failure } from "../../platform/failure.ts";
import { quote, shorten } from "../../platform/text.ts";
import { abortable, inBackground, now, seconds, sleep } from "../../platform/time.ts";
import { centerOf } from "../../screen/rect.ts";
import type { UiNode } from "../../screen/tree.ts";
import type { Config } from "../../workspace/config.ts";
import { errorDialogButton, findObstruction, foreignDialog, warningOn } from "./obstruction.ts";

const DEFAULT_READ_TIMEOUT_MS = 15_000;
/** A last try still gets the time that one healthy dump takes. */
const SHORTEST_TRY_MS = 4_000;
const ASK_WHY_EVERY_MS = 1_000;
/** A dialog that was just tapped may still be drawn this long, and a second tap could land on the app below it. */
const DIALOG_LINGERS_MS = 2_000;
const MAX_DISMISSALS = 3;
/** A warning gives up the focus soon after Back. A second Back before then would reach the app. */
const WARNING_LINGERS_MS = 300;
const MAX_WARNING_LENGTH = 120;

export interface SamplerOptions {
  device: Device;
  config: Pick<Config, "idle" | "ui">;
  signal: AbortSignal;
  app?: WatchedApp;
  /** Without it, another app's error dialog is a failure, and a warning about the app is the screen. */
  dismiss?(dismissal: Dismissal): Promise<void>;
}

/** Gets a dialog that no test is about out of the way. */
export interface Dismissal {
  send(input: Input): Promise<void>;
  /** For the report. */
  note: string;
  /** The dialog may have taken an action that was sent before this; with `onlyIn`, only one sent in that Activity. */
  doubt: Failure;
  onlyIn?: string;
}

/** Reads until it has a good sample. When reads keep failing, it finds out why. */
export class Sampler {
  readonly #options: SamplerOptions;
  readonly #source: Promise<ScreenSource>;
  readonly #dismissedAt: number[] = [];
  #last: ScreenSample | undefined;

  constructor(options: SamplerOptions) {
    this.#options = options;
    this.#source = inBackground(openSource(options.device, options.app));
  }

  foreground(): Promise<Component | undefined> {
    const answer = this.#source.then((source) => source.foreground());
    return abortable(answer, this.#options.signal);
  }

  /** A sample begun after the time that `after` gives. `afterGap` says that a read failed first. */
  async next(after: () => number): Promise<{ sample: ScreenSample; afterGap: boolean }> {
    const { device, config, signal, app } = this.#options;
    const [source, { quietMs }] = await abortable(Promise.all([this.#source, device.ui]), signal);
    const begun = now();
    const deadline = begun + (config.ui?.snapshotTimeoutMs ?? DEFAULT_READ_TIMEOUT_MS);
    let askedWhyAt = begun;
    let lastButton: UiNode | undefined;
    for (let tries = 1; ; tries++) {
      const read = await abortable(source.next(after(), Math.max(deadline - now(), SHORTEST_TRY_MS)), signal);
      const tree = "screen" in read ? read.screen.tree : read.tree;
      const button = tree && errorDialogButton(tree);
      if ("screen" in read && !button) {
        if ((tries === 1 || now() < deadline) && (await this.#dismissesWarning(read))) continue;
        this.#last = read;
        return { sample: read, afterGap: tries > 1 };
      }

      // A dump has waited for the screen to settle. Any other read must see the button twice at the same place.
      const canTap =
        !!button && !this.#justDismissed() && (quietMs > 0 || button.bounds.top === lastButton?.bounds.top);
      lastButton = canTap ? undefined : button;
      // One read that the host was too busy for must not end the run. A dump that fails has already taken its time.
      const late = now() >= deadline && (tries > 1 || quietMs > 0);
      if (late || canTap || now() - askedWhyAt >= ASK_WHY_EVERY_MS) {
        const { focus, dialogOwner } = await abortable(findObstruction(device, app?.packageName), signal);
        askedWhyAt = now();
        if (late) throw dialogOwner ? foreignDialog(dialogOwner, "is in front") : gaveUp(read, focus, now() - begun);
        if (dialogOwner && canTap) await this.#dismiss(dialogOwner, button);
      }
      await sleep(2 * DISPLAY_FRAME_MS, signal);
    }
  }

  /** Asks about each new system dialog once, which also tells a lock screen from one. */
  async #dismissesWarning(sample: ScreenSample): Promise<boolean> {
    const { device, app, signal, dismiss } = this.#options;
    const last = this.#last;
    if (!sample.screen.systemDialog || (last && looksSame(last, sample))) return false;
    const { focus } = await abortable(findObstruction(device, app?.packageName), signal);
    const warning = warningOn(sample.screen, focus);
    if (!warning || !dismiss) return false;
    await dismiss({
      // Its first button would make Android remember the answer, and the device is to be left as it was found.
      send: (input) => input.key(KEY_CODES.back),
      note: `Dismissed Android's warning about the app: ${quote(shorten(warning, MAX_WARNING_LENGTH))}`,
      doubt: new Failure("SCREEN_COVERED", "Android's warning about the app may have taken an action."),
      // A warning comes as an Activity starts, so it cannot have taken the action that led there.
      onlyIn: sample.foreground.activity,
    });
    await sleep(WARNING_LINGERS_MS, signal);
    return true;
  }

  #justDismissed(): boolean {
    return this.#dismissedAt.some((at) => now() - at < DIALOG_LINGERS_MS);
  }

  async #dismiss(owner: string, { bounds }: UiNode): Promise<void> {
    const { dismiss } = this.#options;
    if (!dismiss || this.#dismissedAt.length >= MAX_DISMISSALS) throw foreignDialog(owner, "is in front");
    await dismiss({
      send: (input) => input.tap(centerOf(bounds)),
      note: `Dismissed an error dialog about ${owner}, which is not the app.`,
      doubt: foreignDialog(owner, "may have taken a touch"),
    });
    this.#dismissedAt.push(now());
  }
}

function gaveUp(read: ScreenSample | FailedRead, focus: string | undefined, afterMs: number): Failure {
  const problem = "problem" in read ? read.problem : undefined;
  const why = problem?.message ?? "an error dialog is in front";
  const front = focus ? ` The window with focus is ${focus}.` : "";
  return new Failure("UI_SNAPSHOT_FAILED", `No good read of the screen in ${seconds(afterMs)}: ${why}.${front}`, {
    hint: problem?.hint,
  });
}
