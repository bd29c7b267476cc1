import { z } from "zod";
import { aboutCommand, affectedCommand, checkCommand } from "../commands/check.ts";
import { lessonsCommand } from "../commands/context-index.ts";
import { recheckCommand } from "../commands/recheck.ts";
import { recoverCommand } from "../commands/recover.ts";
import { showCommand } from "../commands/specs.ts";
import {
  check,
  listAbout,
  listAffected,
  listHeuristics,
  listTranscripts,
  recheck,
  recover,
  SignalboxError,
  showSpecs,
} from "../index.ts";
import { defineMcpTool, optionsOf, outcomeFields, requireOwnFiles, rows } from "./tool.ts";

const LOCAL = { readOnlyHint: true, openWorldHint: false };
const text = z.string().min(1);

const checkTool = defineMcpTool({
  name: "check",
  title: "Find stale docs and specs",
  description:
    "Finds the docs and specs that name code which has since been renamed, removed or changed, each with the commit that did it. Use it after a refactoring, or before you trust a doc.",
  input: {
    ...optionsOf(checkCommand, "paths", "since", "at", "staged", "kinds"),
    dead_links: checkCommand.options.deadLinks,
  },
  output: {
    ...outcomeFields,
    docs: rows.describe("Each has file, line, reference, renamed_to, commit and message."),
    specs: z.looseObject({ drifts: rows }).nullable().describe("Null without .shadowrepo/."),
  },
  hints: LOCAL,
  run: ({ dead_links: deadLinks, ...input }, { cwd }, call) => check({ ...input, deadLinks, cwd, ...call }),
});

/** Clients cut long results, and a list of sections is ranked. */
const MOST_SECTIONS = 30;

function withBestSections<Result extends { sections: object[] }>(result: Result) {
  const { sections } = result;
  return {
    ...result,
    sections: sections.slice(0, MOST_SECTIONS),
    left_out: Math.max(0, sections.length - MOST_SECTIONS),
  };
}

const leftOut = z.int().describe("How many sections of lower rank are not listed.");

const affectedTool = defineMcpTool({
  name: "affected_docs",
  title: "The docs that a change may have made wrong",
  description:
    "Lists the sections of docs whose code has changed, the likeliest to be wrong first. After you change behaviour, call it with since set to HEAD or to your branch's base, read the first few, and correct what is no longer true.",
  input: optionsOf(affectedCommand, "paths", "since", "staged", "at"),
  output: {
    ...outcomeFields,
    sections: rows.describe("Each has file, line, end_line, heading, changes and commits."),
    left_out: leftOut,
  },
  hints: LOCAL,
  run: async (input, { cwd }) => withBestSections(await listAffected({ ...input, cwd })),
});

const aboutTool = defineMcpTool({
  name: "docs_about",
  title: "The docs that describe a file",
  description:
    "Lists the sections of docs that describe a source file or folder. Read them before you change what it does.",
  input: { path: text.describe("A source file or a folder."), ...optionsOf(aboutCommand, "at") },
  output: {
    ...outcomeFields,
    sections: rows.describe("Each has file, line, end_line, heading and through."),
    left_out: leftOut,
  },
  hints: LOCAL,
  run: async ({ path, at }, { cwd }) => withBestSections(await listAbout({ about: path, at, cwd })),
});

const recheckTool = defineMcpTool({
  name: "recheck",
  title: "Is an issue still true?",
  description:
    "Tells whether issues are still true of the code. Use it before you start on one, and ask the user what to do about an ambiguous one. Give one of issues, all and issue. It only reads GitHub.",
  input: {
    issues: z.array(z.int().positive()).optional().describe("Issue numbers on GitHub."),
    labels: z.array(text).optional().describe("With all, only issues that have all of these."),
    issue: z
      .strictObject({ number: z.int().positive(), title: z.string(), body: z.string(), created_at: text })
      .optional()
      .describe("An issue that you already have, with its date in ISO 8601. No network is used."),
    ...optionsOf(recheckCommand, "all", "repo", "since"),
  },
  output: {
    ...outcomeFields,
    results: rows.describe("Each has issue_number, class (clean, informative or ambiguous) and signals."),
  },
  hints: { readOnlyHint: true, openWorldHint: true },
  async run({ issue, ...input }, { cwd }, call) {
    if ([input.issues?.length, input.all, issue].filter(Boolean).length !== 1) {
      throw new SignalboxError("Give exactly one of issues, all and issue.");
    }
    const from = issue && { name: "issue.json", content: JSON.stringify(issue) };
    return recheck({ ...input, from, cwd, ...call });
  },
});

const specsTool = defineMcpTool({
  name: "show_specs",
  title: "The specs of a file",
  description:
    "Gives the constraints, contracts and decisions that a file or folder must keep. Read them before you edit it.",
  input: optionsOf(showCommand, "path"),
  output: { ...outcomeFields, specs: rows.describe("Each has spec_id, type, summary, detail, anchors and drifted.") },
  hints: LOCAL,
  run: ({ path }, { cwd }) => showSpecs({ path, cwd }),
});

const lessonsTool = defineMcpTool({
  name: "list_lessons",
  title: "The lessons for a path",
  description: "Gives what earlier recoveries taught about these paths: what to do there, and what to avoid.",
  input: optionsOf(lessonsCommand, "paths"),
  output: { ...outcomeFields, heuristics: rows.describe("Each has title, pattern, anti_pattern and confidence.") },
  hints: LOCAL,
  run: ({ paths }, { cwd }) => listHeuristics({ paths, cwd }),
});

const diagnoseTool = defineMcpTool({
  name: "diagnose",
  title: "Why is an agent stuck?",
  description:
    "Diagnoses a stuck task and proposes a correction, with no model. It runs and changes nothing: the user confirms with `signalbox recover --yes`. Say what is stuck with at least one argument other than plan.",
  input: {
    ...optionsOf(recoverCommand, "task", "plan", "blocker", "problem"),
    report: text.optional().describe("The text of the stuck agent's last report."),
    session: text.optional().describe("The id of a recent Claude Code or Codex session here, or latest."),
  },
  output: {
    ...outcomeFields,
    diagnosis: z
      .looseObject({})
      .nullable()
      .describe("category, confidence, evidence and action. Null if nothing is stuck."),
    correction: z.looseObject({}).nullable(),
  },
  hints: LOCAL,
  async run({ report, session, ...input }, { cwd }, call) {
    if (!(input.task || input.blocker || input.problem || report || session)) {
      throw new SignalboxError("Say what is stuck, with task, blocker, report, problem or session.");
    }
    if (input.plan || input.blocker) await requireOwnFiles(cwd, input.plan, input.blocker);
    const transcript = session && (await transcriptOf(session, cwd, call.signal));
    return recover({ ...input, reportText: report, transcript, cwd, ...call });
  },
});

async function transcriptOf(session: string, cwd: string, signal: AbortSignal): Promise<string> {
  const { transcripts } = await listTranscripts({ cwd, signal });
  const newestFirst = transcripts.toSorted((a, b) => b.modified.localeCompare(a.modified));
  const found = newestFirst.find(({ session_id }) => session === "latest" || session_id === session);
  if (found) return found.path;
  const known = newestFirst.flatMap(({ session_id }) => session_id ?? []).slice(0, 10);
  throw new SignalboxError(`This repository has no recent session ${session}. It has: ${known.join(", ") || "none"}.`);
}

export const readingTools = [checkTool, affectedTool, aboutTool, recheckTool, specsTool, lessonsTool, diagnoseTool];
