// Scores `recover` and the hook's guard on claims against labelled conversations of entireio/cli.
// Usage: npm run bench -- recover-transcripts CLONE [--half tuning|held-out] [--show]
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { CIRCLES } from "../src/hooks/guards/stalls.ts";
import { isRecord, parseJson } from "../src/project/data-file.ts";
import { readClaudeCodeLine } from "../src/recover/transcript/claude-code.ts";
import { Session } from "../src/recover/transcript/session.ts";
import type { Stall } from "../src/recover/transcript/summary.ts";
import { excerpt } from "../src/recover/transcript/text.ts";
import { groupBy } from "../src/system/collections.ts";
import { markdownTable } from "../src/text/markdown.ts";

/** One conversation: its longest saved copy, and the labels by line. A line with no label was found in order. */
interface Labelled {
  blob: string;
  half: string;
  step_ins: Record<string, string>;
  claims: Record<string, string>;
}

interface Moment {
  at: string;
  text: string;
  label: string | undefined;
  stalls: Stall[];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { half: { type: "string", default: "held-out" }, show: { type: "boolean" } },
});
const [clone] = positionals;
if (!clone) throw new Error("Name a clone of entireio/cli that has the branch entire/checkpoints/v1.");

const conversations = readFileSync(new URL("recover-transcripts.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line): Labelled => JSON.parse(line))
  .filter(({ half }) => half === values.half);

const messages: Moment[] = [];
const turnEnds: Moment[] = [];
const circles = new Set<string>();
let calls = 0;
for (const { blob, step_ins, claims } of conversations) {
  const lines = execFileSync("git", ["cat-file", "blob", blob], { cwd: clone, encoding: "utf8", maxBuffer: 2 ** 30 });
  const session = new Session();
  let isFirst = true;
  let lastReply: Moment | null = null;
  for (const [index, text] of lines.split("\n").entries()) {
    const line = parseJson(text);
    if (!isRecord(line)) continue;
    session.read(line, index + 1);
    const moment = (said: string, labels: Labelled["claims"], kinds = /./) => ({
      at: `${blob.slice(0, 8)}:${index + 1}`,
      text: said,
      label: labels[index + 1],
      stalls: session.stalls().filter(({ kind }) => kinds.test(kind)),
    });
    for (const event of readClaudeCodeLine(line, false) ?? []) {
      if (event.type === "prompt" && !isFirst) messages.push(moment(event.text, step_ins));
      if (event.type === "prompt" && lastReply) turnEnds.push(lastReply);
      if (event.type === "prompt") isFirst = false;
      if (event.type === "prompt" || event.type === "call") lastReply = null;
      if (event.type === "result") calls++;
      for (const { kind, subject, places } of event.type === "result" ? session.stalls() : []) {
        if (CIRCLES.includes(kind)) circles.add(`${blob} ${kind} ${subject} ${places.at(-1)?.turn}`);
      }
      if (event.type === "reply") lastReply = moment(event.text, claims, /_claim$/);
    }
  }
  if (lastReply) turnEnds.push(lastReply);
}

const share = (part: unknown[], whole: unknown[]) =>
  `${part.length} of ${whole.length} (${Math.round((100 * part.length) / Math.max(1, whole.length))}%)`;

/** A moment that the reader was unsure of counts against a flag, and not as one to be found. */
function score(title: string, moments: Moment[]): void {
  const isFlagged = ({ stalls }: Moment) => stalls.length > 0;
  const isReal = ({ label }: Moment) => !!label && label !== "unsure";
  const [real, flagged] = [moments.filter(isReal), moments.filter(isFlagged)];
  const rows = [
    ["Flagged", share(flagged, moments)],
    ["Flags that are real", share(flagged.filter(isReal), flagged)],
    [
      "Flags that the reader was unsure of",
      share(
        flagged.filter(({ label }) => label === "unsure"),
        flagged,
      ),
    ],
    ...[...groupBy(flagged, ({ stalls }) => stalls[0]?.kind)].map(([kind, own]) => [
      `… flagged as ${kind}`,
      share(own.filter(isReal), own),
    ]),
    ["Real ones found", share(real.filter(isFlagged), real)],
    ...[...groupBy(real, ({ label }) => label)].map(([label, own]) => [
      `… labelled ${label}`,
      share(own.filter(isFlagged), own),
    ]),
  ];
  console.log(`\n${markdownTable([title, values.half], rows)}`);
  for (const moment of values.show ? moments.filter((one) => one.label || isFlagged(one)) : []) {
    const { at, label = "-", stalls, text } = moment;
    console.log(`${at}\t${label}\t${isFlagged(moment) ? stalls[0]?.kind : "-"}\t${excerpt(text, 300)}`);
  }
}

console.log(
  `${conversations.length} conversations. The guard on circles speaks ${circles.size} times in ${calls} calls.`,
);
score("`recover`, cut at each message of the user", messages);
score("The guard on claims, at each turn's end", turnEnds);
