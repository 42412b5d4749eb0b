import type { StepOf } from "../../journey/step-schema.ts";
import { compileCapture } from "../../platform/pattern.ts";
import { quote, shorten } from "../../platform/text.ts";
import { describeLocator, locate } from "../../screen/locate.ts";
import { normalize, textOf } from "../../screen/node.ts";
import type { Screen } from "../../screen/screen.ts";
import { notFound } from "./not-found.ts";
import { NotYet } from "./not-yet.ts";

/** Gives the rule for what a `read` step keeps from a screen. The text of a secret is quoted in no reason. */
export function reading(
  { locator, pattern }: Pick<StepOf<"read">, "locator" | "pattern">,
  isSecret: boolean,
): (screen: Screen) => string | NotYet {
  const capture = pattern === undefined ? undefined : compileCapture(pattern);
  const lacks = (seen: string): NotYet =>
    new NotYet("EXPECT_ELEMENT_FAILED", `a text to read in ${describeLocator(locator)}`, `found, but ${seen}`);
  return (screen) => {
    const located = locate(screen, locator);
    if (located.status !== "found") return notFound(screen, locator, located);
    const { node } = located;
    if (node.password) return lacks("it is a password field, which hides its text");
    // Flutter, and an icon in any toolkit, has its words in the description.
    const text = (textOf(node) || (node.editable ? "" : node.contentDescription) || "").trim();
    if (!capture) return text || lacks("it has no text");
    const shown = isSecret ? "its text" : `its text ${quote(shorten(text, 200))}`;
    return capture(text) ?? capture(normalize(text)) ?? lacks(`${shown} does not match the pattern`);
  };
}
