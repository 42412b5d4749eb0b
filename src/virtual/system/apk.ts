import { Buffer } from "node:buffer";
import { inflateRawSync } from "node:zlib";

export interface Manifest {
  packageName: string;
  versionCode: number;
  versionName: string;
}

/** The bytes that stand for a build of a simulated app, or for one of its splits. */
export function simulatedApk(packageName: string, versionCode: number, marks: Marks = {}): Buffer {
  const lines = Object.entries(marks).map(([name, value]) => `${name}=${value}\n`);
  return Buffer.from(`virtual-apk ${packageName} ${versionCode}\n${lines.join("")}`);
}

/** What else a simulated APK may say of itself. `key` stands for its signature. */
interface Marks {
  split?: string;
  key?: string;
  testOnly?: string;
}

export function marksOf(apk: Buffer): Marks {
  const lines = apk.toString("latin1", 0, 300).matchAll(/^(split|key|testOnly)=(.*)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
}

/** Undefined when the bytes are no APK. */
export function readManifest(apk: Buffer): Manifest | undefined {
  const [, packageName, version] = /^virtual-apk (\S+) (\d+)\n/.exec(apk.toString("latin1", 0, 300)) ?? [];
  if (packageName) return { packageName, versionCode: Number(version), versionName: `${version}.0` };
  try {
    const attributes = rootAttributes(zipEntry(apk, "AndroidManifest.xml"));
    const name = attributes.get("package");
    if (!name) return undefined;
    return {
      packageName: name,
      versionCode: Number(attributes.get("versionCode") ?? 0),
      versionName: attributes.get("versionName") ?? "null",
    };
  } catch {
    return undefined;
  }
}

function zipEntry(zip: Buffer, name: string): Buffer {
  const directory = zip.readUInt32LE(zip.lastIndexOf("PK\x05\x06") + 16);
  const entry = zip.indexOf(name, directory) - 46;
  const local = zip.readUInt32LE(entry + 42);
  const start = local + 30 + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
  const data = zip.subarray(start, start + zip.readUInt32LE(entry + 20));
  return zip.readUInt16LE(entry + 10) === 0 ? data : inflateRawSync(data);
}

/** The attributes of the first element of Android's binary XML. */
function rootAttributes(xml: Buffer): Map<string, string> {
  const [POOL, START_ELEMENT, STRING_VALUE, UTF8] = [8, 0x0102, 3, 0x100];
  const stringAt = (index: number): string => {
    const at = POOL + xml.readUInt32LE(POOL + 20) + xml.readUInt32LE(POOL + 28 + index * 4);
    if (xml.readUInt32LE(POOL + 16) & UTF8) return xml.toString("utf8", at + 2, at + 2 + xml.readUInt8(at + 1));
    return xml.toString("utf16le", at + 2, at + 2 + xml.readUInt16LE(at) * 2);
  };
  let chunk = POOL;
  while (xml.readUInt16LE(chunk) !== START_ELEMENT) chunk += Math.max(8, xml.readUInt32LE(chunk + 4));
  const attributes = new Map<string, string>();
  for (let index = 0; index < xml.readUInt16LE(chunk + 28); index++) {
    const at = chunk + 16 + xml.readUInt16LE(chunk + 24) + index * xml.readUInt16LE(chunk + 26);
    const value = xml.readUInt32LE(at + 16);
    attributes.set(
      stringAt(xml.readUInt32LE(at + 4)),
      xml.readUInt8(at + 15) === STRING_VALUE ? stringAt(value) : String(value),
    );
  }
  return attributes;
}
