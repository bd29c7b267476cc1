import { z } from "zod";
import { squeeze } from "../../findings/citation.ts";
import { statementOf } from "../../findings/finding.ts";
import { defineRole } from "../../runs/role.ts";
import type { Run } from "../../runs/run.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { isOpen, SEVERITIES, stands } from "../finding.ts";
import type { Claim } from "./claims.ts";
import { awaitsVerdict } from "./claims.ts";
import { isAboutBehaviour, kindOf } from "./directions.ts";
import { isFollowUp } from "./follow-up.ts";
import grouperPrompt from "./grouper.md";

const group = z.object({ survivor_id: z.string(), member_ids: z.array(z.string()) });
const role = defineRole("grouper", z.object({ groups: z.array(group) }));

export type Group = z.infer<typeof group>;

/** Merges all readers' claims of the same defect. Without the grouper's answer they stay apart, which loses nothing. */
export async function mergeClaims(run: Run, said: Claim[]): Promise<Claim[]> {
  const blind = (claims: Claim[]) => claims.filter(({ raised_by }) => !isFollowUp(raised_by));
  const findings = applyGroups(said, groupsByPlace(blind(said)));
  const open = findings.filter(isOpen);
  if (!mayRepeat(blind(findings))) return findings;
  const claims = open.map((one) => ({ ...statementOf(one), fix: one.fix }));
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

function placeAndKind({ file, line, end_line, side, quote, direction }: Claim): string {
  return JSON.stringify([kindOf(direction), file, side, line, end_line, squeeze(quote)]);
}

/** Readers who quote the same code mean one defect, unless one of them has two things to say about it. */
function groupsByPlace(findings: Claim[]): Group[] {
  return [...groupBy(findings.filter(isOpen), placeAndKind).values()]
    .filter((same) => unique(same.map(({ raised_by }) => raised_by)).length === same.length)
    .map((same) => same.map(({ finding_id }) => finding_id))
    .map(([survivor_id = "", ...member_ids]) => ({ survivor_id, member_ids }));
}

/** A reader does not repeat itself, so claims that one reader made apart are different defects. */
function mayRepeat(findings: Claim[]): boolean {
  const readers = groupBy(findings, ({ finding_id, duplicate_of }) => duplicate_of ?? finding_id);
  const sets = findings
    .filter(isOpen)
    .map(({ finding_id }) => readers.get(finding_id)?.map((one) => one.raised_by) ?? []);
  return sets.some((one) => sets.some((other) => !one.some((reader) => other.includes(reader))));
}

/** A claim counts in the first group that names it, so overlapping groups cannot chain different defects together. */
export function applyGroups(findings: Claim[], groups: Group[]): Claim[] {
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

/** Says that the first finding is the same defect as the second, which should survive. */
export type Link = [duplicate: string, survivor: string];

/**
 * Merges the open findings that the links join. A model wrote the links, so they may name nothing, form a chain or run
 * in a circle. Whatever they are, each group keeps exactly one open finding, with the best proof and the highest
 * severity that any member has.
 */
export function mergeLinked(findings: Claim[], links: Link[]): Claim[] {
  const open = new Map(findings.filter(isOpen).map((one) => [one.finding_id, one]));
  const parents = new Map<string, string>();
  const rootOf = (id: string): string => (parents.has(id) ? rootOf(parents.get(id) as string) : id);
  for (const [duplicate, survivor] of links) {
    const [from, to] = [rootOf(duplicate), rootOf(survivor)];
    if (open.has(duplicate) && open.has(survivor) && from !== to) parents.set(from, to);
  }

  const survivors = new Map<string, string>();
  const merged = new Map<string, Claim>();
  for (const [root, members] of groupBy(open.values(), ({ finding_id }) => rootOf(finding_id))) {
    const isRoot = ({ finding_id }: Claim) => Number(finding_id === root);
    const [best, ...rest] = members.sort((a, b) => weightOf(b) - weightOf(a) || isRoot(b) - isRoot(a)) as [
      Claim,
      ...Claim[],
    ];
    for (const { finding_id } of rest) survivors.set(finding_id, best.finding_id);
    merged.set(best.finding_id, {
      ...best,
      severity: SEVERITIES.find((name) => members.some(({ severity }) => severity === name)) ?? best.severity,
      merged_from: [...best.merged_from, ...rest.flatMap((one) => [one.finding_id, ...one.merged_from])],
    });
  }
  return findings.map((one) => {
    const survivor = survivors.get(one.duplicate_of ?? one.finding_id);
    return survivor ? asDuplicate(one, survivor) : (merged.get(one.finding_id) ?? one);
  });
}

export function asDuplicate(finding: Claim, survivor: string): Claim {
  return {
    ...finding,
    stage: "judged",
    disposition: "duplicate-of",
    duplicate_of: survivor,
    merged_from: [],
    proof: null,
    route: null,
  };
}

function weightOf(finding: Claim): number {
  if (finding.proof === "executed") return stands(finding) ? 4 : 3;
  if (finding.disposition === "confirmed") return 2;
  return awaitsVerdict(finding) ? 0 : 1;
}
