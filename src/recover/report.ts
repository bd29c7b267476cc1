import {
  type Content,
  heading,
  inMarkdown,
  inTerminal,
  lines,
  notChecked,
  output,
  type Report,
  rows,
  stack,
  verbatim,
} from "../report/report.ts";
import type { Outcome } from "../system/outcome.ts";
import { count, printable } from "../text/terminal.ts";
import type { BlockerList, TranscriptList } from "./candidates.ts";
import { formatPreflight } from "./preflight/report.ts";
import { describePattern, type OutcomeResult } from "./record.ts";
import type { RecoverResult } from "./result.ts";
import { STALL_NAMES } from "./transcript/summary.ts";

/** These reports are titles, each with a few lines below it. */
interface Part {
  title: string;
  items?: Content[];
  /** Text to be read or copied as it is. */
  quoted?: string | null | undefined;
}

type Parts = (Part | false | null | undefined)[];

function partsReport<Result extends Outcome>(partsOf: (result: Result) => Parts) {
  const shown = ({ title: name, items = [], quoted }: Part) => [
    inTerminal(lines(heading(name), rows([...items, quoted && verbatim(printable(quoted).replaceAll("##[", "## ["))]))),
    inMarkdown(stack(heading(name), rows(items), output(quoted ?? null))),
  ];
  return (result: Result): Report => ({
    outcome: result,
    body: stack(notChecked(result), ...partsOf(result).map((part) => part && shown(part))),
  });
}

function evidencePart({ evidence, task, transcript, preflight }: RecoverResult): Part {
  const { packet, reports, spec, error_output, changed_files } = evidence;
  const accounts = reports.map(({ source, status }) => (status ? `${source} (${status})` : source));
  const skipped =
    transcript && `${transcript.unknown_lines} unknown and ${transcript.unreadable_lines} unreadable lines skipped`;
  const size =
    transcript && `${transcript.agent}, ${count(transcript.turns, "turn")}, ${count(transcript.calls, "call")}`;
  const hasSkipped = transcript && transcript.unknown_lines + transcript.unreadable_lines > 0;
  const ofPlan = [
    `Context packet: ${packet}`,
    `Subagent report: ${accounts.join(", ") || "not found"}`,
    `Plan task: ${task ? `Task ${task.id}, "${task.title}", in ${task.plan}` : "none"}`,
    `Spec: ${spec ?? "not found"}`,
  ];
  return {
    title: "Evidence collected",
    items: [
      transcript && `Transcript: ${transcript.path} (${size}${hasSkipped ? `; ${skipped}` : ""})`,
      ...(transcript && !task && reports.length === 0 ? [] : ofPlan),
      `Error output: ${error_output ? "found" : "none"}`,
      changed_files &&
        `Git changes: ${changed_files.length > 0 ? `${count(changed_files.length, "file")} modified` : "no changes"}`,
      preflight?.skipped && formatPreflight(preflight),
    ],
  };
}

/** A transcript can be stuck in ways that no rule knows, so it is never said to be fine. */
function noStallPart({ evidence: { looked_for = [] }, transcript }: RecoverResult): Part {
  if (looked_for.length === 0) return { title: "Nothing is stuck." };
  if (transcript?.stalls.length) {
    return {
      title: "The rules saw this, but the model that read the transcript found no stall:",
      items: [
        ...transcript.stalls.map(({ summary }) => [inTerminal("- "), summary]),
        "If the work is stuck all the same, describe that with --problem, or run this without --agent.",
      ],
    };
  }
  return {
    title: "No known pattern was found at the end of this transcript. These were looked for:",
    items: [
      ...looked_for.map((kind) => [inTerminal("- "), STALL_NAMES[kind]]),
      "If it is stuck in another way, describe that with --problem. With --agent, a model reads it too.",
    ],
  };
}

