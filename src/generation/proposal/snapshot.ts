import type { BackendDescriptor } from "../../device/backends/index.ts";
import { listWindows } from "../../device/windows.ts";
import { Failure, toFailure } from "../../platform/failure.ts";
import { type FileContent, jsonText } from "../../platform/files.ts";
import { canonicalHash, sha256 } from "../../platform/hash.ts";
import { abortable, inBackground } from "../../platform/time.ts";
import type { AppSession } from "../../replay/index.ts";
import { apart, looksSame, type ScreenSample, takeScreenshot } from "../../replay/index.ts";
import { type Element, layoutOf } from "../../screen/layout.ts";
import { outlineOf } from "../../screen/outline.ts";
import type { Session } from "../session/schema.ts";
import type { HeldSession } from "../session/store.ts";
import type { Binding, Envelope } from "./parse.ts";
import { hierarchyOf, type WindowHierarchy } from "./window-hierarchy.ts";

const INDENT_UP_TO = 50_000;

export interface Snapshot {
  version: 2;
  generationId: string;
  baseRevision: number;
  deviceSerial: string;
  expectedPackageName: string;
  foregroundPackageName: string;
  activity: string;
  pid: number | null;
  capturedAt: string;
  screenshotPath?: string;
  layout: Element[];
  windowHierarchy: WindowHierarchy;
  uiBackend: BackendDescriptor;
  uiObservationId: string;
  uiCaptureDurationMs: number;
  viewport: { width: number; height: number; rotation: 0 | 90; coordinateSpace: "physicalDisplayPixels" };
}

/** How much of a snapshot an answer shows. */
export interface ViewFlags {
  compact?: boolean;
  outline?: boolean;
  screenshot?: boolean;
}

/** A snapshot whose files are written. It is the session's own once `changes` are stored. */
export interface Observation {
  sample: ScreenSample;
  snapshot: Snapshot;
  binding: Binding;
  snapshotRef: string;
  screenshotPath?: string;
  outline?: string[];
  warnings: string[];
  changes: Pick<Session, "bindings" | "snapshotFile">;
}

export function snapshotHashOf(snapshot: object): string {
  const unhashed = { capturedAt: undefined, screenshotPath: undefined, uiObservationId: undefined };
  return canonicalHash({ ...snapshot, ...unhashed, uiCaptureDurationMs: undefined });
}

/** Indenting multiplies a tree's size by its depth, so a large one is written without. */
export function snapshotText(holder: object): string {
  const compact = JSON.stringify(holder);
  return compact.length > INDENT_UP_TO ? `${compact}\n` : jsonText(holder);
}

export function maskedLayout({ secrets }: AppSession, { screen }: ScreenSample): Element[] {
  return secrets.maskData(layoutOf(screen));
}

/** Takes snapshots. Listing the windows is slow, so that begins while the screen is still proving that it rests. */
export class Observer {
  readonly #held: HeldSession;
  readonly #app: AppSession;
  #stillSince: ScreenSample | undefined;
  #windows: ReturnType<typeof listWindows> | undefined;

  constructor(held: HeldSession, app: AppSession) {
    this.#held = held;
    this.#app = app;
  }

