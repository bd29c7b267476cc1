import { resolve } from "node:path";
import { z } from "zod";
import { readBlockers } from "../project/context-index/blocker.ts";
import { CATEGORIES } from "../project/context-index/categories.ts";
import { findProject } from "../project/context-index/folder.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { flag, type OptionsOf } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { sentencesOf } from "./terms.ts";
import { findTranscripts } from "./transcript/find-transcripts.ts";
import { NotATranscriptError, readTranscript } from "./transcript/read-transcript.ts";
import { type TranscriptSummary, transcriptSummarySchema } from "./transcript/summary.ts";
import { excerpt } from "./transcript/text.ts";

export const listOptions = {
  days: flag.number("--days <n>", "how far back blockers and transcripts are listed (default: 7)"),
};
export type ListOptions = OptionsOf<typeof listOptions> & { signal?: AbortSignal | undefined };

export const blockerListSchema = outcomeSchema.extend({
  blockers: z
    .array(
      z.object({
        path: z.string(),
        date: z.string(),
        task: z.string().nullable(),
        category: z.enum(CATEGORIES).nullable(),
        summary: z.string(),
      }),
    )
    .describe("Newest first."),
});
export type BlockerList = z.infer<typeof blockerListSchema>;

export const transcriptListSchema = outcomeSchema.extend({
  transcripts: z
    .array(transcriptSummarySchema.extend({ modified: z.string(), request: z.string() }))
    .describe("The stalled ones first, then the newest. `request` is the start of the first message."),
});
export type TranscriptList = z.infer<typeof transcriptListSchema>;

function cutOff(days = 7): Date {
  return new Date(Math.max(0, Date.now() - days * 86_400_000));
}

const brief = (text: string) => excerpt(text, 100);

export async function listBlockers({ cwd = ".", days }: ListOptions = {}): Promise<BlockerList> {
  const notes = new OutcomeNotes();
  const { root } = await findProject(cwd);
  const since = cutOff(days).toISOString().slice(0, 10);
  const blockers = (await readBlockers(root, notes.warn))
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
