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
import { run } from "./run.ts";
import { screenshot } from "./screenshot.ts";
import { scrollTo } from "./scroll-to.ts";
import { setDevice } from "./set-device.ts";
import { stopApp } from "./stop-app.ts";
import { swipe } from "./swipe.ts";
import { wait } from "./wait.ts";

/** The actions that hold no other steps. A new one is a row here, and one in replay/actions/index.ts. */
export const SIMPLE_ACTIONS = {
  click,
  longClick,
  doubleClick,
  inputText,
  clearText,
  swipe,
  scrollTo,
  drag,
  pinch,
  back,
  wait,
  pressKey,
  hideKeyboard,
  openLink,
  openApp,
  rotate,
  setDevice,
  relaunch,
  stopApp,
  screenshot,
  read,
  run,
};

export const ACTION_DEFINITIONS = { ...SIMPLE_ACTIONS, bridge, group, repeat };
