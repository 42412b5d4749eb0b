import { describe, expect, test } from "bun:test";
import { tempFolder } from "../../../test/support/cli.ts";
import { LAUNCHER, launcher, manifest } from "../../../test/support/gradle.ts";
import { Manifests } from "../gradle/manifest.ts";
import { readGradleProject } from "../gradle/project.ts";
import { ProjectFiles } from "../store/project-files.ts";
import { identityOf } from "./identity.ts";

const MAIN = "app/src/main/AndroidManifest.xml";

function identify(files, choice = {}) {
  using folder = tempFolder({ "settings.gradle": "include ':app'", [MAIN]: manifest(launcher(".Main")), ...files });
  const project = new ProjectFiles(folder.path);
  return identityOf(readGradleProject(project), new Manifests(project), choice);
}

const groovy = (android, before = "") => ({
  "app/build.gradle": `apply plugin: 'com.android.application'\n${before}\nandroid {\nnamespace 'com.ns'\n${android}\n}`,
});
const kotlin = (android, before = "") => ({
  "app/build.gradle.kts": `plugins { id("com.android.application") }\n${before}\nandroid {\nnamespace = "com.ns"\n${android}\n}`,
});
const PROPERTIES = { "gradle.properties": "# APP_ID=com.old\nAPP_ID = com.acme \n" };
const PLUGIN = {
  "settings.gradle": "pluginManagement { includeBuild('logic') }\ninclude ':app'",
  "logic/build.gradle.kts":
    'gradlePlugin { plugins { register("a") { id = "acme.app"; implementationClass = "acme.AppPlugin" } } }',
  "app/build.gradle.kts": 'plugins { id("acme.app") }\nandroid { namespace = "com.acme" }',
};
const pluginClass = (body) => ({
  ...PLUGIN,
  "logic/src/main/kotlin/AppPlugin.kt": `class AppPlugin : Plugin<Project> {
    override fun apply(target: Project) = with(target) {
      pluginManager.apply("com.android.application")
      extensions.configure<ApplicationExtension> { ${body} }
    }
  }`,
});

