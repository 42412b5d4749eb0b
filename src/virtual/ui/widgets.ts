import type { Field } from "./field.ts";
import type { Scroller } from "./scroller.ts";
import type { View } from "./view.ts";

type More = Partial<View>;
type Children = NonNullable<View["children"]>;

export function label(id: string | undefined, text: string, more?: More): View {
  return { className: "android.widget.TextView", id, text, ...more };
}

/** A label that exists only once there is something to say. */
export function status(id: string, text: string): View | false {
  return text !== "" && label(id, text);
}

export function button(id: string | undefined, text: string, onClick: () => void, more?: More): View {
  return { className: "android.widget.Button", id, text, onClick, ...more };
}

export function editText(field: Field): View {
  return { className: "android.widget.EditText", id: field.id, field };
}

export function column(children: Children, more?: More): View {
  return { className: "android.widget.LinearLayout", children, ...more };
}

export function row(children: Children, more?: More): View {
  return column(children, { row: true, ...more });
}

export function list(id: string, scroller: Scroller, children: Children): View {
  return {
    className: "androidx.recyclerview.widget.RecyclerView",
    id,
    scroller,
    children,
    height: "fill",
    recycles: true,
  };
}

export function listRow(id: string | undefined, title: View, onClick: () => void): View {
  return column([{ ...title, height: 200 }], { id, onClick });
}

export function compose(children: Children): View {
  const content: View = { className: "android.view.View", children, height: "fill" };
  return { className: "androidx.compose.ui.platform.ComposeView", children: [content], height: "fill", bareIds: true };
}

/** Compose makes a plain View clickable, with the label and a non-clickable Button inside it. */
export function composeButton(id: string, text: string, onClick: () => void): View {
  const role: View = { className: "android.widget.Button", float: { top: 0 } };
  return { className: "android.view.View", id, onClick, children: [label(undefined, text), role] };
}
