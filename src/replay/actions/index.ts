import type { Action, Step } from "../../journey/step-schema.ts";
import { back } from "./back.ts";
import { bridge } from "./bridge.ts";
import { clearText } from "./clear-text.ts";
import { click } from "./click.ts";
import { doubleClick } from "./double-click.ts";
import { drag } from "./drag.ts";
import { group } from "./group.ts";
import { hideKeyboard } from "./hide-keyboard.ts";
import { inputText } from "./input-text.ts";
import { longClick } from "./long-click.ts";
import { openApp } from "./open-app.ts";
import { openLink } from "./open-link.ts";
import { pinch } from "./pinch.ts";
import { pressKey } from "./press-key.ts";
import { read } from "./read.ts";
import { relaunch } from "./relaunch.ts";
import { repeat } from "./repeat.ts";
import { rotate } from "./rotate.ts";
import { runStep } from "./run.ts";
import type { Runner } from "./runner.ts";
import { screenshot } from "./screenshot.ts";
import { scrollTo } from "./scroll-to.ts";
import { setDevice } from "./set-device.ts";
import { stopApp } from "./stop-app.ts";
import { swipe } from "./swipe.ts";
import { wait } from "./wait.ts";

/** One row for each definition in journey/actions/. */
const RUNNERS: { [A in Action]: Runner<A> } = {
  back,
  bridge,
  clearText,
  click,
  doubleClick,
  drag,
  group,
  hideKeyboard,
  inputText,
  longClick,
  openLink,
  openApp,
  pinch,
  pressKey,
  read,
  relaunch,
  stopApp,
  repeat,
  rotate,
  setDevice,
  run: runStep,
  screenshot,
  scrollTo,
  swipe,
  wait,
};

/** The runner of a step's action. Give it only that step. */
export function runnerOf({ action }: Step): Runner<Action> {
  return RUNNERS[action] as Runner<Action>;
}
