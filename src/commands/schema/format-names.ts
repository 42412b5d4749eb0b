/** Apart from the schemas, which take too long to load for every command's start. */
export const FORMAT_NAMES = [
  "config",
  "journey",
  "flow",
  "source",
  "external-flow",
  "context",
  "context-shard",
  "tool",
] as const;

export type FormatName = (typeof FORMAT_NAMES)[number];
