import { expect, test } from "bun:test";
import { join } from "node:path";
import { taphoundJson, tempFolder } from "../support/cli.ts";

const steps = [{ action: "back", activity: { after: ".Home" } }];

test.concurrent.each([
  [".", "verify --journey search", /Did you mean .*journeys.search\.json\?/],
  [".", "journey lint .taphound/journeys/serch.json", /Did you mean .*journeys.search\.json\?/],
  [".", "verify --journey other.json", /Check the path/],
  ["app", "verify --journey a.json", /app.a\.json does not exist.*starts at --project, or else at the working folder/],
  [".", "journey lint", /com\.example\.app\.MainActivity.*taphound schema journey/],
])("in %s, `%s` names the next move", async (place, line, words) => {
  using folder = tempFolder({
    ".taphound/config.json": { version: 1, run: { packageName: "com.example.app" } },
    ".taphound/journeys/search.json": { version: 1, name: "search", steps },
    "app/build.gradle": "",
  });
  const { failure } = await taphoundJson(line.split(" "), { cwd: join(folder.path, place) });
  expect(`${failure.message} ${failure.hint}`).toMatch(words);
});
