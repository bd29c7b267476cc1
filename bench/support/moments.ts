import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { CIRCLES } from "../../src/hooks/guards/stalls.ts";
import { isRecord, parseJson } from "../../src/project/data-file.ts";
import { readClaudeCodeLine } from "../../src/recover/transcript/claude-code.ts";
import { Session } from "../../src/recover/transcript/session.ts";
import type { Stall } from "../../src/recover/transcript/summary.ts";

/** One conversation: its longest saved copy, and the labels by line. A line with no label was found in order. */
interface Labelled {
  blob: string;
  half: string;
  step_ins: Record<string, string>;
  claims: Record<string, string>;
}

export interface Moment {
  blob: string;
  line: number;
  text: string;
  label: string | undefined;
  stalls: Stall[];
}

/** A moment that the reader was unsure of counts against a flag, and not as one to be found. */
export const isReal = ({ label }: Moment) => !!label && label !== "unsure";
export const isFlagged = ({ stalls }: Moment) => stalls.length > 0;

export function linesOf(clone: string, blob: string): string[] {
  return execFileSync("git", ["cat-file", "blob", blob], { cwd: clone, encoding: "utf8", maxBuffer: 2 ** 30 }).split(
    "\n",
  );
}

/** Replays one half of the labelled conversations, and notes what the rules see at each message and each turn's end. */
export function replay(clone: string, half: string) {
  const conversations = readFileSync(new URL("../recover-transcripts.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line): Labelled => JSON.parse(line))
    .filter((one) => one.half === half);

  const messages: Moment[] = [];
  const turnEnds: Moment[] = [];
  const circles = new Set<string>();
  let calls = 0;
  for (const { blob, step_ins, claims } of conversations) {
    const session = new Session();
    let isFirst = true;
    let lastReply: Moment | null = null;
    for (const [index, text] of linesOf(clone, blob).entries()) {
      const line = parseJson(text);
      if (!isRecord(line)) continue;
      session.read(line, index + 1);
      const moment = (said: string, labels: Labelled["claims"], kinds = /./) => ({
        blob,
        line: index + 1,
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

  return { conversations, messages, turnEnds, circles, calls };
}
