import { z } from "zod";
import { squeeze } from "../../findings/citation.ts";
import { defineRole } from "../../runs/role.ts";
import type { Run } from "../../runs/run.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { type Finding, isOpen } from "../finding.ts";
import { isAboutBehaviour, kindOf } from "./directions.ts";
import grouperPrompt from "./grouper.md";
import { type Link, mergeLinked } from "./merge.ts";

const group = z.object({ survivor_id: z.string(), member_ids: z.array(z.string()) });
const role = defineRole("grouper", z.object({ groups: z.array(group) }));

export type Group = z.infer<typeof group>;

/** Merges all readers' claims of the same defect. Without the grouper's answer they stay apart, which loses nothing. */
export async function groupClaims(run: Run, said: Finding[]): Promise<Finding[]> {
  const findings = applyGroups(said, groupsByPlace(said));
  const open = findings.filter(isOpen);
  if (!mayRepeat(findings)) return findings;
  const claims = open.map(({ finding_id, file, line, quote, severity, claim, trigger, fix }) => {
    return { finding_id, file, line, quote, severity, claim, trigger, fix };
  });
  const { backend, model, effort } = run.agentFor(role.name);
  const result = await run.ask({
    id: "grouper",
    role,
    prompt: fillTemplate(grouperPrompt, { claims: codeBlock(JSON.stringify(claims, null, 2), "json") }),
    input: { claims },
    // Only the CLIs' own default models are known to take an effort.
    effort: effort ?? (!model && (backend === "claude" || backend === "codex") ? "low" : null),
    optional: true,
  });
  if (result.status === "failed") run.notes.warn(`The claims were not grouped: ${result.why}.`);
  return applyGroups(findings, result.status === "done" ? result.answer.groups : []);
}

function placeAndKind({ file, line, end_line, side, quote, direction }: Finding): string {
  return JSON.stringify([kindOf(direction), file, side, line, end_line, squeeze(quote)]);
}

/** Readers who quote the same code mean one defect, unless one of them has two things to say about it. */
function groupsByPlace(findings: Finding[]): Group[] {
  return [...groupBy(findings.filter(isOpen), placeAndKind).values()]
    .filter((same) => unique(same.map(({ raised_by }) => raised_by)).length === same.length)
    .map((same) => same.map(({ finding_id }) => finding_id))
    .map(([survivor_id = "", ...member_ids]) => ({ survivor_id, member_ids }));
}

/** A reader does not repeat itself, so claims that one reader made apart are different defects. */
function mayRepeat(findings: Finding[]): boolean {
  const readers = groupBy(findings, ({ finding_id, duplicate_of }) => duplicate_of ?? finding_id);
  const sets = findings
    .filter(isOpen)
    .map(({ finding_id }) => readers.get(finding_id)?.map((one) => one.raised_by) ?? []);
  return sets.some((one) => sets.some((other) => !one.some((reader) => other.includes(reader))));
}

/** A claim counts in the first group that names it, so overlapping groups cannot chain different defects together. */
export function applyGroups(findings: Finding[], groups: Group[]): Finding[] {
  const open = findings.filter(isOpen);
  const free = new Set(open.map(({ finding_id }) => finding_id));
  // A claim of style may get no refuter, so it never stands for a claim of behaviour.
  const isStyle = (id: string) => open.some((one) => one.finding_id === id && !isAboutBehaviour(one.direction));
  const named = groups
    .map(({ survivor_id, member_ids }) => [survivor_id, ...member_ids].filter((id) => free.delete(id)))
    .map((ids) => ids.sort((a, b) => Number(isStyle(a)) - Number(isStyle(b))));
  const wordForWord = [...groupBy(open, ({ file, line, claim }) => `${file}\0${line}\0${claim}`).values()];
  const sets = [...named, ...wordForWord.map((same) => same.map(({ finding_id }) => finding_id))];
  return mergeLinked(
    findings,
    sets.flatMap(([first = "", ...rest]) => rest.map((id): Link => [id, first])),
  );
}
