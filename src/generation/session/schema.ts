import * as v from "valibot";
import { ContextSelectionSchema, InteractionPolicySchema } from "../../context/store/schema.ts";
import { BACKEND_IDS } from "../../device/backends/index.ts";
import { JourneySchema } from "../../journey/schema.ts";
import { StepSchema } from "../../journey/step-schema.ts";
import { FAILURES, type FailureCode } from "../../platform/failure-codes.ts";
import { IdSchema, Sha256Schema, TextSchema, WholeNumberSchema } from "../../platform/fields.ts";
import { FlowCopySchema } from "../../workspace/flows/generated.ts";

const FailureSchema = v.object({
  code: v.custom<FailureCode>((code) => typeof code === "string" && Object.hasOwn(FAILURES, code)),
  message: v.string(),
  hint: v.string(),
  details: v.optional(v.record(v.string(), v.unknown())),
});

/** In a repair, `journey` is a step that was kept, and `replacement` one that took another's place. */
const SourceSchema = v.picklist(["flow", "planner", "manualOverride", "journey", "replacement"]);

const ApprovalSchema = v.object({ challengeId: IdSchema, approvalMode: v.picklist(["localTty", "delegated"]) });

const ChallengeSchema = v.object({
  challengeId: IdSchema,
  stepIndex: WholeNumberSchema,
  proposalHash: Sha256Schema,
  snapshotHash: v.nullable(Sha256Schema),
  evidenceHash: Sha256Schema,
  actionSummary: v.string(),
  expiresAt: v.string(),
  status: v.literal("pending"),
});

/** The process that is doing some work. If it is gone, the work was cut short. */
const OwnerSchema = v.object({ ownerPid: WholeNumberSchema, ownerStarted: v.optional(v.string()) });

const AttemptEndSchema = v.object({
  outcome: v.picklist(["failed", "cancelled"]),
  acted: v.boolean(),
  failure: FailureSchema,
});

/** A step, or the replay of an `undo`, from just before the device is touched until its outcome is stored. */
const AttemptSchema = v.object({
  stepIndex: WholeNumberSchema,
  snapshotHash: v.nullable(Sha256Schema),
  proposalHash: Sha256Schema,
  attemptId: IdSchema,
  confirmation: v.optional(ApprovalSchema),
  ...OwnerSchema.entries,
  /** Missing while the attempt runs, and after its process was killed. */
  ended: v.optional(AttemptEndSchema),
});

const PassedSchema = v.object({
  status: v.literal("passed"),
  attemptId: IdSchema,
  reportPath: TextSchema,
  reportSha256: Sha256Schema,
  runId: TextSchema,
  journeySha256: Sha256Schema,
});

const VerificationSchema = v.variant("status", [
  v.object({ status: v.literal("notRun") }),
  v.object({ status: v.literal("running"), attemptId: IdSchema, ...OwnerSchema.entries, startedAt: TextSchema }),
  PassedSchema,
  v.object({ status: v.literal("failed"), attemptId: IdSchema, failure: FailureSchema }),
]);

/** `journeyPath` starts at the project. `replaces` is the hash of the Journey there that a repair is the new version of. */
const DestinationSchema = v.object({
  journeyPath: TextSchema,
  force: v.optional(v.boolean()),
  replaces: v.optional(Sha256Schema),
});

const PublicationSchema = v.variant("status", [
  // With `pending` the publication is decided, and the session's next command completes it.
  v.object({ status: v.literal("notRun"), pending: v.optional(DestinationSchema) }),
  v.object({ status: v.literal("published"), journeyPath: TextSchema }),
  v.object({ status: v.literal("failed"), failure: FailureSchema }),
]);

const BaseFlowSchema = v.object({
  ...FlowCopySchema.entries,
  /** Missing in a repair, which replays the Flow as a part of its Journey. */
  verificationReportSha256: v.optional(Sha256Schema),
  verificationRunId: v.optional(TextSchema),
});

const BoundFlowSchema = v.object({
  name: TextSchema,
  flowSha256: Sha256Schema,
  escapedPackageName: TextSchema,
  stepCount: WholeNumberSchema,
});

