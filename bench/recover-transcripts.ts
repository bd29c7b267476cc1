// Reads every transcript on a branch, and prints the stalls that it finds, for a reader to judge.
// Usage: npx tsx bench/recover-transcripts.ts CLONE BRANCH
import { spawnSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Git } from "../src/git/git.ts";
import { createClaudeCodeReader } from "../src/recover/transcript/claude-code.ts";
import { readJsonLines } from "../src/recover/transcript/json-lines.ts";
import { NotATranscriptError, readTranscript } from "../src/recover/transcript/read-transcript.ts";
import { Session, type TranscriptSummary } from "../src/recover/transcript/session.ts";
import { createScratchFolder } from "../src/system/files.ts";

const [clone, branch] = process.argv.slice(2);
if (!clone || !branch) throw new Error("Usage: npx tsx bench/recover-transcripts.ts CLONE BRANCH");

const entries = await new Git(clone).records(["ls-tree", "-r", "-z", branch]);
const blobs = new Set(entries.filter((entry) => entry.endsWith(".jsonl")).map((entry) => entry.split(/\s/)[2] ?? ""));
const scratch = createScratchFolder();
const counts = { files: 0, absent: 0, other_format: 0, unknown_lines: 0, unreadable_lines: 0, flagged_files: 0 };
/** A session is saved again at each checkpoint. Its longest copy is the whole of it. */
const sessions = new Map<string | null, TranscriptSummary>();

for (const blob of blobs) {
  const { status, stdout } = spawnSync("git", ["cat-file", "blob", blob], { cwd: clone, maxBuffer: 2 ** 30 });
  if (status !== 0) {
    counts.absent++;
    continue;
  }
  const path = join(scratch.path, blob.slice(0, 8));
  writeFileSync(path, stdout);
  try {
    const { summary } = await readTranscript(path);
    counts.files++;
    counts.unknown_lines += summary.unknown_lines;
    counts.unreadable_lines += summary.unreadable_lines;
    counts.flagged_files += Number(summary.stalls.length > 0);
    for (const stall of summary.stalls) console.log(`end\t${blob.slice(0, 8)}\t${stall.summary}`);
    const longest = sessions.get(summary.session_id);
    if (!longest || statSync(longest.path).size < stdout.length) sessions.set(summary.session_id, summary);
  } catch (error) {
    if (!(error instanceof NotATranscriptError)) throw error;
    counts.other_format++;
  }
}

/** The stalls that `recover` would have named before each of the user's messages, and after each result. */
async function* stallsOnTheWay(file: TranscriptSummary) {
  const [session, read] = [new Session(), createClaudeCodeReader()];
  const now = (moment: "turn" | "call", number: number) => ({ moment, number, ...session.finish(file).summary });
  let turns = 0;
  for await (const [line, number] of readJsonLines(file.path)) {
    for (const event of (line && read(line)) ?? []) {
      if (event.type === "prompt" && turns++ > 0) yield now("turn", number);
      session.take(event, number);
      if (event.type === "result") yield now("call", number);
    }
  }
}

const moments = { turn: { all: 0, flagged: 0 }, call: { all: 0, flagged: 0 } };
for (const file of sessions.values()) {
  const shown = new Set<string>();
  for await (const { moment, number, stalls } of stallsOnTheWay(file)) {
    moments[moment].all++;
    moments[moment].flagged += Number(stalls.length > 0);
    for (const { kind, places, summary } of stalls) {
      const key = `${moment} ${kind} ${places[0]?.line}`;
      if (!shown.has(key)) console.log(`${moment}\t${file.path.slice(-8)}:${number}\t${summary}`);
      shown.add(key);
    }
  }
}
const flagged = [...sessions.values()].filter(({ stalls }) => stalls.length > 0).length;
console.log(`
| Read at | Moments | Flagged |
|-|-|-|
| the end of each file | ${counts.files} | ${counts.flagged_files} |
| the end of each session | ${sessions.size} | ${flagged} |
| the end of each earlier turn | ${moments.turn.all} | ${moments.turn.flagged} |
| each tool result | ${moments.call.all} | ${moments.call.flagged} |

Files absent from the clone: ${counts.absent}. In another format: ${counts.other_format}.
Unknown lines: ${counts.unknown_lines}. Unreadable lines: ${counts.unreadable_lines}.`);
scratch.remove();
