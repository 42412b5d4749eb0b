import { table } from "../harness/render.ts";
import type { Diagnosis } from "./doctor.ts";

export function renderDiagnosis({ data, checks: own = [], transcriptPath }: Diagnosis): string {
  const sections = data?.statuses.map(({ name, ok, checks }, index) => {
    const rows = checks.flatMap((check) => [
      [check.warning ? "warning" : check.ok ? "ok" : "FAILED", check.name, check.detail],
      ...((!check.ok || check.warning) && check.fix ? [["", "", `Fix: ${check.fix}`]] : []),
    ]);
    const skipped = index === 0 ? own.filter((check) => check.status === "notRun") : [];
    rows.push(...skipped.map((check) => ["not run", check.name, check.message ?? ""]));
    return [`${name}: ${ok ? "ready" : "not ready"}`, ...table(rows)].join("\n");
  });
  return [...(sections ?? []), ...(transcriptPath ? [`Transcript: ${transcriptPath}`] : [])].join("\n\n");
}
