#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };

const { version } = manifest;
const args = process.argv.slice(2);

// Hooks and editors call this on every start, so it is answered before anything else loads.
if (args.length === 1 && args[0] === "--version") {
  process.stdout.write(`${version}\n`);
} else {
  (await import("./tune.ts")).tuneForShortRuns();
  // An agent waits for this after every tool call, and would take the exit code of a bad flag for a verdict.
  const isHook = args[0] === "hook" && !args.includes("--help") && !args.includes("-h");
  if (isHook) await (await import("../hooks/hook.ts")).runHook();
  else await (await import("./program.ts")).runProgram(args, version);
}
