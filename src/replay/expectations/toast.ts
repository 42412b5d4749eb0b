import type { ScreenSample, Toast } from "../../device/screen/sample.ts";
import { toastLocator } from "../../journey/expectations/toast.ts";
import { Failure } from "../../platform/failure.ts";
import { quote, shorten } from "../../platform/text.ts";
import { findAll } from "../../screen/locate.ts";
import type { Locator } from "../../screen/locator-schema.ts";
import { toastSaying, toastsIn, whyUnheard } from "../rules/toasts.ts";
import type { ExpectationRunner, Listener, Problem, Surroundings } from "./runner.ts";

const MAX_SHOWN = 3;
const USE_DRIVER = "Only the driver hears toasts. Run again with `--backend driver`.";

export const toast: ExpectationRunner<"toast"> = (expectation, around) => {
  const locator = toastLocator(expectation);
  let found: Toast | undefined;
  return {
    listener: toastListener(around),
    cameAt: () => found?.at,
    problem({ latest }) {
      if (expectation.absent) return forbiddenToast(latest, locator, around);
      found = toastSaying(latest, around.toastWindow(), locator);
      return found ? undefined : (unheard(latest, around) ?? missing(latest, locator, around));
    },
  };
};

/** Fails a step before it acts, on a backend that could never judge it. */
export function toastListener({ app }: Surroundings): Listener {
  return {
    async listen() {
      const { hearsToasts, descriptor } = await app.device.ui;
      if (hearsToasts) return;
      throw new Failure("UI_BACKEND_UNAVAILABLE", `The ${descriptor.id} backend cannot hear toasts.`, {
        hint: USE_DRIVER,
      });
    },
  };
}

/** A toast that has come cannot be taken back, so waiting longer would not help. */
export function forbiddenToast(sample: ScreenSample, locator: Locator, around: Surroundings): Problem | undefined {
  const shown = toastSaying(sample, around.toastWindow(), locator);
  const problem = shown ? { seen: `the app showed ${quoteToasts([shown], around)}` } : unheard(sample, around);
  return problem && { ...problem, isFinal: true };
}

/** The lack of a toast is no verdict on the app if one may have been missed. */
export function unheard(sample: ScreenSample, around: Surroundings): Problem | undefined {
  const seen = whyUnheard(sample, around.toastWindow());
  return seen === undefined ? undefined : { seen, code: "UI_BACKEND_UNAVAILABLE", hint: USE_DRIVER };
}

function missing(sample: ScreenSample, locator: Locator, around: Surroundings): Problem {
  const others = toastsIn(sample, around.toastWindow());
  const seen = `since the last action the app has shown ${others.length > 0 ? quoteToasts(others, around) : "no toast"}`;
  if (findAll(sample.screen, locator).length === 0) return { seen };
  return { seen: `${seen}, and those words are on the screen`, hint: "Use an `element` expectation for them." };
}

/** Secrets are masked first, since half of one would no longer be recognised. */
export function quoteToasts(toasts: readonly Toast[], { app }: Surroundings): string {
  const texts = toasts.slice(-MAX_SHOWN).map(({ text }) => quote(shorten(app.secrets.mask(text), 200)));
  return `the toast${texts.length > 1 ? "s" : ""} ${texts.join(", ")}`;
}
