import type * as v from "valibot";
import type { DeviceConnection } from "../connection.ts";

/** One kind of change that TapHound makes to a device. `Note` is what it takes to undo one. */
export interface Change<Note extends object = object> {
  /** Goes after "TapHound could not". */
  undoing: string;
  /** The note's keys stand at the top level of the journal's file, so no other kind may use them. */
  schema: v.GenericSchema<Note> & { entries: object };
  /** The note is written before the change is made, so this must also work if the change was never made. */
  undo(connection: DeviceConnection, note: Note): Promise<void>;
}
