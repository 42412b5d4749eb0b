import { PathSchema, TextSchema } from "../platform/fields.ts";
import { optional, projectFlag, required, toggle, toolFlags } from "./flags.ts";

export const registryFlags = {
  ...projectFlag,
  tools: toolFlags.tools,
};

export const previewFlag = {
  previewDir: optional(PathSchema, "The folder for preview bundles (default: .preview)"),
};

export const runFlags = {
  capability: required(TextSchema, "The capability's id, such as site.status"),
  input: required(PathSchema, "A JSON file with the input, or - for standard input"),
  ...previewFlag,
  allowExternalWrite: toggle("Run a capability that is marked external_write; only with the user's approval"),
  ...registryFlags,
};
