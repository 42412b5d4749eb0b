import { basename, dirname, posix } from "node:path";
import { quote as shellWord } from "shlex";
import { listFiles } from "../platform/files.ts";
import { listed } from "../platform/text.ts";
import { ProjectFiles } from "./store/project-files.ts";

/** The React Native or Flutter part of an app. The Context has it as one module, with this id. */
export interface Toolkit {
  id: "react-native" | "flutter";
  name: string;
  packageFile: string;
}

const TOOLKITS: (Toolkit & { sign: RegExp })[] = [
  { id: "flutter", name: "Flutter", packageFile: "pubspec.yaml", sign: /\bsdk:\s*["']?flutter\b/ },
  { id: "react-native", name: "React Native", packageFile: "package.json", sign: /"(react-native|expo)"\s*:/ },
];

const SEARCH_DEPTH = 4;

export function toolkitOf(files: ProjectFiles, folder = "."): Toolkit | undefined {
  return TOOLKITS.find(({ packageFile, sign }) => sign.test(files.text(posix.join(folder, packageFile)) ?? ""));
}

/** From `android/`, the app's real screens are out of reach. */
export function notesOnToolkit({ root }: ProjectFiles): string[] {
  const toolkit = basename(root) === "android" ? toolkitOf(new ProjectFiles(dirname(root))) : undefined;
  return toolkit
    ? [`the ${toolkit.name} screens were not read: use the folder above, ${dirname(root)}, as the project`]
    : [];
}

/** What to do in a folder that has no Gradle build of its own. */
export function whereTheAppIs(files: ProjectFiles): { hint?: string; details?: { projects: string[] } } {
  const found = listFiles(files.root, (entry, path) =>
    entry.isDirectory()
      ? !/^(\.|node_modules$|build$)/.test(entry.name) && path.split("/").length <= SEARCH_DEPTH
      : /^(settings\.gradle(\.kts)?|package\.json|pubspec\.yaml)$/.test(entry.name),
  );
  const builds = found.filter((path) => path.includes("settings.gradle")).map(posix.dirname);
  const outermost = builds.filter((folder) => !builds.includes(posix.dirname(folder)));
  const projects = outermost
    .map((folder) =>
      posix.basename(folder) === "android" && toolkitOf(files, posix.dirname(folder)) ? posix.dirname(folder) : folder,
    )
    .sort((a, b) => a.split("/").length - b.split("/").length);
  const [first] = projects;
  const toolkit = toolkitOf(files);
  if (first) {
    const others = projects.length > 1 ? ` Other Android builds are in ${listed(projects.slice(1))}.` : "";
    const kind = toolkitOf(files, first)?.name ?? "Gradle";
    return {
      hint: `There is a ${kind} project in ${first}: pass \`--project ${shellWord(first)}\`.${others}`,
      details: { projects },
    };
  }
  const expo = found.map(posix.dirname).find((folder) => /"expo"\s*:/.test(files.text(`${folder}/package.json`) ?? ""));
  if (expo) {
    const place = expo === "." ? "here" : `in ${expo}`;
    return {
      hint: `The Expo app ${place} has no android/ folder yet. Run \`npx expo prebuild --platform android\` ${place}, then this command.`,
    };
  }
  if (!toolkit) return {};
  const remedy = toolkit.id === "flutter" ? "Run `flutter create --platforms android .`, or pass" : "Pass";
  return {
    hint: `This ${toolkit.name} package has no android/ folder. ${remedy} \`--project\` with the folder of the app that uses it.`,
  };
}
