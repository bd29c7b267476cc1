import { z } from "zod";
import { defineRole } from "../../runs/role.ts";
import type { Run } from "../../runs/run.ts";
import { groupBy } from "../../system/collections.ts";
import { codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { type Finding, isOpen } from "../finding.ts";
import grouperPrompt from "./grouper.md";
import { type Link, mergeLinked } from "./merge.ts";

const group = z.object({ survivor_id: z.string(), member_ids: z.array(z.string()) });
const role = defineRole("grouper", z.object({ groups: z.array(group) }));

export type Group = z.infer<typeof group>;

/** Merges one direction's claims of the same defect. Without an answer they stay apart, which loses nothing. */
export async function groupClaims(run: Run, direction: string, findings: Finding[]): Promise<Finding[]> {
  const open = findings.filter(isOpen);
  if (!mayRepeat(open)) return findings;
  const claims = open.map(({ finding_id, file, line, quote, severity, claim, trigger, fix }) => {
    return { finding_id, file, line, quote, severity, claim, trigger, fix };
  });
  const { backend, model, effort } = run.agentFor(role.name);
  const result = await run.ask({
    id: `grouper/${direction}`,
    role,
    prompt: fillTemplate(grouperPrompt, { claims: codeBlock(JSON.stringify(claims, null, 2), "json") }),
    input: { claims },
    // Only the CLIs' own default models are known to take an effort.
    effort: effort ?? (!model && (backend === "claude" || backend === "codex") ? "low" : null),
    optional: true,
  });
  if (result.status === "failed") run.notes.warn(`The claims of ${direction} were not grouped: ${result.why}.`);
  return applyGroups(findings, result.status === "done" ? result.answer.groups : []);
}

/** One lane does not repeat itself, unless it says two things about the same line. The station merges what is left. */
function mayRepeat(claims: Finding[]): boolean {
  const distinct = (keyOf: (one: Finding) => unknown) => new Set(claims.map(keyOf)).size;
  const places = distinct(({ file, line }) => `${file}\0${line}`);
  return distinct(({ raised_by }) => raised_by) > 1 || places < claims.length;
}

/** A claim counts in the first group that names it, so overlapping groups cannot chain different defects together. */
export function applyGroups(findings: Finding[], groups: Group[]): Finding[] {
  const open = findings.filter(isOpen);
  const free = new Set(open.map(({ finding_id }) => finding_id));
  const named = groups.map(({ survivor_id, member_ids }) =>
    [survivor_id, ...member_ids].filter((id) => free.delete(id)),
  );
  const wordForWord = [...groupBy(open, ({ file, line, claim }) => `${file}\0${line}\0${claim}`).values()];
  const sets = [...named, ...wordForWord.map((same) => same.map(({ finding_id }) => finding_id))];
  return mergeLinked(
    findings,
    sets.flatMap(([first = "", ...rest]) => rest.map((id): Link => [id, first])),
  );
}
