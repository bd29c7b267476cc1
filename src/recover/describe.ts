import type { Outcome } from "../system/outcome.ts";
import { joinWords } from "../text/words.ts";
import type { Proposal } from "./corrections/proposal.ts";
import type { Decision } from "./decide.ts";
import { evidenceLines } from "./diagnosis/assessment.ts";
import type { Evidence } from "./evidence/gather.ts";
import type { Correction, Diagnosis, RecoverResult } from "./result.ts";
import { STALL_KINDS } from "./transcript/summary.ts";

/** The result when nothing is stuck. Every other result adds to it. */
export function describeEvidence(evidence: Evidence): Omit<RecoverResult, keyof Outcome> {
  const { plan, task, spec, packet, accounts, errorOutput, changes, transcript, preflight } = evidence;
  return {
    status: "not_stuck",
    task: plan &&
      task && {
        id: task.id,
        title: task.title,
        plan: plan.path,
        specialist: task.specialist,
        depends_on: task.dependsOn,
      },
    evidence: {
      packet: packet.state,
      reports: accounts.map(({ source, status }) => ({ source, status })),
      spec: spec?.path ?? null,
      error_output: errorOutput !== "",
      changed_files: changes?.files ?? null,
      looked_for: transcript ? STALL_KINDS : [],
    },
    transcript: transcript?.summary ?? null,
    preflight,
    diagnosis: null,
    correction: null,
    needs: [],
    resume: null,
    record: null,
    outcome: null,
    patterns: [],
    heuristic: null,
  };
}

export function describeDiagnosis({ evidence, assessment, proposal }: Decision): Diagnosis {
  return {
    category: assessment.category,
    confidence: assessment.confidence,
    evidence: [...evidenceLines(assessment, ({ text }) => text), ...attemptLines(evidence)],
    action:
      proposal?.action ??
      "Give more evidence with --report, --problem or --transcript, or name the cause with --category.",
    decided_by: assessment.decidedBy,
  };
}

function attemptLines({ transcript }: Evidence): string[] {
  return (transcript?.summary.attempts ?? []).map(
    ({ turn, tried, seen }) => `Tried in turn ${turn}: ${tried}. Seen: ${seen}`,
  );
}

export function describeProposal({ details = [], guidance, edit, fix }: Proposal): Correction {
  return {
    details,
    guidance: guidance ?? null,
    edit: edit ? { path: edit.path, text: edit.lines.join("\n").trim(), applied: false } : null,
    fix: fix
      ? {
          command: fix.command && joinWords(fix.command),
          verify_command: fix.verify && joinWords(fix.verify),
          folder: fix.folder || ".",
          ran: false,
          verified: null,
        }
      : null,
    done: [],
    files: [],
  };
}

/** The questions that a proposal raises, less those that are settled. */
export function openQuestions(
  { question, edit, fix }: Proposal,
  settled: { applyEdit?: boolean | undefined; runFix?: boolean | undefined },
): RecoverResult["needs"] {
  const needs: RecoverResult["needs"] = [];
  if (question) needs.push({ flag: "--answer", question });
  if (edit && !settled.applyEdit) needs.push({ flag: "--apply-edit", question: `Write this to ${edit.path}?` });
  if (!question && (fix?.command || fix?.verify) && !settled.runFix) {
    const commands = [fix.command, fix.verify].flatMap((words) => (words ? [`\`${joinWords(words)}\``] : []));
    const purpose = fix.verify ? " to see whether the tool works now" : "";
    needs.push({
      flag: "--run-fix",
      question: `Run ${commands.join(", and then ")}${fix.folder && ` in ${fix.folder}`}${purpose}?`,
    });
  }
  return needs;
}
