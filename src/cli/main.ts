#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };

const { version } = manifest;
const args = process.argv.slice(2);

// Hooks and editors call this on every start, so it is answered before anything else loads.
if (args.length === 1 && args[0] === "--version") {
  process.stdout.write(`${version}\n`);
} else {
  // Optimising a grammar's huge lexer costs a second and seldom pays, and counting calls to decide on it slows every parse.
  (await import("node:v8")).setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  const { runProgram } = await import("./program.ts");
  await runProgram(args, version);
}
