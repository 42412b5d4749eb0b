import type { Shell } from "../../adb/shell.ts";
import { foreground } from "../../app.ts";
import { type Component, isActivity, parseComponent } from "../../parse/activities.ts";
import type { Origin } from "./driver.ts";

/** From this level the driver gives both names of an Activity that was started through an alias. */
const BOTH_NAMES_FROM_API = 30;
const MAX_QUESTIONS = 3;

/** Names the Activity of each look. A Journey may use an alias or its target, so where the driver has one, dumpsys adds the other. */
export class ActivityNames {
  readonly #shell: Shell;
  #front: { name: string; component: Component; questionsLeft: number } | undefined;

  constructor(shell: Shell) {
    this.#shell = shell;
  }

  async of({ look, running }: Origin): Promise<Component | undefined> {
    const component = parseComponent(look.activity ?? "");
    if (!component || !look.activity) return undefined;
    const target = parseComponent(look.target ?? "")?.activity;
    if (target) return { ...component, target };
    if (running.api >= BOTH_NAMES_FROM_API) return component;
    if (this.#front?.name !== look.activity)
      this.#front = { name: look.activity, component, questionsLeft: MAX_QUESTIONS };
    const front = this.#front;
    // An Activity that is still starting, or is gone again, is not the one that dumpsys names.
    if (!look.problem && front.questionsLeft-- > 0) {
      const answer = (await foreground(this.#shell)).foreground;
      if (answer && isActivity(answer, component.activity))
        Object.assign(front, { component: answer, questionsLeft: 0 });
    }
    return front.component;
  }
}
