import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { tempFolder } from "../../../test/support/cli.ts";
import { ProjectFiles } from "../store/project-files.ts";
import { readGradleProject } from "./project.ts";

function read(files) {
  using folder = tempFolder(files);
  return readGradleProject(new ProjectFiles(folder.path));
}

const folders = (...names) => Object.fromEntries(names.map((name) => [`${name}/build.gradle`, ""]));
const places = ({ modules }) => modules.map(({ id, dir }) => `${id} ${dir}`);
const dependenciesOf = ({ modules }, id) =>
  modules.find((module) => module.id === id).dependencies.map((other) => other.id);

test("reads includes however they are written, and follows moved folders", () => {
  const project = read({
    "settings.gradle": `include ':a', "b",
        ':c:d'
      // include ':old'
      /* include ':older' */
      include(
        ":e",
      )
      ['f', 'g'].each { name -> include ":lib:$name" }
      repositories { google { content { includeGroup 'com.x' } } }
      includeBuild 'logic'
      project(':a').projectDir = file('moved/a')
      project(':b').projectDir = new File(settingsDir, 'moved/b')`,
    ...folders("moved/a", "moved/b", "c/d", "e", "lib/f", "lib/g", "logic"),
  });
  expect(places(project)).toEqual([":a moved/a", ":b moved/b", ":c:d c/d", ":e e", ":lib:f lib/f", ":lib:g lib/g"]);
  expect(project.notes).toEqual([]);
});

test("modules that code includes are found by their build scripts", () => {
  const project = read({
    "settings.gradle": 'rootDir.eachDir { include ":$it.name" }',
    "app/build.gradle": 'dependencies { implementation project(":cart") }',
    "features/cart/build.gradle": "",
    "logic/settings.gradle": "",
    "logic/plugin/build.gradle": "",
  });
  expect(places(project)).toEqual([":app app", ":features:cart features/cart"]);
  expect(project.modules[0].dependencies).toMatchObject([{ id: ":features:cart" }]);
});

test("says why the list of modules may be incomplete", () => {
  const { notes } = read({
    "settings.gradle.kts": `include(":a", ":gone", ":out")
      project(":out").projectDir = file("../out")
      file("libs").listFiles().forEach { include(it.name) }`,
    "a/build.gradle": "dependencies { implementation project(pick()) }",
  });
  expect(notes).toEqual([
    "settings.gradle.kts:3: modules are included by code, so every folder with a build script is taken for one",
    "a/build.gradle:1: a dependency cannot be matched to a module, so the list may be incomplete",
    ":gone has no folder in the project, so it is unsupported",
    ":out has no folder in the project, so it is unsupported",
  ]);
});

test("the root is a module when it is alone or an Android module, also under android/", () => {
  const app = "apply plugin: 'com.android.application'";
  expect(places(read({ "build.gradle": app }))).toEqual([": ."]);
  expect(places(read({ "build.gradle": app, "settings.gradle": "include 'a'", ...folders("a") }))).toEqual([
    ": .",
    ":a a",
  ]);
  expect(places(read({ "android/settings.gradle": "include ':app'", "android/app/build.gradle": app }))).toEqual([
    ":app android/app",
  ]);
  expect(() => read({ "README.md": "" })).toThrow("has no settings.gradle or build.gradle");
});

test("takes the dependencies that ship, in every spelling, and none of tests or tools", () => {
  const names = ["a", "b", "c", "core/data-set", "e", "f", "g", "h", "t"];
  const project = read({
    "settings.gradle.kts": `include(":app", ${names.map((name) => `":${name.replace("/", ":")}"`)})`,
    "buildSrc/src/main/kotlin/acme.feature.gradle.kts": 'dependencies { add("implementation", project(":h")) }',
    "app/build.gradle.kts": `plugins { id("acme.feature") }
      dependencies {
        implementation(project(":a"))
        api(project(path = ":b")) { exclude(project(":t")) }
        "playImplementation"(project(":c"))
        debugImplementation(projects.core.dataSet)
        latestImplementation(project(":e"))
        testImplementation(project(":t"))
        androidTestDemoImplementation(projects.t)
        lintChecks(project(":t"))
        // implementation(project(":t"))
      }
      kotlin { sourceSets {
        commonMain.dependencies { api(projects.f) }
        val androidMain by getting { dependencies { implementation(projects.g) } }
        val commonTest by getting { dependencies { implementation(projects.t) } }
      } }`,
    ...folders(...names),
    "a/build.gradle": "dependencies {\n compile project(path: ':b', configuration: 'default'),\n project(':c') }",
  });
  expect(dependenciesOf(project, ":app")).toEqual([":h", ":a", ":b", ":c", ":core:data-set", ":e", ":f", ":g"]);
  expect(dependenciesOf(project, ":a")).toEqual([":b", ":c"]);
  expect(project.notes).toEqual([]);
});

test("a catalog, not an alias's name, tells an application; and a script may be renamed", () => {
  const { modules } = read({
    "settings.gradle": "include 'a', 'b', ':feature:c'\nproject(':a').buildFileName = 'x.gradle.kts'",
    "gradle/libs.versions.toml": '[plugins]\nandroid = "com.android.application:8"\napplication = { id = "other" }',
    "a/x.gradle.kts": "plugins { alias(libs.plugins.android) }",
    "b/build.gradle": "plugins { alias libs.plugins.application }",
    ...folders("feature/c"),
  });
  expect(modules.map(({ kind }) => kind)).toEqual(["application", "library", "feature"]);
});

test.each([
  ["nesting", "{".repeat(50_000), "nest more than 100 deep"],
  ["a long chain of branches", "if (a) x() else ".repeat(2000), "too long to follow"],
  ["functions that call each other", `${"fun a() { a(); a() }\n".repeat(50)}a()`, "too long to follow"],
  ["loops in loops", `${"[1,2,3,4,5,6,7,8].each { ".repeat(12)}x()${" }".repeat(12)}`, "too long to follow"],
])("gives up on %s, and says so", (_, script, note) => {
  expect(read({ "build.gradle": script }).notes.join()).toContain(note);
});

test("a long line of escaped slashes is no string, and what follows it is read", () => {
  expect(places(read({ "settings.gradle": `x = ${"/ \\".repeat(200_000)}x\ninclude 'a'`, ...folders("a") }))).toEqual([
    ":a a",
  ]);
});

test("any jumble of a script's words is read to the end", () => {
  const words = `android defaultConfig applicationId productFlavors if else for in when val def fun class enum object by
    apply plugin from id plugins include project projects implementation ext subprojects create forEach it return x
    'a.b' "$x" = . , : ?: -> + < > @ ; \\ /`.split(/\s+/);
  const { phrase } = fc.letrec((tie) => ({
    phrase: fc.array(tie("part"), { maxLength: 8 }).map((parts) => parts.join(" ")),
    part: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(...words, "\n"),
      fc.tuple(fc.constantFrom("()", "{}", "[]"), tie("phrase")).map(([[open, close], inner]) => open + inner + close),
    ),
  }));
  using folder = tempFolder();
  fc.assert(
    fc.property(phrase, (script) => {
      for (const name of ["settings.gradle", "build.gradle.kts", "buildSrc/src/main/X.kt"]) folder.write(name, script);
      expect(readGradleProject(new ProjectFiles(folder.path)).modules).not.toBeEmpty();
    }),
    { seed: 1, numRuns: 300 },
  );
});
