import * as v from "valibot";
import { ALLOWED_BY_DEFAULT, POLICY_ACTIONS } from "../../journey/steps.ts";
import { EDITOR_KEYS, QualifiedNameSchema, Sha256Schema, TextSchema } from "../../platform/fields.ts";
import { quote } from "../../platform/text.ts";
import { strict } from "../../platform/validate.ts";

export const GRADLE_CATEGORIES = ["manifests", "sources", "layouts", "navigation", "resources"] as const;
/** Of the React Native or Flutter part of an app. */
export const TOOLKIT_CATEGORIES = ["scripts", "translations"] as const;
const CATEGORIES = [...GRADLE_CATEGORIES, ...TOOLKIT_CATEGORIES] as const;

export type Category = (typeof CATEGORIES)[number];
export type PolicyAction = (typeof POLICY_ACTIONS)[number];

function distinct<Item extends v.GenericSchema>(item: Item, ...keys: ((value: v.InferOutput<Item>) => string)[]) {
  return v.pipe(
    v.array(item),
    v.rawCheck(({ dataset, addIssue }) => {
      if (!dataset.typed) return;
      for (const keyOf of keys.length > 0 ? keys : [String]) {
        const seen = new Set<string>();
        const repeated = dataset.value.map((value) => keyOf(value)).find((key) => seen.size === seen.add(key).size);
        if (repeated !== undefined) addIssue({ message: `holds ${quote(repeated)} twice` });
      }
    }),
  );
}

const RelativePathSchema = v.pipe(
  TextSchema,
  v.transform((path) => path.replaceAll("\\", "/")),
  v.check(
    (path) => !/^\/|^[A-Za-z]:|(^|\/)\.\.(\/|$)|\0/.test(path),
    "must stay inside the project: no leading /, drive letter or ..",
  ),
);

const EvidenceFileSchema = strict({
  path: RelativePathSchema,
  sha256: Sha256Schema,
  semanticSha256: v.optional(Sha256Schema),
  confidence: v.picklist(["sourceConfirmed", "runtimeConfirmed", "inferred", "unknown"]),
});

const ManifestSchema = strict({
  version: v.literal(1),
  files: v.pipe(
    distinct(EvidenceFileSchema, ({ path }) => path),
    v.nonEmpty("must hold at least one file"),
  ),
});

const ActionsSchema = distinct(v.picklist(POLICY_ACTIONS));

export const InteractionPolicySchema = v.pipe(
  strict({
    allowedActions: ActionsSchema,
    confirmationRequiredActions: ActionsSchema,
    forbiddenActions: ActionsSchema,
  }),
  v.rawCheck(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    const { allowedActions, confirmationRequiredActions, forbiddenActions } = dataset.value;
    const both = forbiddenActions.find((action) => allowedActions.includes(action));
    if (both) addIssue({ message: `${both} is both allowed and forbidden` });
    const stray = confirmationRequiredActions.find((action) => !allowedActions.includes(action));
    if (stray) addIssue({ message: `${stray} needs confirmation, so it must be in allowedActions too` });
  }),
);

/** An action in no list needs confirmation: here, opening a link, pressing Enter and clearing the app's data. */
export const DEFAULT_POLICY: InteractionPolicy = {
  allowedActions: ALLOWED_BY_DEFAULT,
  confirmationRequiredActions: [],
  forbiddenActions: [],
};

const StatusSchema = v.picklist(["complete", "partial", "unsupported", "notAnalyzed"]);

const ModuleEntrySchema = strict({
  id: TextSchema,
  projectDir: RelativePathSchema,
  kind: v.picklist(["application", "feature", "library"]),
  contextPath: RelativePathSchema,
  sha256: Sha256Schema,
  features: distinct(TextSchema),
  activities: distinct(QualifiedNameSchema),
  dependsOn: distinct(TextSchema),
  status: StatusSchema,
});

