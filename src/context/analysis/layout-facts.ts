import type { PolicyAction, Summary } from "../store/schema.ts";
import type { XmlElement } from "../xml.ts";

const ACTIONS_BY_WIDGET: [RegExp, PolicyAction[]][] = [
  [/(EditText|AutoCompleteTextView|TextField)$/, ["click", "inputText"]],
  [/(Button|Check[Bb]ox|Switch(Compat|Material)?|Chip|Spinner|Tab|MenuItem)$/, ["click"]],
  [/(RecyclerView|ListView|GridView|ScrollView|Pager2?|Lazy(Column|Row|\w+Grid))$/, ["swipe", "scrollTo"]],
];

/** What a View class or a composable takes, by its name. Anything can be waited for. */
export function actionsOf(widget: string): PolicyAction[] {
  return ACTIONS_BY_WIDGET.find(([pattern]) => pattern.test(widget))?.[1] ?? ["wait"];
}

/** The Views of a layout that have an id. */
export function layoutElements(screen: string, { name, attributes, children }: XmlElement): Summary["elements"] {
  const inner = children.flatMap((child) => layoutElements(screen, child));
  const resourceId = /^@\+?(?:android:)?id\/(\w+)$/.exec(attributes["android:id"] ?? "")?.[1];
  if (!resourceId) return inner;
  const text = literal(attributes["android:text"]);
  const contentDescription = literal(attributes["android:contentDescription"]);
  const clickable = attributes["android:clickable"] === "true" || attributes["android:onClick"] !== undefined;
  const actions = actionsOf(clickable && actionsOf(name).includes("wait") ? "Button" : name);
  return [
    { screen, resourceId, ...(text && { text }), ...(contentDescription && { contentDescription }), actions },
    ...inner,
  ];
}

/** Only plain text is kept. What `@string/…` or an escape shows depends on the language and the compiler. */
function literal(value: string | undefined): string | undefined {
  return value && !/^[@?]|\\|&#/.test(value) ? value : undefined;
}
