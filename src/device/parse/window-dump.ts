/** Attribute values have `>` escaped, so a tag ends at the first one. */
const TAG = /<display id="(\d+)"|<window ([^>]*?)(\/?)>|<\/window>|<hierarchy[^>]*>(.*?)<\/hierarchy>/gs;

export interface DumpedWindow {
  focused: boolean;
  isApp: boolean;
  /** Its root `<node>`, as XML. */
  root: string;
}

/** Reads `uiautomator dump --windows`: the windows of the main display, topmost first. */
export function parseWindowDump(xml: string): DumpedWindow[] {
  const windows: DumpedWindow[] = [];
  const open: string[] = [];
  let isMain = false;
  for (const [tag, display, attributes, isEmpty, root] of xml.matchAll(TAG)) {
    if (display !== undefined) isMain = display === "0";
    else if (attributes !== undefined) open.push(...(isEmpty ? [] : [attributes]));
    else if (tag === "</window>") open.pop();
    // A popup is listed by itself, and again inside its parent.
    else if (root && isMain && open.length === 1) {
      const has = (attribute: string): boolean => !!open[0]?.includes(` ${attribute}`);
      windows.push({ focused: has('focused="true"'), isApp: has('type="TYPE_APPLICATION"'), root });
    }
  }
  return windows;
}
