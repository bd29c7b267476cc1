#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };

const { version } = manifest;
const args = process.argv.slice(2);

// Hooks and editors call this on every start, so it is answered before anything else loads.
if (args.length === 1 && args[0] === "--version") {
  process.stdout.write(`${version}\n`);
} else {
  const { runProgram } = await import("./program.ts");
  await runProgram(args, version);
}
