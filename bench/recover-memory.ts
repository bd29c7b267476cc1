// The peak memory of `recover --transcript` on 500 MB transcripts. Exits 1 above 200 MB.
// Usage: npm run build && npx tsx bench/recover-memory.ts
import { spawnSync } from "node:child_process";
import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createScratchFolder } from "../src/system/files.ts";

const SIZE = 500e6;
const LIMIT_MB = 200;
const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

const line = (type: string, block: object) => `${JSON.stringify({ type, message: { content: [block] } })}\n`;
const call = (id: number, name: string, input: object) =>
  line("assistant", { type: "tool_use", id: `${id}`, name, input });
const result = (id: number, content: string, is_error: boolean) =>
  line("user", { type: "tool_result", tool_use_id: `${id}`, content, is_error });
const failure = (id: number, output: string) =>
  call(id, "Bash", { command: `npm test -- case${id}` }) + result(id, output, true);
const edit = (id: number, text: string) =>
  call(id, "Edit", { file_path: `src/file${id}.ts`, old_string: `${id}`, new_string: text });

/** Each gives the next piece of a transcript. No two calls or failures are alike, so nothing can be shared. */
const SHAPES: Record<string, (id: number) => string> = {
  "small calls": (id) =>
    id % 2
      ? failure(id, `Error: got ${id}\n${"    at frame\n".repeat(100)}`)
      : edit(id, "x".repeat(1000)) + result(id, "ok", false),
  "3 MB outputs": (id) => failure(id, `Error: got ${id}\n${"a line of output ✓\n".repeat(140_000)}`),
  "1 MB calls with no result": (id) => edit(id, "é✓".repeat(200_000)),
  "one line": () => "x".repeat(1e6),
};

const scratch = createScratchFolder();
const path = join(scratch.path, "transcript.jsonl");
console.log("| Transcript | Peak MB | Seconds | Diagnosis |\n|-|-|-|-|");
for (const [shape, piece] of Object.entries(SHAPES)) {
  const file = openSync(path, "w");
  let size = writeSync(file, line("user", { type: "text", text: "Make the tests pass" }));
  for (let id = 0; size < SIZE; id++) size += writeSync(file, piece(id));
  writeSync(file, `\n${[-1, -2, -3].map((id) => failure(id, "Error: Cannot find module 'left-pad'")).join("")}`);
  closeSync(file);

  const started = performance.now();
  const args = ["--import", REPORT_PEAK, CLI, "recover", "--transcript", path, "--json"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: scratch.path, encoding: "utf8" });
  const seconds = (performance.now() - started) / 1000;
  const peak = (Number(stderr) * 1024) / 1e6;
  const found = JSON.parse(stdout).diagnosis?.category;
  console.log(`| ${shape} | ${peak.toFixed(0)} | ${seconds.toFixed(1)} | ${found} |`);
  if (!(peak <= LIMIT_MB) || found !== "TOOL_FAILURE") process.exitCode = 1;
}
scratch.remove();
