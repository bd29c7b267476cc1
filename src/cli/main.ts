#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };

const { version } = manifest;
const args = process.argv.slice(2);

// Hooks and editors call this on every start, so it is answered before anything else loads.
if (args.length === 1 && args[0] === "--version") {
  process.stdout.write(`${version}\n`);
} else {
  // V8 would optimise a grammar's huge lexer after a few files, which costs a second and 30 MB and seldom pays.
  (await import("node:v8")).setFlagsFromString("--wasm-tiering-budget=2000000000");
  const { runProgram } = await import("./program.ts");
  await runProgram(args, version);
}
