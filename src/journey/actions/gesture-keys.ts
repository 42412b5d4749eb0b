import * as v from "valibot";
import { PositiveSchema } from "../../platform/fields.ts";
import { strict } from "../../platform/validate.ts";
import type { Questions } from "./definition.ts";

const DIRECTIONS = ["up", "down", "left", "right"] as const;

export const DirectionSchema = v.picklist(DIRECTIONS);

const ShareSchema = v.pipe(v.number(), v.minValue(0, "must be from 0 to 1"), v.maxValue(1, "must be from 0 to 1"));

export const PointSchema = strict({ x: ShareSchema, y: ShareSchema });

const GestureMsSchema = v.pipe(PositiveSchema, v.maxValue(120_000, "must be at most 120000"));

export function gestureMs(fallback: number): v.OptionalSchema<typeof GestureMsSchema, number> {
  return v.optional(GestureMsSchema, fallback);
}

export const STROKE_ENTRIES = {
  distancePercent: v.optional(v.pipe(ShareSchema, v.gtValue(0, "must be above 0")), 0.6),
  durationMs: gestureMs(300),
};

export const FALLBACK_ENTRIES = {
  fallback: v.optional(
    strict({
      type: v.literal("annotatedLabel"),
      label: v.pipe(v.string(), v.regex(/^#\d+$/, "must be a label such as #7")),
    }),
  ),
};

export function askDirection(questions: Questions): Promise<(typeof DIRECTIONS)[number]> {
  return questions.select("Which way does the finger move?", DIRECTIONS);
}
