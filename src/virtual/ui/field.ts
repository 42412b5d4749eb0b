export interface FieldOptions {
  hint?: string;
  value?: string;
  password?: boolean;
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

  drawn(): string {
    return this.options.password ? "•".repeat(this.value.length) : this.value;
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

  typeBurst(keys: string): void {
    [...keys].forEach((key, at) => {
      const overtakes = this.options.garblesBursts && key === "." && at > 0;
      if (overtakes) this.cursor--;
      this.insert(key);
      if (overtakes) this.cursor++;
    });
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
    this.value = this.options.format?.(value) ?? value;
    this.moveTo(this.length - after.length);
  }
}
