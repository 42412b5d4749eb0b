import type { Device } from "../device.ts";

/** What an Activity's resources are chosen by. */
export interface Resources {
  night: boolean;
  fontScale: number;
  locale: string;
}

/** Dark mode, the size of text and each app's language. A change makes Activities anew, in the same process. */
export class Configuration {
  nightMode = "no";
  /** By package. */
  readonly locales = new Map<string, string>();

  constructor(private readonly device: Device) {}

  of(packageName: string): Resources {
    return {
      night: this.nightMode === "yes",
      fontScale: Number(this.device.settings.get("system/font_scale") ?? 1),
      locale: this.locales.get(packageName) ?? "en-US",
    };
  }

  /** Call it after a change. Android lets those in the background wait until they show, which no app can tell here. */
  apply(): void {
    const { activities, display } = this.device;
    for (const activity of activities.stack) {
      const resources = this.of(activity.app.packageName);
      if (JSON.stringify(resources) === JSON.stringify(activity.resources)) continue;
      activity.resources = resources;
      if (!activity.drawn) continue;
      activity.recreate();
      if (activity !== activities.shown) continue;
      display.showKeyboard(false);
      display.transition();
    }
  }
}
