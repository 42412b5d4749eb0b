import type { Buffer } from "node:buffer";
import { SHOP } from "../apps/shop.ts";
import type { Device } from "../device.ts";
import { HELPER } from "../helper/helper.ts";
import type { App } from "./activity.ts";
import { type Manifest, marksOf, readManifest, simulatedApk } from "./apk.ts";
import { dataFolderOf } from "./files.ts";

export interface Package extends Manifest {
  uid: number;
  apkPath: string;
  splitPaths: string[];
  installedAt: number;
  updatedAt: number;
  granted: Set<string>;
  /** What survives a restart, but not `pm clear`. */
  data: Map<string, string[]>;
  /** Absent for an APK whose code the device does not simulate. */
  app: App | undefined;
}

export class Packages {
  readonly installed = new Map<string, Package>();
  /** The files of each install session, by its id. */
  readonly sessions = new Map<string, { flags: string[]; apks: Buffer[] }>();
  private nextUid = 10_120;

  constructor(
    private readonly device: Device,
    private readonly apps: App[],
  ) {}

  /** False for a package that only the work profile, user 10, has. */
  isForOwner(packageName: string): boolean {
    return packageName !== SHOP.packageName || !this.device.faults.has("other-user-only");
  }

  /** Puts a build on the device as if it had been there for an hour. */
  preinstall(packageName: string, versionCode = 1): void {
    const apk = simulatedApk(packageName, versionCode);
    this.add(readManifest(apk) as Manifest, apk, this.device.now() - 3_600_000);
  }

  /** Returns the package manager's reason when it refuses. */
  install(apks: readonly Buffer[], flags: readonly string[]): string | undefined {
    const apk = apks.find((each) => !marksOf(each).split);
    if (!apk) return "INSTALL_FAILED_INVALID_APK: Full install must include a base package";
    const manifest = readManifest(apk);
    if (!manifest) return "INSTALL_PARSE_FAILED_NOT_APK: Failed to parse base.apk";
    const { packageName, versionCode } = manifest;
    if (packageName === HELPER && this.device.faults.has("helper-install-refused")) {
      return "INSTALL_FAILED_USER_RESTRICTED: Install canceled by user";
    }
    if (marksOf(apk).testOnly && !flags.includes("-t")) return "INSTALL_FAILED_TEST_ONLY: installPackageLI";
    const old = this.device.files.read(this.installed.get(packageName)?.apkPath ?? "");
    if (old && marksOf(old).key !== marksOf(apk).key) {
      return `INSTALL_FAILED_UPDATE_INCOMPATIBLE: Package ${packageName} signatures do not match previously installed version; ignoring!`;
    }
    const present = this.installed.get(packageName)?.versionCode ?? 0;
    if (present > versionCode && !flags.includes("-d")) {
      return `INSTALL_FAILED_VERSION_DOWNGRADE: Downgrade detected: Update version code ${versionCode} is older than current ${present}`;
    }
    this.device.activities.kill(packageName);
    this.add(
      manifest,
      apk,
      this.device.now(),
      apks.filter((each) => each !== apk),
    );
    this.device.record({ kind: "install", packageName });
    return undefined;
  }

  uninstall(packageName: string): boolean {
    const installed = this.installed.get(packageName);
    if (!installed) return false;
    this.device.activities.kill(packageName);
    this.device.files.remove(installed.apkPath);
    this.device.record({ kind: "uninstall", packageName });
    return this.installed.delete(packageName);
  }

  clear(installed: Package): void {
    this.device.activities.forceStop(installed.packageName);
    this.device.launching.cleared(installed.packageName);
    this.device.files.empty(dataFolderOf(installed.packageName));
    this.device.files.empty(`/sdcard/Android/data/${installed.packageName}`);
    this.device.configuration.locales.delete(installed.packageName);
    installed.data.clear();
    installed.granted.clear();
    this.device.record({ kind: "clear", packageName: installed.packageName });
  }

  setPermission({ packageName, granted: held }: Package, permission: string, granted: boolean): void {
    this.device.record({ kind: "permission", packageName, permission, granted });
    if (granted) held.add(permission);
    // Android ends an app that loses a permission.
    else if (held.delete(permission)) this.device.activities.kill(packageName);
  }

  private add(manifest: Manifest, apk: Buffer, time: number, splits: readonly Buffer[] = []): void {
    const { packageName } = manifest;
    const apkPath = `/data/app/${this.device.api >= 30 ? "~~kR3vQx9w==/" : ""}${packageName}-Zt7mLp2a==/base.apk`;
    const app = this.apps.find((each) => each.packageName === packageName);
    const kept = this.installed.get(packageName) ?? {
      uid: this.nextUid++,
      installedAt: time,
      granted: new Set<string>(),
      data: new Map(),
    };
    const splitPaths = splits.map((split) => {
      const path = apkPath.replace("base.apk", `split_${marksOf(split).split}.apk`);
      this.device.files.write(path, split);
      return path;
    });
    this.installed.set(packageName, { ...kept, ...manifest, apkPath, splitPaths, updatedAt: time, app });
    this.device.files.write(apkPath, apk);
  }
}