export const IndexSchema = strict({
  ...EDITOR_KEYS,
  version: v.literal(2),
  packageName: QualifiedNameSchema,
  launchActivity: QualifiedNameSchema,
  manifest: ManifestSchema,
  interactionPolicy: InteractionPolicySchema,
  modules: v.pipe(
    distinct(
      ModuleEntrySchema,
      ({ id }) => id,
      ({ contextPath }) => contextPath,
    ),
    v.rawCheck(({ dataset, addIssue }) => {
      if (!dataset.typed) return;
      const ids = new Set(dataset.value.map(({ id }) => id));
      if (!dataset.value.some(({ kind }) => kind === "application")) addIssue({ message: "needs an application" });
      for (const { id, dependsOn } of dataset.value) {
        const wrong = dependsOn.find((other) => other === id || !ids.has(other));
        if (wrong) addIssue({ message: `${id} depends on ${wrong === id ? "itself" : `${wrong}, which is not here`}` });
      }
    }),
  ),
});

const InventorySchema = strict({
  version: v.literal(2),
  pathSetSha256: Sha256Schema,
  categories: v.pipe(distinct(v.picklist(CATEGORIES)), v.nonEmpty("must hold at least one category")),
});

const ElementSchema = v.pipe(
  strict({
    screen: TextSchema,
    resourceId: v.optional(TextSchema),
    text: v.optional(TextSchema),
    contentDescription: v.optional(TextSchema),
    actions: v.pipe(v.array(v.picklist(POLICY_ACTIONS)), v.nonEmpty("must hold at least one action")),
  }),
  v.check(
    ({ resourceId, text, contentDescription }) => Boolean(resourceId ?? text ?? contentDescription),
    "needs one of resourceId, text or contentDescription",
  ),
);

const TransitionSchema = v.pipe(
  strict({
    fromActivity: QualifiedNameSchema,
    actionResourceId: v.optional(TextSchema),
    actionText: v.optional(TextSchema),
    toActivity: QualifiedNameSchema,
  }),
  v.check(
    ({ actionResourceId, actionText }) => Boolean(actionResourceId ?? actionText),
    "needs actionResourceId or actionText",
  ),
);

const ScreenSchema = strict({
  name: TextSchema,
  kind: v.picklist(["fragment", "destination", "component"]),
  file: v.optional(RelativePathSchema),
  title: v.optional(TextSchema),
  /** What a destination shows. */
  className: v.optional(TextSchema),
  /** The `screen` of its elements, where that is not the name of its own file. */
  layouts: v.optional(v.array(TextSchema)),
  leadsTo: v.optional(v.array(TextSchema)),
});

const SummarySchema = strict({
  features: distinct(TextSchema),
  activities: distinct(
    strict({ name: QualifiedNameSchema, entryPoints: v.array(QualifiedNameSchema), screens: v.array(TextSchema) }),
    ({ name }) => name,
  ),
  screens: v.optional(v.array(ScreenSchema)),
  elements: v.array(ElementSchema),
  strings: v.optional(v.array(strict({ name: TextSchema, text: TextSchema }))),
  transitions: v.array(TransitionSchema),
  logcat: v.array(strict({ tag: TextSchema, pattern: TextSchema, match: v.picklist(["literal", "regex"]) })),
});

export const ShardSchema = strict({
  ...EDITOR_KEYS,
  version: v.literal(2),
  moduleId: TextSchema,
  projectDir: RelativePathSchema,
  status: StatusSchema,
  inventory: InventorySchema,
  manifest: ManifestSchema,
  summary: SummarySchema,
  /** Fingerprints of what `context generate` wrote, by which it tells its own entries from other people's. */
  generated: v.optional(v.string()),
});

export const ContextSelectionSchema = strict({
  bundleVersion: v.literal(2),
  indexHash: Sha256Schema,
  modules: v.array(
    strict({
      id: TextSchema,
      sha256: Sha256Schema,
      projectDir: TextSchema,
      inventory: strict({ pathSetSha256: Sha256Schema, categories: v.array(v.picklist(CATEGORIES)) }),
    }),
  ),
});

export type ContextIndex = v.InferOutput<typeof IndexSchema>;
export type ModuleEntry = v.InferOutput<typeof ModuleEntrySchema>;
export type Shard = v.InferOutput<typeof ShardSchema>;
export type Summary = v.InferOutput<typeof SummarySchema>;
export type Screen = v.InferOutput<typeof ScreenSchema>;
export type EvidenceFile = v.InferOutput<typeof EvidenceFileSchema>;
export type InteractionPolicy = v.InferOutput<typeof InteractionPolicySchema>;
export type ContextSelection = v.InferOutput<typeof ContextSelectionSchema>;
