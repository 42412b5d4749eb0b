// A run in words, for the person who has to find out what went wrong.
import { SHOP } from "../support/virtual.ts";

function describePlan({ name, journey, features, backend, profile, phone, api, bug, pauses, faults }) {
  const named = faults.map(
    ({ name, touch, delayMs }) => `${name}${touch ? `:${touch}` : ""}${delayMs ? `+${delayMs}ms` : ""}`,
  );
  const app = `bug ${bug ?? "none"}, faults ${[...named, ...(pauses ? ["pauses"] : [])].join(" ") || "none"}`;
  return `${name}: ${journey.name}, ${backend}, ${profile}${phone ? ", a phone" : ""}, API ${api}, ${app}; with ${features.join(", ") || "no more features"}`;
}

export function describeResult({ plan, run, findings }) {
  const { exitCode, failure, startedAt, endedAt, worstDelayMs } = run;
  const step = failure?.stepIndex === undefined ? "" : ` at step ${failure.stepIndex + 1}`;
  return [
    describePlan(plan),
    ...findings.map(({ kind, why }) => `  ${kind.toUpperCase()}: ${why}`),
    `  exit ${exitCode}${failure ? ` ${failure.code}${step}: ${failure.message}` : ""}`,
    `  took ${endedAt - startedAt} ms; timers ran up to ${worstDelayMs} ms late`,
  ].join("\n");
}

/** The Journey's steps as reported, then the device's own story, with equal reads folded. */
export function describeTrace({ run }) {
  const lines = [];
  for (const event of run.trace) {
    if (
      ["service", "command"].includes(event.kind) ||
      (event.kind === "driver" && /^(watch|mark|hello|read)$/.test(event.op)) ||
      (event.kind === "helper" && !/started|ended/.test(event.command))
    )
      continue;
    const text = describeEvent(event);
    if (lines.at(-1)?.text === text) Object.assign(lines.at(-1), { times: lines.at(-1).times + 1, until: event.at });
    else lines.push({ text, at: event.at, times: 1 });
  }
  const time = (at) => String(at - run.startedAt).padStart(6);
  return [
    ...(run.report?.steps ?? []).map(({ index, description, status, durationMs, notes = [] }) =>
      `  step ${index + 1} ${status} in ${Math.round(durationMs)} ms: ${description} ${notes.join(" ")}`.trimEnd(),
    ),
    ...(run.failure?.details?.seen ?? []).map((seen) => `  saw ${seen}`),
    ...lines.map(
      ({ text, at, times, until }) =>
        `  ${time(at)} ${text}${times > 1 ? ` × ${times}, to ${time(until).trim()}` : ""}`,
    ),
  ].join("\n");
}

export function describeEvent({ kind, at: _at, labels, ...rest }) {
  const fields = Object.entries(rest).filter(([, value]) => value !== undefined);
  const shown = labels
    ? ` [${labels
        .filter((label) => !label.includes(":id/"))
        .join("|")
        .slice(0, 160)}]`
    : "";
  return `${kind} ${fields.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(" ")}${shown}`.replaceAll(
    SHOP,
    "",
  );
}
