import type { Ask } from "../../platform/ask.ts";
import { Failure } from "../../platform/failure.ts";
import { printable } from "../../platform/text.ts";
import type { Capability, Input } from "../tool.ts";

/** What the user allowed. It comes from a command line, never from a capability's input. */
export interface Permissions {
  externalWrite: boolean;
  /** The caller may approve a generation's risk challenge without the user being asked. */
  riskApproval: boolean;
  /** Asks the user directly, so that the calling agent cannot answer in their place. */
  askUser?: Ask;
}

const CONFIRM_CHALLENGE = "taphound.generation-confirm";
const APPROVE_BASELINE = "taphound.baseline-approve";

/** The one gate before every capability: gives the input that it may run with, or throws. */
export async function authorize(
  { id, sideEffect, summary }: Pick<Capability, "id" | "sideEffect" | "summary">,
  { externalWrite, riskApproval, askUser }: Permissions,
  checkedInput: () => Input,
): Promise<Input> {
  const needsConsent = sideEffect === "external_write" && !externalWrite;
  if (needsConsent && !askUser) {
    throw new Failure("SIDE_EFFECT_NOT_ALLOWED", `${id} is an external write, and was not run.`, {
      hint: "Ask the user. Only with their approval, start the command or the MCP server with --allow-external-write.",
    });
  }
  const input = checkedInput();
  if (needsConsent) {
    const question = `Allow the external write ${id}?\n${summary}\nInput: ${JSON.stringify(input)}`;
    if (!(await askUser?.confirm(printable(question)))) {
      throw new Failure("SIDE_EFFECT_NOT_ALLOWED", `The user did not allow ${id}.`, { hint: "Go on without it." });
    }
  }
  if (id === "taphound.doctor" && input.selfTest) {
    const message = "The self-test acts on the device, and this capability promises no side effect.";
    throw new Failure("SIDE_EFFECT_NOT_ALLOWED", message, { hint: "Run `taphound doctor --self-test` in a terminal." });
  }
  if (id === APPROVE_BASELINE) await askAboutBaselines(input, askUser);
  if (id !== CONFIRM_CHALLENGE || input.decision !== "approve" || riskApproval) return input;
  if (!askUser) {
    throw new Failure(
      "RISK_CONFIRMATION_REQUIRED",
      "Only the user can approve a challenge, and this client cannot ask.",
      {
        hint: "Ask the user to run `taphound generation confirm` in a terminal, or to start the server with --allow-risky-actions.",
      },
    );
  }
  // Without a decision the command puts the challenge to the user itself.
  return { ...input, decision: undefined };
}

/** An agent that could approve its own screenshots could make any screen pass. */
async function askAboutBaselines({ folder, name }: Input, askUser: Ask | undefined): Promise<void> {
  const which = Array.isArray(name) ? `the screenshots ${name.join(", ")}` : "every new or changed screenshot";
  const question = `Accept ${which} of ${folder} as the way that the app should look? Its report.html shows them.`;
  if (await askUser?.confirm(printable(question))) return;
  const message = askUser
    ? "The user did not approve the screenshots."
    : "Only the user can approve a screenshot, and this client cannot ask.";
  throw new Failure("SIDE_EFFECT_NOT_ALLOWED", message, {
    hint: "Show the user the run's report.html. They can run `taphound baseline approve RUN_FOLDER` in a terminal.",
  });
}
