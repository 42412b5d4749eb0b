import * as v from "valibot";
import { FlowNameSchema, MillisecondsSchema, TextSchema } from "../../platform/fields.ts";
import { describeLocator } from "../../screen/locate.ts";
import { LocatorSchema } from "../../screen/locator-schema.ts";
import { mayArrive, mayShrink, mustStay } from "../audit/finding.ts";
import type { BridgeStep } from "../step-schema.ts";
import type { ActionDefinition } from "./definition.ts";
import { SCENARIOS } from "./scenarios.ts";

export const DEFAULT_ESCAPE_TIMEOUT_MS = 3_000;
export const DEFAULT_RETURN_TIMEOUT_MS = 60_000;

export const SCENARIO_DESCRIPTIONS: Partial<Record<(typeof SCENARIOS)[number], string>> = {
  photoCapture: "Take a photo with the camera",
  pickImage: "Pick an image",
  pickFile: "Pick a file",
};

/** The keys of a proposed bridge. One in a Journey adds what was found when it ran. */
export const bridgeEntries = {
  action: v.literal("bridge"),
  scenario: v.picklist(SCENARIOS),
  description: TextSchema,
  triggerLocator: LocatorSchema,
  returnTimeoutMs: MillisecondsSchema,
  escapeTimeoutMs: v.optional(MillisecondsSchema),
  flow: v.optional(FlowNameSchema),
};

export const bridge: ActionDefinition<BridgeStep> = {
  summary: "tap something that opens another app",
  inner: "externalSteps",
  rule({ flow, externalSteps, replayMode, escapedPackageName }) {
    const automated = flow ?? externalSteps;
    if (flow && externalSteps) return "a bridge takes flow or externalSteps, not both";
    if (replayMode && automated && !escapedPackageName) return "flow and externalSteps need escapedPackageName";
    return replayMode === "auto" && !automated ? 'replayMode "auto" needs flow or externalSteps' : undefined;
  },
  describe: ({ scenario, triggerLocator }) => `${scenario} through ${describeLocator(triggerLocator)}`,
  locators: { triggerLocator: "click" },
  policy: "confirm",
  alsoCountsAs: () => "click",
  seconds: 4,
  audit: {
    externalSteps: (path, was, now) => (was && !now ? mustStay(path, was, now) : []),
    escapedPackageName: mayArrive,
    returnTimeoutMs: mayShrink,
    escapeTimeoutMs: (path, was = DEFAULT_ESCAPE_TIMEOUT_MS, now = DEFAULT_ESCAPE_TIMEOUT_MS) =>
      mayShrink(path, was, now),
  },
  async ask(questions) {
    const triggerLocator = await questions.element("Which element opens the other app?", "clickable");
    const scenario = await questions.select("What for?", SCENARIOS);
    const description = SCENARIO_DESCRIPTIONS[scenario] ?? (await questions.text("What is to be done there?"));
    const flow = await questions.select(
      "Who works the other app?",
      questions.externalFlows,
      "A person, at every replay",
    );
    return { scenario, description, triggerLocator, returnTimeoutMs: DEFAULT_RETURN_TIMEOUT_MS, flow };
  },
};
