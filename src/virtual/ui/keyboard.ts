import type { Device } from "../device.ts";
import { KEY } from "../system/keycodes.ts";
import type { Window } from "./display.ts";
import { Field } from "./field.ts";
import { Motion } from "./motion.ts";
import type { Box, Placed, View } from "./view.ts";
import { button, column, editText, label, row } from "./widgets.ts";

/** From the app's request to the keyboard's first frame. Both are estimates. */
const START_MS = { warm: 60, cold: 900 };
/** InsetsController's times, for an app that follows the slide and for one that does not. */
const SLIDE_MS = { followed: 285, plain: 200 };
/** AccessibilityWindowsPopulator lists windows anew once they have not moved for this long. */
const RELIST_MS = 35;
const SHARE_OF_DISPLAY = 0.36;

type Placer = (view: View, box: Box, moving?: boolean) => Placed;

/** The soft keyboard: the app's request for it, its slide, and Gboard's tutorial. */
export class Keyboard {
  /** `mInputShown`, which changes with the request and not with the slide. */
  requested = false;
  /** The field of Gboard's "Try out your stylus" sheet, while that is up. */
  tutorial: Field | undefined;
  /** The last slide. `stale` runs until accessibility has learnt of its end. */
  private slide: { up: boolean; motion: Motion; stale: Motion } | undefined;
  private cancelStart: (() => void) | undefined;
  private warm = false;
  private tutorialSeen = false;

  constructor(private readonly device: Device) {}

  /** It is rising or has risen, so it takes the Back key. */
  get up(): boolean {
    return this.slide?.up ?? false;
  }

  /** How many pixels it has yet to slide. */
  get remaining(): number {
    return this.slide?.motion.remaining(this.height - 1) ?? 0;
  }

  private get height(): number {
    return Math.round(this.device.display.size.height * SHARE_OF_DISPLAY);
  }

  request(shown: boolean): void {
    if (shown === this.requested) return;
    const { timing, faults, input } = this.device;
    this.requested = shown;
    this.cancelStart?.();
    if (!shown) this.tutorial = undefined;
    if (input.headless) return;
    if (shown) {
      const startMs = faults.has("slow-keyboard") && !this.warm ? START_MS.cold : START_MS.warm;
      this.cancelStart = timing.after(timing.varied(startMs), () => this.move(true));
    } else if (this.up) this.move(false);
  }

  /** A finger has tapped a text field. An emulator's touchscreen is a stylus too, so Gboard offers handwriting, once. */
  fieldTapped(): void {
    const { api, phone, faults, settings, input } = this.device;
    const handwriting = api >= 34 && settings.get("secure/stylus_handwriting_enabled") !== "0" && !phone;
    if (this.tutorialSeen || input.headless || !(handwriting || faults.has("stylus-tutorial"))) return;
    this.tutorialSeen = true;
    this.device.record({ kind: "tutorial" });
    this.tutorial = new Field("handwriting_practice", { hint: "Write here" });
  }

  /** Whether it used the key. One that has yet to start, or is leaving, lets it through to the app. */
  takeBack(): boolean {
    if (this.tutorial) this.tutorial = undefined;
    else if (this.up) this.request(false);
    else return false;
    return true;
  }

  /** Its windows, topmost first. */
  windows(placeIn: Placer): Window[] {
    const { display, input, api } = this.device;
    const { slide, height, tutorial } = this;
    const packageName = input.keyboardPackage;
    const { content } = display;
    if (tutorial) {
      const root = placeIn(this.tutorialView(tutorial), { ...content, top: content.bottom - 700 });
      return [{ kind: "dialog", packageName, title: packageName, modal: true, root }];
    }
    if (!slide || !(slide.up || slide.stale.running)) return [];
    const loweredBy = (distance: number): Placed => {
      const top = content.bottom - height + distance;
      return placeIn(this.keysView(), { ...content, top, bottom: top + height }, slide.motion.running);
    };
    const root = loweredBy(slide.up ? this.remaining : height - this.remaining);
    // From API 33 accessibility lists the window where its slide began, until the slide is over.
    const listed = api >= 33 && slide.stale.running ? loweredBy(slide.up ? height - 1 : 0) : undefined;
    return [{ kind: "keyboard", packageName, title: "InputMethod", modal: false, root, listed }];
  }

  private move(up: boolean): void {
    const { display, timing, api } = this.device;
    // Android fixes the slide's time, so no seed varies it.
    const slideMs = timing.paced(api >= 30 ? SLIDE_MS.followed : SLIDE_MS.plain);
    const staleMs = slideMs + timing.paced(RELIST_MS);
    this.warm = true;
    this.slide = { up, motion: new Motion(slideMs), stale: new Motion(staleMs) };
    display.keepDrawing(staleMs);
  }

  private tutorialView(field: Field): View {
    const cancel = button(undefined, "Cancel", () => this.takeBack());
    return column([label(undefined, "Try out your stylus"), editText(field), row([cancel])]);
  }

  /** The suggestion strip repeats the word being typed, so a search of all windows finds it twice. */
  private keysView(): View {
    const { activities, input } = this.device;
    const field = activities.shown?.focused;
    const word = field?.options.password ? "" : (field?.value.split(" ").at(-1) ?? "");
    const line = Math.floor(this.height / 5);
    const key = (description: string, onClick: () => void): View =>
      column([], { className: "android.widget.FrameLayout", description, onClick, height: line });
    const letters = (keys: string): View =>
      row([...keys].map((letter) => key(letter, () => input.insert(letter, "ime"))));
    return column([
      row(
        ["the", word || "I", "and"].map((text) =>
          button(undefined, text, () => input.insert(` ${text}`, "ime"), { height: line }),
        ),
      ),
      ...["qwertyuiop", "asdfghjkl", "zxcvbnm"].map(letters),
      row([
        key("Delete", () => input.handleKey(KEY.DEL)),
        key("Space", () => input.insert(" ", "ime")),
        key("Enter", () => input.handleKey(KEY.ENTER)),
      ]),
    ]);
  }
}