function diagnosisParts(result: RecoverResult): Parts {
  const { diagnosis, correction, preflight, status } = result;
  const isProposed = status === "unconfirmed" || status === "pending";
  const { edit, details = [], done = [], guidance } = correction ?? {};
  return [
    evidencePart(result),
    preflight?.passed === false && {
      title: "Infrastructure Preflight: FAILED",
      quoted: formatPreflight(preflight).split("\n").slice(2, -2).join("\n"),
    },
    diagnosis
      ? {
          title: `Diagnosis: ${diagnosis.category ?? "unclear"} (${diagnosis.confidence} confidence)`,
          items: diagnosis.evidence.map((line) => [inTerminal("- "), line]),
        }
      : noStallPart(result),
    diagnosis && {
      title: isProposed ? "Proposed corrective action" : "Corrective action",
      items: [diagnosis.action, ...details, ...done],
    },
    edit && { title: `${edit.applied ? "Added to" : "Proposed addition to"} ${edit.path}`, quoted: edit.text },
    isProposed && !edit && !correction?.fix && !!guidance && { title: "The agent would be told", quoted: guidance },
  ];
}

function endingParts({
  status,
  needs,
  resume,
  preflight,
  correction,
  patterns,
  record,
  outcome,
  diagnosis,
  heuristic,
}: RecoverResult): Parts {
  const open = { unconfirmed: "Nothing was written.", pending: "The correction is not made yet." }[status as string];
  return [
    resume && { title: "Prompt for the agent", quoted: resume.prompt },
    (needs.length > 0 || !!open) && {
      title: [open, needs.length > 0 && "To answer, run this again with:"].filter(Boolean).join(" "),
      items: needs.map(({ flag, question }) => `${flag.padEnd(14)} ${question}`),
    },
    status === "blocked" && {
      title: "Resume is blocked.",
      items: [
        correction?.fix?.verified === false &&
          "The tool still fails. Mend it, or give another --fix-command, and run this again.",
        preflight?.passed === false &&
          "Mend the infrastructure and run this again, or bypass it with --no-infra (the user's decision only).",
      ],
    },
    resume && { title: "Ready to resume.", items: [resume.command && `Next step: ${resume.command}`] },
    ...patterns.map(describePattern).map(([title = "", ...items]) => ({ title, items })),
    !!record && {
      title: `Recovery record saved: ${record}`,
      items: [
        `Root cause: ${diagnosis?.category}`,
        `Outcome: ${outcome}`,
        status === "ready" &&
          outcome === "deferred" &&
          `Once the task works: signalbox recover outcome ${record.split("/").at(-1)} resolved`,
        ...(heuristic?.contradicts.map((id) => `Contradicts the heuristic ${id}`) ?? []),
      ],
    },
    heuristic && {
      title: `Heuristic written: ${heuristic.id} (scope: ${heuristic.scope}, confidence: ${heuristic.confidence})`,
    },
  ];
}

export const recoverReport = partsReport((result: RecoverResult) => [
  ...diagnosisParts(result),
  ...endingParts(result),
]);

/** What a user at a terminal reads before confirming, and what is left to read afterwards. */
export const diagnosisReport = partsReport(diagnosisParts);
export const endingReport = partsReport((result: RecoverResult) => {
  const { done = [], details = [], fix } = result.correction ?? {};
  return [
    done.length > 0 && { title: "Done", items: [...done, ...(fix?.verified === false ? details : [])] },
    ...endingParts(result),
  ];
});

export function blockerLine({ path, category, summary }: BlockerList["blockers"][number]): string {
  return `${path.split("/").at(-1)}: ${category ? `${category}, ` : ""}${summary}`;
}

export const blockersReport = partsReport(({ blockers }: BlockerList) => [
  { title: "Recent blockers", items: blockers.map(blockerLine) },
  { title: "Choose one with --blocker FILE, or name a task with --task N." },
]);

export function transcriptLine({
  stalls,
  modified,
  agent,
  subagent,
  request,
}: TranscriptList["transcripts"][number]): string {
  const state = stalls[0] ? `stalled (${stalls[0].kind.replace("_", " ")})` : "no stall found";
  return `${state}, ${modified.slice(0, 16).replace("T", " ")} UTC, ${agent}${subagent ? " subagent" : ""}: ${request}`;
}

export const transcriptsReport = partsReport(({ transcripts }: TranscriptList) => [
  ...transcripts.map((one) => ({ title: transcriptLine(one), items: [one.stalls[0]?.summary, one.path] })),
  {
    title:
      transcripts.length > 0
        ? "Diagnose one with --transcript FILE."
        : "This repository has no recent Claude Code or Codex transcripts. Look further back with --days.",
  },
]);

export const outcomeReport = partsReport(({ record, outcome }: OutcomeResult) => [{ title: `${record}: ${outcome}` }]);
