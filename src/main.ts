import process from "node:process";

const args = process.argv.slice(2);

// The stand-in adb is started for every adb call, and its arguments are adb's, not ours.
if (args[0] === "virtual-adb") {
  const { runStandInAdb } = await import("./virtual/adb-client.ts");
  process.exit(await runStandInAdb(args.slice(1)));
} else if (args[0] === "hold-driver") {
  const { hold } = await import("./device/backends/driver/holder.ts");
  process.exit(await hold(args.slice(1)));
} else if (args[0] === "hold-secrets") {
  const { holdSecrets } = await import("./generation/secrets/holder.ts");
  process.exit(await holdSecrets(args.slice(1)));
} else if (args[0] === "run-script") {
  const { runScript } = await import("./harness/run/script.ts");
  await runScript(args.slice(1));
} else if (args[0] === "run-sandbox") {
  const { serveScripts } = await import("./harness/run/sandbox-process.ts");
  await serveScripts();
} else {
  const { runCli } = await import("./cli/run.ts");
  process.exit(await runCli(args));
}
