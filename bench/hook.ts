// What `signalbox hook` costs an agent, as multiples of Node's own start.
// Usage: npm run bench -- hook [--repo DIR --at COMMIT --name FUNCTION]. A clone of DIR has the documented FUNCTION renamed.
import { spawnSync } from "node:child_process";
import { appendFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createScratchFolder } from "../src/system/files.ts";
import { checkOut, refreshIndex, renameInCode } from "./support/checkouts.ts";
import { generateRepository } from "./support/generated-repository.ts";
import { CLI, printTarget } from "./support/measure.ts";

const ROUNDS = 9;
const {
  repo,
  at = "HEAD",
  name = "handleItem7Step1",
} = parseArgs({
  options: { repo: { type: "string" }, at: { type: "string" }, name: { type: "string" } },
}).values;
const scratch = createScratchFolder();
const cwd = join(scratch.path, "repository");
const transcript_path = join(scratch.path, "transcript.jsonl");
if (repo) checkOut(resolve(repo), at, cwd);
else generateRepository(cwd, { docs: 344, sources: 200 });

function time(args: string[], input = "", expected = /^$/, state = "state"): number {
  const env = { ...process.env, SIGNALBOX_HOME: join(scratch.path, state) };
  const started = performance.now();
  const { stdout } = spawnSync(process.execPath, args, { cwd, env, input, encoding: "utf8" });
  if (!expected.test(stdout)) throw new Error(`Expected ${expected}, and got: ${stdout}`);
  return (performance.now() - started) / 1000;
}

const hook = (hook_event_name: string, session_id: string, fields = {}, expected?: RegExp, state?: string) =>
  time(
    [CLI, "hook"],
    JSON.stringify({ hook_event_name, session_id, transcript_path, cwd, ...fields }),
    expected,
    state,
  );

let calls = 0;
/** Adds a read, an edit and a passing test run to the transcript, and gives the event of the last. */
function work() {
  const file_path = `src/file${calls % 500}.ts`;
  const [read, edit, test] = [
    ["Read", { file_path }, `const line${calls} = true;\n`.repeat(400)],
    ["Edit", { file_path, old_string: `a${calls}`, new_string: `b${calls}\n`.repeat(50) }, "ok"],
    ["Bash", { command: `npm test -- case${calls}` }, `ok ${calls}\n`.repeat(100)],
  ] as const;
  for (const [tool, input, content] of [read, edit, test]) {
    const id = `call${calls++}`;
    const lines = [
      { type: "assistant", message: { content: [{ type: "tool_use", id, name: tool, input }] } },
      { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content }] } },
    ];
    appendFileSync(transcript_path, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  }
  return { tool_name: "Bash", tool_input: test[1], tool_response: { stdout: test[2] } };
}

/** Each task's median. They take turns with Node itself, so that a busy spell slows all alike. */
function compare(tasks: Record<string, (round: number) => number>): number[] {
  const all = Object.entries({ "node -e 0": () => time(["-e", "0"]), ...tasks });
  const rounds = Array.from({ length: ROUNDS }, (_, round) => all.map(([, task]) => task(round)));
  const medians = all.map((_, task) => rounds.map((round) => round[task] ?? 0).sort((a, b) => a - b)[ROUNDS >> 1] ?? 0);
  const ratios = medians.map((seconds) => seconds / (medians[0] ?? 1));
  for (const [task, [title]] of all.entries()) {
    console.log(`| ${title} | ${medians[task]?.toFixed(3)} | ${ratios[task]?.toFixed(1)} |`);
  }
  return ratios.slice(1);
}

for (let round = 0; round < ROUNDS; round++) hook("SessionStart", `stop${round}`);
// The hook follows the transcript as it grows, so that it ends with all the memory of a long conversation.
for (let megabytes = 10; megabytes <= 100; megabytes += 10) {
  do work();
  while (statSync(transcript_path).size < megabytes * 1e6);
  hook("PostToolUse", "long", work());
}

refreshIndex(cwd);

console.log("| Hook | Seconds | Times Node's start |\n|-|-|-|");
const [quiet = 0] = compare({
  "a quiet PostToolUse, with 100 MB of transcript": () => hook("PostToolUse", "long", work()),
  "the same, when the hook first meets that transcript": (round) => hook("PostToolUse", `new${round}`, work()),
  "a quiet Stop": () => hook("Stop", "long"),
});

renameInCode(cwd, name);
const stopAfterRename = (round: number, state?: string) =>
  hook("Stop", `stop${round}`, { transcript_path: null }, new RegExp(`${name}Anew`), state);
const [stop = 0] = compare({
  "Stop after a rename": (round) => stopAfterRename(round),
  "the same, with an empty cache": (round) => stopAfterRename(round, `empty${round}`),
});
// With a name of its own in each round, the docs are in the cache and the change is not.
let current = `${name}Anew`;
compare({
  "the same, when only the change is new to the cache": (round) => {
    renameInCode(cwd, current, `${name}Anew${round}`);
    current = `${name}Anew${round}`;
    return stopAfterRename(ROUNDS + round, "empty0");
  },
});
printTarget("\nA quiet PostToolUse", quiet, { most: 2.5 });
printTarget("Stop after a rename", stop, { most: 10 });
scratch.remove();
