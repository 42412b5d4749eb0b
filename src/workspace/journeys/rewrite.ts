import * as v from "valibot";
import { jsonText } from "../../platform/files.ts";
import { writeUserFile } from "../../platform/user-file.ts";
import { withCommentsOf } from "../json-comments.ts";
import { parseJson, readText } from "../json-file.ts";

/** Writes a new version of a user's JSON file, which keeps its comments and its `$schema`. */
export function rewriteJson(path: string, document: object): void {
  const text = readText(path);
  const earlier = parseJson(text, path);
  const schema = v.is(v.object({ $schema: v.string() }), earlier) && { $schema: earlier.$schema };
  writeUserFile(path, withCommentsOf(text, jsonText({ ...schema, ...document })), { force: true });
}
