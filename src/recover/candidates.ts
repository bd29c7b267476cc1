import { resolve } from "node:path";
import { readBlockers } from "../project/context-index/blocker.ts";
import type { Category } from "../project/context-index/categories.ts";
import { findProject } from "../project/context-index/folder.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { type Outcome, OutcomeNotes } from "../system/outcome.ts";
import { oneLine, truncate } from "../text/terminal.ts";
import { withoutSecrets } from "./secrets.ts";
import { sentencesOf } from "./terms.ts";
import { findTranscripts } from "./transcript/find-transcripts.ts";
import { NotATranscriptError, readTranscript } from "./transcript/read-transcript.ts";
import type { TranscriptSummary } from "./transcript/session.ts";

export interface ListOptions {
  cwd?: string | undefined;
  /** How far back to look. The default is 7. */
  days?: number | undefined;
  signal?: AbortSignal | undefined;
}

export interface BlockerList extends Outcome {
  /** Newest first. */
  blockers: { path: string; date: string; task: string | null; category: Category | null; summary: string }[];
}

export interface TranscriptList extends Outcome {
  /** The stalled ones first, then the newest. `request` is the start of the first message. */
  transcripts: (TranscriptSummary & { modified: string; request: string })[];
}

function cutOff(days = 7): Date {
  return new Date(Math.max(0, Date.now() - days * 86_400_000));
}

const brief = (text: string) => truncate(oneLine(withoutSecrets(text)).trim(), 100);

export async function listBlockers({ cwd = ".", days }: ListOptions = {}): Promise<BlockerList> {
  const notes = new OutcomeNotes();
  const { root } = await findProject(cwd);
  const since = cutOff(days).toISOString().slice(0, 10);
  const blockers = (await readBlockers(root, (message) => notes.warn(message)))
    .filter(({ date }) => date >= since)
    .map(({ source, date, task, category, problem, need }) => {
      const summary = brief(sentencesOf(`${problem}\n\n${need}`)[0] ?? "");
      return { path: source, date, task, category, summary };
    });
  return { blockers, ...notes.outcome() };
}

/** The recent Claude Code and Codex transcripts of this repository, its worktrees and their subagents. */
export async function listTranscripts({ cwd = ".", days, signal }: ListOptions = {}): Promise<TranscriptList> {
  const notes = new OutcomeNotes();
  const transcripts: TranscriptList["transcripts"] = [];
  for (const { path, modified } of await findTranscripts((await findProject(resolve(cwd))).root, cutOff(days))) {
    try {
      const { summary, requests } = await readTranscript(path, signal);
      transcripts.push({ ...summary, modified: modified.toISOString(), request: brief(requests[0] ?? "") });
    } catch (error) {
      if (!(error instanceof SignalboxError)) throw error;
      if (error instanceof NotATranscriptError) notes.skipped(path, "it is not a transcript");
      else notes.notChecked(path, messageOf(error.cause));
    }
  }
  const isStalled = ({ stalls }: TranscriptSummary) => Number(stalls.length > 0);
  transcripts.sort((a, b) => isStalled(b) - isStalled(a) || b.modified.localeCompare(a.modified));
  return { transcripts, ...notes.outcome() };
}
