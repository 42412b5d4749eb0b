import { memo } from "./memo.ts";
import type { UiNode } from "./tree.ts";

export type Toolkit = "views" | "compose" | "web";

/** What made a node's children. Compose and a WebView describe their own content, with class names that they borrow. */
export const toolkitIn = memo((node: UiNode): Toolkit => {
  const { className = "", parent } = node;
  if (className.endsWith(".WebView")) return "web";
  if (className.endsWith(".ComposeView") || isComposeDialog(node)) return "compose";
  return !parent || className.endsWith(".ViewFactoryHolder") ? "views" : toolkitIn(parent);
});

/** The content of a Compose dialog is no ComposeView, but a plain ViewGroup that holds Compose's root. */
function isComposeDialog({ className, parent, children }: UiNode): boolean {
  const [root] = children;
  if (className !== "android.view.ViewGroup" || parent?.resourceId !== "android:id/content") return false;
  return children.length === 1 && root?.className === "android.view.View" && root.children.length > 0;
}