describe("states the package", () => {
  // biome-ignore format: one case a line
  const cases = [
    ["of the namespace, past decoys", groovy("defaultConfig { testApplicationId 'com.test'\n// applicationId 'com.old'\n/* applicationId 'a.b' */ }"), "com.ns"],
    ["of an old manifest", { "app/build.gradle": "apply plugin: 'android'", [MAIN]: manifest(launcher(".Main"), 'package="com.old"') }, "com.old"],
    ["with the debug suffix only", groovy("defaultConfig.applicationId = 'com.acme'\nbuildTypes { debug { applicationIdSuffix 'dev' }\nrelease { applicationIdSuffix System.getenv('X') } }"), "com.acme.dev"],
    ["with a build type named in a call", kotlin('buildTypes { val d = getByName("debug") { applicationIdSuffix = ".dev" } }'), "com.ns.dev"],
    ["with a build type held in a variable", kotlin('buildTypes {\nval d = getByName("debug")\nd.applicationIdSuffix = ".dev" }'), "com.ns.dev"],
    ["with a delegated build type", kotlin('buildTypes { val debug by getting { applicationIdSuffix = ".dev" } }'), "com.ns.dev"],
    ["with an indexed build type", kotlin('buildTypes["debug"].setApplicationIdSuffix(".dev")'), "com.ns.dev"],
    ["with flavours in the order of their dimensions", groovy("flavorDimensions 'a', 'b'\nproductFlavors { y { dimension 'b'; applicationIdSuffix '.y' }\n'x' { dimension 'a'; applicationIdSuffix '.x' } }\nbuildTypes.debug.applicationIdSuffix '.d'"), "com.ns.x.y.d"],
    ["of a flavour that replaces it", kotlin('defaultConfig { applicationId = "com.a" }\nproductFlavors { create("x") { applicationId = "com.x" } }'), "com.x"],
    ["that was assigned last", groovy("defaultConfig { applicationId 'com.a'\napplicationId 'com.b' }"), "com.b"],
    ["made from the namespace", kotlin('defaultConfig { applicationId = "$namespace.app" }'), "com.ns.app"],
    ["from a bare property", { ...PROPERTIES, ...groovy("defaultConfig { applicationId APP_ID }") }, "com.acme"],
    ["from property()", { ...PROPERTIES, ...kotlin('defaultConfig { applicationId = project.property("APP_ID").toString() }') }, "com.acme"],
    ["from findProperty()", { ...PROPERTIES, ...kotlin('defaultConfig { applicationId = findProperty("APP_ID") as String? ?: "com.no" }') }, "com.acme"],
    ["from a provider", { ...PROPERTIES, ...kotlin('defaultConfig { applicationId = providers.gradleProperty("APP_ID").get() + ".x" }') }, "com.acme.x"],
    ["from a delegated property", { ...PROPERTIES, ...kotlin("defaultConfig { applicationId = APP_ID }", "val APP_ID: String by project") }, "com.acme"],
    ["from the root's ext", { "build.gradle": "apply from: 'ids.gradle'", "ids.gradle": "ext {\n ids = [app: 'com.acme',\n other: 1] }", ...groovy('defaultConfig { applicationId "${rootProject.ext.ids.app}" }') }, "com.acme"],
    ["from a catalog", { "gradle/libs.versions.toml": '[versions]\napp-id = "com.acme"', ...kotlin("defaultConfig { applicationId = libs.versions.app.id.get() }") }, "com.acme"],
    ["from a buildSrc constant", { "buildSrc/src/main/kotlin/C.kt": 'object C {\nprivate const val B = "com"\nconst val ID = "$B.acme" }', ...kotlin("defaultConfig { applicationId = C.ID }") }, "com.acme"],
    ["with an applied script's suffix", { "x.gradle": "android.buildTypes.debug { applicationIdSuffix '.x' }", ...groovy("", 'apply from: "$rootDir/x.gradle"') }, "com.ns.x"],
    ["with a parent's suffix", { "build.gradle": "subprojects { plugins.withId('com.android.application') { android.buildTypes.debug.applicationIdSuffix = '.x' } }", ...groovy("") }, "com.ns.x"],
    ["with a plugin's suffix from an enum", { ...pluginClass("suffix(this, Type.DEBUG)"), "logic/src/main/kotlin/T.kt": 'enum class Type(val end: String? = null) { DEBUG(".dbg"), RELEASE }\nfun suffix(e: CommonExtension<*, *>, type: Type) { e.buildTypes.getByName("debug") { applicationIdSuffix = type.end } }' }, "com.acme.dbg"],
    ["past a task's property of the same name", kotlin("", 'tasks.register<Print>("p") { applicationId.set(x) }'), "com.ns"],
    ["of a Flutter app whose SDK is absent", { "settings.gradle": 'includeBuild("$flutterSdkPath/gradle")\ninclude ":app"', ...groovy("", "apply plugin: 'dev.flutter.flutter-gradle-plugin'") }, "com.ns"],
    ["past a slashy string", groovy("", "def m = 'a' =~ /[\"({]/"), "com.ns"],
  ];
  test.each(cases)("%s", (_, files, expected) => {
    expect(identify(files)).toMatchObject({ packageName: expected });
  });
});