const DeviceStateSchema = v.object({
  /** Missing if no step has turned the device. */
  orientation: v.optional(v.picklist(["portrait", "landscape"])),
  /** The last step left the app on purpose, as the Home key does. */
  outsideApp: v.boolean(),
});

const RepairSchema = v.object({
  /** From the project. */
  journeyPath: TextSchema,
  /** The Journey as the repair found it. */
  sha256: Sha256Schema,
  name: TextSchema,
  steps: v.array(StepSchema),
  /** How many of its first steps are its Flows'. */
  flowStepCount: WholeNumberSchema,
  /** The index of its first step that has not been played, replaced or dropped. */
  next: WholeNumberSchema,
  /** What `next` was before each of the session's steps, for `undo`. */
  nextBefore: v.array(WholeNumberSchema),
  /** That next step failed after it had acted. */
  isPastNext: v.optional(v.boolean()),
  /** The session's steps, when the user agreed that they may prove less than the Journey did. */
  approvedSha256: v.optional(Sha256Schema),
});

/** What `state.json` holds. */
export const SessionSchema = v.object({
  version: v.literal(1),
  id: IdSchema,
  revision: WholeNumberSchema,
  state: v.picklist(["active", "recoveryRequired", "archived"]),
  bindings: v.object({
    projectHash: Sha256Schema,
    configHash: Sha256Schema,
    /** Null in a session without a Context. */
    contextHash: v.nullable(Sha256Schema),
    /** Null when no snapshot is current. */
    snapshotHash: v.nullable(Sha256Schema),
    uiBackend: v.object({
      id: v.picklist(BACKEND_IDS),
      adapterVersion: v.string(),
      engineVersion: v.string(),
      configSha256: Sha256Schema,
    }),
  }),
  target: v.object({
    packageName: TextSchema,
    deviceSerial: TextSchema,
    resetStrategy: v.picklist(["processOnly", "clearState"]),
    interactionPolicy: InteractionPolicySchema,
  }),
  contextSelection: v.optional(ContextSelectionSchema),
  variables: v.object({ runId: TextSchema, timestamp: TextSchema, randomHex: TextSchema }),
  /** The flags that `start` was given, which later commands need not repeat. */
  paths: v.partial(v.object({ config: TextSchema, context: TextSchema, package: TextSchema, activity: TextSchema })),
  /** The Journey's own keys. */
  settings: v.omit(JourneySchema, ["$schema", "version", "name", "steps"]),
  /** The secret variables that steps brought in. Each is dropped with the last step that uses it. */
  stepSecrets: v.array(TextSchema),
  baseFlow: v.optional(BaseFlowSchema),
  repair: v.optional(RepairSchema),
  externalFlows: v.array(BoundFlowSchema),
  candidateSteps: v.array(StepSchema),
  candidateSources: v.array(SourceSchema),
  /** The indexes of the steps that needed approval. */
  confirmedSteps: v.array(WholeNumberSchema),
  /** How the steps left the device when they ran. Missing until they have, and in a session of 0.1.0. */
  deviceState: v.optional(DeviceStateSchema),
  /** The current snapshot's path in the bundle, and a hash of its bytes, which is quicker than `snapshotHash`. */
  snapshotFile: v.optional(v.object({ path: TextSchema, sha256: Sha256Schema })),
  inFlight: v.nullable(AttemptSchema),
  pendingConfirmation: v.nullable(ChallengeSchema),
  verification: VerificationSchema,
  publication: PublicationSchema,
});

export type Session = Readonly<v.InferOutput<typeof SessionSchema>>;
export type Source = v.InferOutput<typeof SourceSchema>;
export type Approval = v.InferOutput<typeof ApprovalSchema>;
export type Challenge = v.InferOutput<typeof ChallengeSchema>;
export type Owner = v.InferOutput<typeof OwnerSchema>;
export type Attempt = v.InferOutput<typeof AttemptSchema>;
export type AttemptEnd = v.InferOutput<typeof AttemptEndSchema>;
export type Passed = v.InferOutput<typeof PassedSchema>;
export type Destination = v.InferOutput<typeof DestinationSchema>;
export type BoundFlow = v.InferOutput<typeof BoundFlowSchema>;
export type DeviceState = v.InferOutput<typeof DeviceStateSchema>;
export type Repair = v.InferOutput<typeof RepairSchema>;
