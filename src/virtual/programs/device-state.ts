import { complain, type Program, printLines, thrown, unsimulated } from "../shell/program.ts";

const uimode: Program = ([command = "", mode], io, device) => {
  const { configuration } = device;
  if (command !== "night") return unsimulated(["uimode", command], io, device);
  if (mode && !/^(yes|no|auto|custom\w*)$/.test(mode))
    return complain(io, "Error: mode must be 'yes', 'no', or 'auto'", 255);
  if (mode && !device.faults.has("night-mode-locked")) {
    configuration.nightMode = mode;
    configuration.apply();
  }
  return io.stdout(`Night mode: ${configuration.nightMode}\n`);
};

const locale: Program = ([command = "", packageName = "", , tags], io, device) => {
  const { configuration, packages, api } = device;
  if (api < 33) return complain(io, "cmd: Can't find service: locale", 20);
  if (!/^[gs]et-app-locales$/.test(command)) return unsimulated(["locale", command], io, device);
  if (!packages.installed.has(packageName)) return io.stdout(`Unknown package ${packageName} for userId 0\n`);
  if (command === "get-app-locales")
    return io.stdout(`Locales for ${packageName} for user 0 are [${configuration.locales.get(packageName) ?? ""}]\n`);
  if (tags) configuration.locales.set(packageName, tags);
  else configuration.locales.delete(packageName);
  return configuration.apply();
};

const connectivity: Program = ([command = "", action], io, device) => {
  if (device.api < 28) return complain(io, "No shell command implementation.", 0);
  if (command !== "airplane-mode") return unsimulated(["connectivity", command], io, device);
  if (!action) return io.stdout(device.radios.airplane ? "enabled\n" : "disabled\n");
  return device.radios.setAirplane(action === "enable");
};

const appops: Program = (args, io, device) => {
  const [command = "", uid, op, mode] = args;
  const { locations } = device;
  if (uid !== "2000" || op !== "android:mock_location") return unsimulated(["appops", ...args], io, device);
  if (command === "get") {
    const { shellMode } = locations;
    return printLines(
      io.stdout,
      shellMode ? [`Uid mode: MOCK_LOCATION: ${shellMode}`] : ["No operations.", "Default mode: deny"],
    );
  }
  if (device.faults.has("vendor-restricted"))
    return thrown(io, command, "SecurityException: uid 2000 does not have android.permission.MANAGE_APP_OPS_MODES.");
  locations.shellMode = mode === "deny" ? undefined : mode;
  return 0;
};

const location: Program = (args, io, device) => {
  const [command = "", action = "", provider = "", ...rest] = args;
  const { locations } = device;
  if (device.api < 31) return complain(io, `Unknown command: ${command}`, 255);
  if (command === "is-location-enabled") return io.stdout(`${locations.enabled}\n`);
  if (command === "set-location-enabled") {
    locations.enabled = action === "true";
    return 0;
  }
  if (command !== "providers") return unsimulated(["location", ...args], io, device);
  // Without the right, each of these returns in silence.
  if (locations.shellMode !== "allow") return 0;
  if (action === "add-test-provider") locations.testProviders.set(provider, false);
  else if (action === "remove-test-provider") locations.testProviders.delete(provider);
  else if (!locations.testProviders.has(provider))
    return thrown(io, command, `IllegalArgumentException: ${provider} provider is not a test provider`);
  else if (action === "set-test-provider-enabled") locations.testProviders.set(provider, rest[0] === "true");
  else locations.report(provider, rest[rest.indexOf("--location") + 1] ?? "");
  return 0;
};

/** What `cmd` reaches, by the service's name. */
export const STATE_SERVICES: Record<string, Program> = Object.fromEntries(
  Object.entries({ uimode, locale, connectivity, appops, location }).map(([name, service]): [string, Program] => [
    name,
    async (args, io, device) => {
      await device.timing.spend("systemService", io.signal);
      return service(args, io, device);
    },
  ]),
);

export const svc: Program = async (args, io, device) => {
  const [radio, action] = args;
  // From API 30 it is a script that calls `cmd`.
  await device.timing.spend(device.api >= 30 ? "systemService" : "startRuntime", io.signal);
  if (radio === "wifi") return device.radios.setWifi(action === "enable");
  if (radio === "data") return device.radios.setData(action === "enable");
  return unsimulated(["svc", ...args], io, device);
};