  watch(): void {
    const { watch, device } = this.#app;
    watch.onSample = (sample) => {
      if (!this.#stillSince || !looksSame(this.#stillSince, sample)) {
        this.#stillSince = sample;
        this.#windows = undefined;
      }
      if (apart(this.#stillSince, sample) >= watch.settleMs / 3)
        this.#windows ??= inBackground(listWindows(device.shell));
    };
  }

  /** `sample` is the latest, and `baseRevision` the revision at which the snapshot will be stored. */
  async take(sample: ScreenSample, baseRevision: number, flags: ViewFlags): Promise<Observation> {
    const [held, app] = [this.#held, this.#app];
    const { id, target, bindings } = held.session;
    const warnings: string[] = [];
    const [{ descriptor: uiBackend }, windows, image] = await abortable(
      Promise.all([
        app.device.ui,
        this.#windows ?? listWindows(app.device.shell),
        flags.screenshot ? screenshotOrWarn(app, warnings) : undefined,
        app.prepared,
      ]),
      app.signal,
    );
    const uiObservationId = crypto.randomUUID();
    const folder = `evidence/snapshots/revision-${String(baseRevision).padStart(6, "0")}/${uiObservationId}`;
    const { width, height } = sample.screen.tree.display;
    const snapshot: Snapshot = {
      version: 2,
      generationId: id,
      baseRevision,
      deviceSerial: target.deviceSerial,
      expectedPackageName: target.packageName,
      foregroundPackageName: sample.foreground.packageName,
      activity: sample.foreground.activity,
      pid: app.pid ?? null,
      capturedAt: new Date().toISOString(),
      screenshotPath: image && `${folder}/screen.png`,
      layout: maskedLayout(app, sample),
      windowHierarchy: hierarchyOf(windows, sample.screen, uiBackend.id, app.secrets),
      uiBackend,
      uiObservationId,
      uiCaptureDurationMs: Math.round(sample.readUntil - sample.readFrom),
      viewport: { width, height, rotation: width > height ? 90 : 0, coordinateSpace: "physicalDisplayPixels" },
    };
    const text = snapshotText(snapshot);
    const files = new Map<string, FileContent>([["snapshot.json", text]]);
    if (image) files.set("screen.png", image);
    held.addFolder(folder, files);
    const snapshotHash = snapshotHashOf(snapshot);
    const snapshotPath = `${folder}/snapshot.json`;
    return {
      sample,
      snapshot,
      binding: { generationId: id, baseRevision, snapshotHash },
      snapshotRef: held.ref(snapshotPath),
      screenshotPath: image && `${held.folder}/${snapshot.screenshotPath}`,
      outline: flags.outline ? outlineOf(sample.screen).map((line) => app.secrets.mask(line)) : undefined,
      warnings: [
        ...warnings,
        ...(snapshot.windowHierarchy.status === "incomplete"
          ? snapshot.windowHierarchy.diagnostics.map(({ message }) => message)
          : []),
      ],
      changes: {
        bindings: { ...bindings, snapshotHash, uiBackend },
        snapshotFile: { path: snapshotPath, sha256: sha256(text) },
      },
    };
  }
}

/** Nothing rests on the picture, and some windows forbid one. */
export function screenshotOrWarn(app: AppSession, warnings: string[]): Promise<Uint8Array | undefined> {
  return abortable(takeScreenshot(app), app.options.signal).catch((error) => {
    warnings.push(`There is no screenshot: ${toFailure(error).message}`);
    return undefined;
  });
}

/** The session's latest snapshot, provided that the envelope is bound to exactly that one. */
export function boundSnapshot(held: HeldSession, { binding, snapshot: given }: Envelope): Snapshot {
  const { id, revision, bindings, snapshotFile } = held.session;
  const stale = (problem: string): Failure => new Failure("SNAPSHOT_STALE", problem);
  if (binding.generationId !== id) throw stale(`The proposal is bound to the session ${binding.generationId}.`);
  if (!snapshotFile) throw stale("The session has no current snapshot.");
  if (binding.baseRevision !== revision) {
    throw stale(`The proposal is bound to revision ${binding.baseRevision}, and the session is at ${revision}.`);
  }
  if (binding.snapshotHash !== bindings.snapshotHash) throw stale("The binding's snapshotHash is not the latest one.");
  const ref = held.ref(snapshotFile.path);
  const isBound =
    typeof given === "string"
      ? given.replaceAll("\\", "/").endsWith(ref)
      : snapshotHashOf(given) === binding.snapshotHash;
  if (!isBound) throw stale(`The envelope's snapshot is not the one that the binding names, ${ref}.`);
  const stored = held.readEvidence(snapshotFile.path) as Snapshot;
  if (sha256(snapshotText(stored)) === snapshotFile.sha256) return stored;
  throw new Failure("INVALID_EVIDENCE", `${ref} was altered.`, { hint: "Observe again." });
}