describe("states no package", () => {
  // biome-ignore format: one case a line
  const cases = [
    ["from the environment", groovy("defaultConfig { applicationId System.getenv('ID') ?: 'com.acme' }"), "app/build.gradle:5", ["com.acme"]],
    ["from an untracked file", { "local.properties": "ID=com.a", ...kotlin('defaultConfig { applicationId = properties["ID"] as String }', "val properties = Properties()") }, "comes from code", []],
    ["from a property that is not set", groovy("defaultConfig { applicationId findProperty('ID') ?: 'com.a' }"), "comes from code", ["com.a"]],
    ["with an unread suffix", kotlin("buildTypes { debug { applicationIdSuffix = branch() } }"), "comes from code", []],
    ["with a conditional suffix", groovy("buildTypes { debug { if (ci)\n applicationIdSuffix '.ci' } }"), "depends on a condition", ["com.ns", "com.ns.ci"]],
    ["chosen by an if", kotlin('defaultConfig { applicationId = if (ci) "com.a" else "com.b" }'), "comes from code", ["com.a", "com.b"]],
    ["chosen by a when", kotlin('defaultConfig { when (x) { 1 -> applicationId = "com.a"\nelse -> { applicationId = "com.b" } } }'), "condition", ["com.a", "com.b", "com.ns"]],
    ["from a variable that may change", groovy("defaultConfig { applicationId id }", "def id = 'com.a'\nif (ci) { id += '.ci' }"), "comes from code", []],
    ["from an ext that may change", groovy("defaultConfig { applicationId appId }", "ext.appId = 'com.a'\nif (ci) appId = 'com.b'"), "comes from code", []],
    ["in a helper's conditional block", kotlin('onCi { buildTypes { debug { applicationIdSuffix = ".ci" } } }', "fun onCi(block: () -> Unit) { if (ci) block() }"), "condition", ["com.ns", "com.ns.ci"]],
    ["from a map that was changed", groovy("defaultConfig { applicationId ids.app }", "ext.ids = [app: 'com.a']\nids.app = 'com.b'"), "comes from code", []],
    ["beside a broken catalog", { "gradle/libs.versions.toml": "[plugins", "app/build.gradle": "plugins { alias libs.plugins.app }" }, "libs.versions.toml: is not valid TOML", []],
    ["after a return", groovy("defaultConfig { if (ci) return\napplicationId 'com.a' }"), "condition", ["com.a", "com.ns"]],
    ["of flavours that differ", groovy("productFlavors { free {}\npaid { applicationIdSuffix '.paid' } }"), "several debug ids", ["com.ns", "com.ns.paid"]],
    ["of flavours from a loop", pluginClass('productFlavors { listOf("a", "b").forEach { n -> create(n) { applicationIdSuffix = ".$n" } } }'), "several", ["com.acme.a", "com.acme.b"]],
    ["set for every build type", groovy("buildTypes.all { applicationIdSuffix '.x' }"), "set by code", ["com.ns"]],
    ["set for a variant", kotlin("", 'androidComponents { onVariants { v -> v.applicationId.set("com.x") } }'), "set by code", ["com.ns"]],
    ["copied from another build type", groovy("buildTypes { release { applicationIdSuffix '.r' }\ndebug { initWith release } }"), "copies", ["com.ns"]],
    ["beside a script that is missing", groovy("", "apply from: 'secret.gradle'"), "cannot be read", ["com.ns"]],
    ["beside a plugin whose build is missing", { "settings.gradle": "includeBuild 'logic'\ninclude ':app'", ...groovy("", "apply plugin: 'acme.ids'") }, "acme.ids", ["com.ns"]],
    ["beside build code that was never reached", { "buildSrc/src/main/kotlin/X.kt": 'val f = { b: BuildType -> b.applicationIdSuffix = ".x" }', ...groovy("") }, "X.kt:1", ["com.ns"]],
    ["of a script that is cut off", groovy("buildTypes { debug {"), "never closed", ["com.ns"]],
    ["of an app made by an unknown plugin", { "app/build.gradle": "plugins { id 'corp.app' }\nandroid.defaultConfig.applicationId 'com.a'" }, "cannot be read", ["com.a"]],
    ["where the plugin is not applied", { "app/build.gradle.kts": 'plugins { id("com.android.application") version "8" apply false }' }, "no module applies", []],
  ];
  test.each(cases)("%s", (_, files, reason, candidates) => {
    const identity = identify(files);
    expect(identity.packageName).toBeUndefined();
    expect(identity.undecided[0].reasons.join("\n")).toContain(reason);
    expect(identity.candidates.packageNames).toEqual(candidates);
  });
});

