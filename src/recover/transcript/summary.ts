import { z } from "zod";

// The hook must start without zod, so the rest of this folder imports only types from here.

/** Each kind of stall, in words that quote nothing. */
export const STALL_NAMES = {
  unsupported_claim: "Success was claimed with no check after the last edit",
  contradicted_claim: "Success was claimed although the last check failed",
  rejected_fix: "The user said that the work was not right",
  repeated_complaint: "The user had to complain again",
  repeated_fix: "A fix that had failed was tried again",
  repeated_failure: "One failure kept coming back",
  repeated_call: "One call kept giving the same result",
  edit_loop: "Edits undid each other",
  fruitless_search: "Searches for one thing kept finding nothing",
  unanswered_question: "A question got no answer",
  spent_context: "The context ran out",
};
export type StallKind = keyof typeof STALL_NAMES;
export const STALL_KINDS = Object.keys(STALL_NAMES) as StallKind[];

const placeSchema = z.object({ turn: z.number(), line: z.number() });

const stallSchema = z.object({
  kind: z.enum(STALL_KINDS),
  summary: z.string().describe("What happened, in one sentence that may quote the transcript."),
  subject: z.string().describe("The command, file, search term, question, claim or complaint that it is about."),
  output: z.string().nullable().describe("For a failure: its output, and its shell command if it was one."),
  command: z.string().nullable(),
  places: z.array(placeSchema).describe("Where it shows: the first times and the last."),
});

const attemptSchema = placeSchema.extend({
  tried: z.string().describe("What the agent changed or ran."),
  seen: z.string().describe("The failure or the complaint that followed."),
});

export const transcriptSummarySchema = z.object({
  path: z.string(),
  agent: z.enum(["claude", "codex"]),
  session_id: z.string().nullable(),
  cwd: z.string().nullable().describe("Where the agent worked."),
  started: z.string().nullable(),
  subagent: z.boolean(),
  turns: z.number(),
  calls: z.number(),
  unknown_lines: z.number().describe("Lines of a type that this version does not know. They are skipped."),
  unreadable_lines: z.number().describe("Lines that are torn, too long or no JSON. They are skipped."),
  stalls: z.array(stallSchema),
  attempts: z
    .array(attemptSchema)
    .optional()
    .describe("The latest attempts that failed and were not made good, oldest first."),
});

/** A turn starts at each message from the user. Both count from 1. */
export type Place = z.infer<typeof placeSchema>;
export type Stall = z.infer<typeof stallSchema>;
export type FailedAttempt = z.infer<typeof attemptSchema>;
export type TranscriptSummary = z.infer<typeof transcriptSummarySchema>;
