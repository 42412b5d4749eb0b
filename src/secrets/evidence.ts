import { unlessFailure } from "../platform/failure.ts";
import { maskPicture, type Picture } from "./picture.ts";
import type { Secrets } from "./secrets.ts";

/** The text of a saved layout, masked. Masking it as plain text could break its JSON, or hit a key. */
export function maskLayout(json: string, secrets: Secrets): string {
  return secrets.isEmpty ? json : `${JSON.stringify(secrets.maskData(JSON.parse(json)))}\n`;
}

/**
 * A picture that was taken before some of the secrets were known, with those painted out too. One that cannot be painted
 * becomes an empty file, since the step that took it is past failing.
 */
export function maskAgain(picture: Picture, secrets: Secrets): Picture {
  const masked = unlessFailure(() => maskPicture(picture, secrets));
  return masked ?? { png: new Uint8Array(), words: { ...picture.words, areas: [] } };
}
