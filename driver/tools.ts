import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export const DRIVER = import.meta.dirname;

/** The path of a file that pom.xml fetches. */
export function tool(name: string): string {
  return join(DRIVER, ".tools", name);
}

export function classPath(...entries: string[]): string {
  return entries.join(delimiter);
}

export function javaFiles(folder: string): string[] {
  return [...new Bun.Glob("**/*.java").scanSync({ cwd: join(DRIVER, folder), absolute: true })].sort();
}

/** Gives its output. */
export function runOrThrow(program: string, ...args: string[]): string {
  const { status, error, stdout, stderr } = spawnSync(program, args, { cwd: DRIVER, encoding: "utf8" });
  if (error) throw new Error(`Cannot run ${program}. The driver needs Java 17 or later, and Maven.`, { cause: error });
  if (status !== 0) throw new Error(`${program} failed:\n${stdout}${stderr}`);
  return stdout;
}

const GOALS = { build: "copy", check: "copy", frameworks: "copy", robolectric: "copy-dependencies" };

/** Fetches one of pom.xml's sets of tools, unless that has been done since the file last changed. */
export function fetchTools(set: keyof typeof GOALS): void {
  const pom = readFileSync(join(DRIVER, "pom.xml"), "utf8");
  const fetched = tool(`${set}.fetched`);
  if (existsSync(fetched) && readFileSync(fetched, "utf8") === pom) return;
  runOrThrow("mvn", "--batch-mode", "--quiet", "--strict-checksums", `dependency:${GOALS[set]}@${set}`);
  writeFileSync(fetched, pom);
}

/** The compiler is fetched too, so that its output does not depend on the JDK. */
export function compile(files: string[], against: string[], into: string): void {
  const options = ["-8", "-encoding", "UTF-8", "-g:lines,source", "-proc:none", "-warn:-deprecation", "-failOnWarning"];
  java("-jar", tool("ecj.jar"), ...options, "-cp", classPath(...against), "-d", into, ...files);
}

/** These programs run for a second or two, which is too short for the optimizing compiler to pay. */
export const QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

export function java(...args: string[]): string {
  return runOrThrow("java", ...QUICK_JVM, ...args);
}