describe("the launcher", () => {
  const debug = "app/src/debug/AndroidManifest.xml";
  const library = {
    "settings.gradle": "include ':app', ':lib'",
    "lib/build.gradle": "android { namespace 'com.lib' }",
    "lib/src/main/AndroidManifest.xml": manifest(launcher(".Start")),
  };
  const split =
    '<activity android:name=".A"><intent-filter><action android:name="android.intent.action.MAIN"/></intent-filter><intent-filter><category android:name="android.intent.category.LAUNCHER"/></intent-filter></activity>';
  // biome-ignore format: one case a line
  const cases = [
    ["expands with the namespace, not the id", groovy("defaultConfig.applicationId 'com.id'"), "com.ns.Main"],
    ["may lack its dot", { [MAIN]: manifest(launcher("Main")) }, "com.ns.Main"],
    ["is the one enabled alias", { [MAIN]: manifest(launcher(".Red", 'android:enabled="false"', "activity-alias") + launcher(".Blue", "", "activity-alias")) }, "com.ns.Blue"],
    ["is not in a comment, nor split over two filters", { [MAIN]: manifest(`<!-- ${launcher(".Old")} -->${split}${launcher(".B")}`) }, "com.ns.B"],
    ["may be a library's", { ...library, ...groovy("", "dependencies { implementation project(':lib') }"), [MAIN]: manifest() }, "com.lib.Start"],
    ["is not that of a release-only library", { ...library, ...groovy("", "dependencies { releaseImplementation project(':lib') }") }, "com.ns.Main"],
    ["is not one that debug removes", { [debug]: manifest(`<activity android:name=".Main" tools:node="remove"/>${launcher(".Dev")}`) }, "com.ns.Dev"],
    ["is not one whose filter debug removes", { [debug]: manifest(`<activity android:name=".Main">${LAUNCHER.replace(">", ' tools:node="remove">')}</activity>${launcher(".Dev")}`) }, "com.ns.Dev"],
    ["is in a manifest that was moved", { ...groovy("sourceSets { main { manifest.srcFile 'M.xml' } }"), "app/M.xml": manifest(launcher(".Moved")) }, "com.ns.Moved"],
    ["may use another XML prefix", { [MAIN]: manifest(launcher(".Main")).replaceAll("android:", "a:").replace("xmlns:android", "xmlns:a") }, "com.ns.Main"],
    ["is open when debug adds one", { [debug]: manifest(launcher(".Dev")) }, undefined],
    ["is open when flavours differ", { ...groovy("productFlavors { a {}\nb {} }"), "app/src/b/AndroidManifest.xml": manifest(launcher(".B")) }, undefined],
    ["is open with a placeholder", { [MAIN]: manifest(launcher("${start}")) }, undefined],
    ["is open when a resource enables it", { [MAIN]: manifest(launcher(".Main", 'android:enabled="@bool/on"')) }, undefined],
    ["is open when a manifest is broken", { [debug]: "<manifest><application>" }, undefined],
  ];
  test.each(cases)("%s", (_, files, expected) => {
    expect(identify({ ...groovy(""), ...files }).launchActivity).toBe(expected);
  });
});

test("either flag picks one of two apps, and decides the other value", () => {
  const files = {
    ...groovy("buildTypes.debug.applicationIdSuffix '.debug'"),
    "settings.gradle": "include ':app', ':watch'",
    "watch/build.gradle": "apply plugin: 'com.android.application'\nandroid.namespace 'com.watch'",
    "watch/src/main/AndroidManifest.xml": manifest(launcher(".Face")),
  };
  expect(identify(files).candidates).toEqual({
    packageNames: ["com.ns.debug", "com.watch"],
    launchActivities: ["com.ns.Main", "com.watch.Face"],
  });
  expect(identify(files, { package: "com.watch" }).launchActivity).toBe("com.watch.Face");
  expect(identify(files, { activity: ".Main" })).toMatchObject({
    packageName: "com.ns.debug",
    launchActivity: "com.ns.Main",
  });
});
