import type { UiNode } from "./tree.ts";

/** The text fields that a locator's element may stand for: itself, the field that it labels from inside, or those in its box. */
export function fieldsNamedBy(node: UiNode): UiNode[] {
  const inside = (at: UiNode): UiNode[] => [...(at.editable ? [at] : []), ...at.children.flatMap(inside)];
  const around = (at: UiNode | undefined): UiNode[] => (at ? [...(at.editable ? [at] : []), ...around(at.parent)] : []);
  return [...around(node.parent), ...inside(node)];
}
