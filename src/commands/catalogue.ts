import type { Command } from "../platform/command.ts";
import * as list from "./list.ts";

export const catalogue: readonly Command[] = Object.values(list);
