import { expect, test } from "bun:test";
import { open, type } from "../support/journeys.ts";
import { generationRig } from "./rig.ts";

const HANDWRITING = "secure/stylus_handwriting_enabled";

const writesOf = ({ device }) =>
  device.events("setting").flatMap(({ name, value }) => (name === HANDWRITING ? [value ?? "unset"] : []));

test.concurrent("an emulator's settings last from a session's start to its end", async () => {
  await using rig = await generationRig();
  await rig.start();
  await rig.add(open("Note"));
  await rig.add(type("note_field", "milk"));
  expect(writesOf(rig)).toEqual(["0"]);
  expect((await rig.finalize()).exitCode).toBe(0);
  expect(writesOf(rig).at(-1)).toBe("unset");
  expect(rig.device.events("tutorial")).toEqual([]);
});

test.concurrent("they are set again if they were undone between two commands, and archive puts back the user's", async () => {
  await using rig = await generationRig();
  rig.device.settings.set(HANDWRITING, "1");
  await rig.start();
  await rig.add(open("Note"));
  rig.device.settings.set(HANDWRITING, "1");
  await rig.add(type("note_field", "milk"));
  expect((await rig.do("archive")).verdict).toBe("archived");
  expect(writesOf(rig)).toEqual(["0", "0", "1"]);
});
