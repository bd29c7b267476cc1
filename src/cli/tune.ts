// Loaded first, since the code that Node has compiled ahead for them is good only under its own flags.
import "node:child_process";
import "node:crypto";
import "node:zlib";
import { setFlagsFromString } from "node:v8";

/** V8's defaults suit a server. Only the command line calls this: a library leaves its host's settings alone. */
export function tuneForShortRuns(): void {
  // Optimising a grammar's huge lexer costs a second and seldom pays, and counting calls to decide on it slows every parse.
  const flags = ["--no-wasm-dynamic-tiering", "--no-wasm-tier-up"];
  // Other versions may lack these flags, and would say so on stderr.
  if (process.versions.v8.startsWith("11.")) {
    // Node 20 has no middle tier, and spent a third of a check's CPU time on optimising code that was soon done with.
    flags.push("--interrupt-budget=1000000", "--semi-space-growth-factor=16");
    // On a large machine, V8 lets the heap grow to four times what is in use.
    flags.push("--heap-growing-percent=150");
  }
  setFlagsFromString(flags.join(" "));
}
