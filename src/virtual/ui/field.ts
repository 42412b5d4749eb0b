export interface FieldOptions {
  hint?: string;
  value?: string;
  password?: boolean;
  /** What a password shows for each character, if not a bullet. */
  mask?: string;
  /** Without it, an EditText: the only one that reports its hint as its text. `web` is an editable element of a page. */
  toolkit?: "compose" | "flutter" | "web";
  /** Compose's VisualTransformation. Accessibility gets this text, but the cursor's place in the value. */
  transform?: (value: string) => string;
  declinesSetText?: boolean;
  onChange?: (value: string) => void;
  /** Rewrites the text after each change, as a TextWatcher or an InputFilter does. */
  format?: (value: string) => string;
  /** A point that is typed hard on the heels of another key overtakes it. */
  garblesBursts?: boolean;
  /** Puts the text back after any change that shortens it. */
  ignoresDeletion?: boolean;
  /** Without it, Enter adds a line. */
  onEnter?: () => void;
}

/** An editable text with a cursor, which counts code points. */
export class Field {
  value: string;
  cursor: number;
  allSelected = false;
  /** Set while a password shows the character that was typed last. */
  hideLastKey: (() => void) | undefined;

  constructor(
    readonly id: string,
    readonly options: FieldOptions,
  ) {
    this.value = options.value ?? "";
    this.cursor = this.length;
  }

  get hint(): string {
    return this.options.hint ?? "";
  }

  get length(): number {
    return [...this.value].length;
  }

  get showsHint(): boolean {
    return !this.value && this.hint !== "" && !this.options.toolkit;
  }

  /** The cursor in UTF-16 units, as accessibility has it. Compose gives none for an empty field. */
  get reportedCursor(): number | undefined {
    if (this.options.toolkit === "compose" && !this.value) return undefined;
    return [...this.value].slice(0, this.cursor).join("").length;
  }

  drawn(): string {
    const { password, mask = "•", toolkit, transform } = this.options;
    if (!password) return transform?.(this.value) ?? this.value;
    const last = this.hideLastKey && !toolkit ? (this.reportedCursor ?? 0) - 1 : -1;
    return this.value.replace(/./gs, (unit, at) => (at === last ? unit : mask));
  }

  moveTo(cursor: number): void {
    this.cursor = Math.max(0, Math.min(this.length, cursor));
    this.allSelected = false;
  }

  replace(text: string): void {
    this.splice(0, this.length, text);
  }

  insert(text: string): void {
    this.splice(this.cursor, this.cursor, text);
  }

  /** `inBurst` says that the key comes hard on the heels of another. */
  type(key: string, inBurst: boolean): void {
    const overtakes = this.options.garblesBursts && key === "." && inBurst;
    if (overtakes) this.cursor--;
    this.insert(key);
    if (overtakes) this.cursor++;
  }

  delete(direction: "back" | "forward"): void {
    const start = direction === "back" ? this.cursor - 1 : this.cursor;
    if (start >= 0 || this.allSelected) this.splice(start, start + 1, "");
  }

  private splice(start: number, end: number, text: string): void {
    const characters = this.allSelected ? [] : [...this.value];
    const after = characters.slice(end);
    const value = characters.slice(0, start).join("") + text + after.join("");
    if (this.options.ignoresDeletion && value.length < this.value.length) return;
    const old = this.value;
    this.hideLastKey?.();
    this.value = this.options.format?.(value) ?? value;
    // A page drops a space at the end of its text, so the browser makes that one a no-break space.
    if (this.options.toolkit === "web") this.value = this.value.replaceAll("\u00a0", " ").replace(/ $/, "\u00a0");
    this.moveTo(this.length - after.length);
    if (this.value !== old) this.options.onChange?.(this.value);
  }
}
