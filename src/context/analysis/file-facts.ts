import { posix } from "node:path";
import { categoryOf } from "../check/inventory.ts";
import { parseXml } from "../xml.ts";
import { codeFacts } from "./code/code-facts.ts";
import { type FileFacts, noFacts } from "./facts.ts";
import { logLines } from "./log-facts.ts";
import { layoutFacts, navigationFacts, valuesFacts } from "./resource-facts.ts";
import { translationFacts } from "./translations.ts";

/** What a source, a resource or a translation file says. Any other file says nothing. */
export function fileFacts(path: string, text: string): FileFacts {
  const category = categoryOf(path);
  if (category === undefined || category === "manifests") return noFacts();
  if (category === "translations") return translationFacts(path, text);
  if (category === "scripts") return codeFacts(text, path.endsWith(".dart") ? "dart" : "script");
  if (category === "sources") {
    const facts = codeFacts(text, path.endsWith(".kt") ? "kotlin" : "java");
    const layouts = facts.screens.some(({ kind }) => kind === "fragment") ? layoutsIn(text) : [];
    for (const screen of facts.screens) if (screen.kind === "fragment" && layouts.length > 0) screen.layouts = layouts;
    return { ...facts, logcat: logLines(text) };
  }
  const root = parseXml(text);
  if (typeof root === "string") return { ...noFacts(), problem: root };
  if (category === "navigation") return navigationFacts(root);
  return root.name === "resources" ? valuesFacts(root) : layoutFacts(root);
}

/** What a file's elements have as their `screen`. React Native and Flutter repeat names such as `index`, so there it is the path. */
export function screenOf(path: string): string {
  const { dir, name } = posix.parse(path);
  return categoryOf(path) === "scripts" ? posix.join(dir, name) : name;
}

/** The layouts, menus and preference screens that a Fragment's source names. */
function layoutsIn(text: string): string[] {
  return namedLayouts(text, /\bR\.(?:layout|menu|xml)\.(\w+)/g, /\b([A-Z]\w*)Binding(?:\.|::)(?:inflate|bind)/g);
}

/** The layouts that an Activity's source names as its content. */
export function contentLayouts(text: string): string[] {
  const named = /(?:setContentView\([\w\s,]{0,40}|Activity\()R\.layout\.(\w+)/g;
  return namedLayouts(text, named, /\b(Activity\w*)Binding(?:\.|::)inflate/g);
}

function namedLayouts(text: string, resource: RegExp, binding: RegExp): string[] {
  const named = [...text.matchAll(resource)].map(([, name]) => name);
  const bound = [...text.matchAll(binding)].map(([, name]) => name?.replace(/\B[A-Z]/g, "_$&").toLowerCase());
  return [...new Set([...named, ...bound])].flatMap((name) => name ?? []);
}
