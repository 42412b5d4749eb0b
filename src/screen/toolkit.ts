import { memo } from "./memo.ts";
import type { UiNode } from "./tree.ts";

export type Toolkit = "views" | "compose" | "web";

/** What made a node's children. Compose and a WebView describe their own content, with class names that they borrow. */
export const toolkitIn = memo(({ className = "", parent }: UiNode): Toolkit => {
  if (className.endsWith(".WebView")) return "web";
  if (className.endsWith(".ComposeView")) return "compose";
  return !parent || className.endsWith(".ViewFactoryHolder") ? "views" : toolkitIn(parent);
});
