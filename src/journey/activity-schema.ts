import * as v from "valibot";
import { QualifiedNameSchema } from "../platform/fields.ts";

const [, { requirement }] = QualifiedNameSchema.pipe;

/** `.MainActivity` is refused: a Journey names no package that could complete it. */
export const FullActivitySchema = v.pipe(
  v.string(),
  v.regex(requirement, "must be a full class name such as com.example.app.MainActivity"),
);
