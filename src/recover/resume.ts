import { type Lesson, lessonsAsPrompt } from "../project/lessons.ts";
import { joinWords } from "../text/words.ts";
import type { Proposal } from "./corrections/proposal.ts";
import { needsReproduction } from "./corrections/reproduce-first.ts";
import type { Evidence } from "./evidence/gather.ts";
import { describeStale } from "./evidence/stale-names.ts";
import { extensionsPart, infrastructurePart, joinParts, part, quoted, taskParts } from "./prompts.ts";
import type { Diagnosis, RecoverResult } from "./result.ts";
import introduction from "./resume.md";
import { REPRODUCE_FIRST } from "./transcript/attempts.ts";

/** The command that goes on with the work, and a prompt that is complete without it. */
export function resumeWith(
  evidence: Evidence,
  diagnosis: Diagnosis,
  proposal: Proposal,
  done: string[],
  lessons: Lesson[],
): NonNullable<RecoverResult["resume"]> {
  const { packet, changes, staleNames, transcript } = evidence;
  const list = (items: string[]) => items.map((item) => `- ${item}`).join("\n");
  const isHandOver = diagnosis.category === "BUDGET_EXHAUSTION";
  const reproduces =
    !!transcript && needsReproduction(transcript.summary.stalls, diagnosis.decided_by) && REPRODUCE_FIRST;
  const guidance = joinParts(proposal.guidance, reproduces !== proposal.guidance && reproduces);
  const prompt = joinParts(
    introduction.trim(),
    part(`Why it stalled: ${diagnosis.category}`, list(diagnosis.evidence)),
    part("The correction", joinParts(guidance, quoted(proposal.attachment), proposal.fix && list(done))),
    taskParts(evidence),
    part("Its context", quoted(packet.text, 12_000)),
    part(
      "Names that have changed",
      list(staleNames.map(describeStale).filter((line) => !proposal.guidance?.includes(line))),
    ),
    part("Uncommitted changes in the working tree", list(changes?.files.slice(0, 50) ?? [])),
    isHandOver && part("Files that the last session edited", list(transcript?.filesEdited.slice(-50) ?? [])),
    isHandOver && part("What it said last", quoted(transcript?.lastReply)),
    infrastructurePart(evidence),
    part("Lessons from earlier work", lessonsAsPrompt(lessons)),
    extensionsPart(evidence),
  );
  return { command: nextCommand(evidence, proposal, isHandOver), prompt };
}

function nextCommand({ plan, task, transcript }: Evidence, { next }: Proposal, isHandOver: boolean): string | null {
  if (plan && task) return joinWords(["/adev:implement", next?.plan ?? plan.path, "--task", next?.task ?? task.id]);
  if (!transcript) return null;
  const { agent, session_id: id, subagent } = transcript.summary;
  // A full context is not worth going back to, and a subagent's session cannot be resumed.
  if (isHandOver || subagent || !id || !/^\w[\w-]*$/.test(id)) return agent;
  return agent === "claude" ? `claude --resume ${id}` : `codex resume ${id}`;
}
