import { groupBy } from "../../system/collections.ts";
import { type Finding, isOpen, SEVERITIES, stands } from "../finding.ts";
import { awaitsVerdict } from "./claims.ts";

/** Says that the first finding is the same defect as the second, which should survive. */
export type Link = [duplicate: string, survivor: string];

/**
 * Merges the open findings that the links join. A model wrote the links, so they may name nothing, form a chain or run
 * in a circle. Whatever they are, each group keeps exactly one open finding, with the best proof and the highest
 * severity that any member has.
 */
export function mergeLinked(findings: Finding[], links: Link[]): Finding[] {
  const open = new Map(findings.filter(isOpen).map((one) => [one.finding_id, one]));
  const parents = new Map<string, string>();
  const rootOf = (id: string): string => (parents.has(id) ? rootOf(parents.get(id) as string) : id);
  for (const [duplicate, survivor] of links) {
    const [from, to] = [rootOf(duplicate), rootOf(survivor)];
    if (open.has(duplicate) && open.has(survivor) && from !== to) parents.set(from, to);
  }

  const survivors = new Map<string, string>();
  const merged = new Map<string, Finding>();
  for (const [root, members] of groupBy(open.values(), ({ finding_id }) => rootOf(finding_id))) {
    const isRoot = ({ finding_id }: Finding) => Number(finding_id === root);
    const [best, ...rest] = members.sort((a, b) => weightOf(b) - weightOf(a) || isRoot(b) - isRoot(a)) as [
      Finding,
      ...Finding[],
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

export function asDuplicate(finding: Finding, survivor: string): Finding {
  return { ...finding, disposition: "duplicate-of", duplicate_of: survivor, merged_from: [], proof: null, route: null };
}

function weightOf(finding: Finding): number {
  if (finding.proof === "executed") return stands(finding) ? 4 : 3;
  if (finding.disposition === "confirmed") return 2;
  return awaitsVerdict(finding) ? 0 : 1;
}
