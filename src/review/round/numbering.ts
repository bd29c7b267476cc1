import type { Finding, Severity } from "../finding.ts";

const CODES: Record<Severity, string> = { BLOCKER: "BLK", MAJOR: "MAJ", MINOR: "MIN", NIT: "NIT", INFO: "INF" };

const prefixOf = ({ direction, severity }: Finding) => `${direction}-${CODES[severity]}-`;
const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));

/**
 * Gives the next free id to each finding that has none, or whose severity has changed since it got one. They are taken
 * in order of place, so ids never depend on which job ended first. Every other id stays, and references follow.
 */
export function numbered(findings: Finding[]): Finding[] {
  const last = new Map<string, number>();
  for (const { finding_id } of findings) {
    const [, prefix = "", n = "0"] = /^(.*-)(\d+)$/.exec(finding_id) ?? [];
    last.set(prefix, Math.max(last.get(prefix) ?? 0, Number(n)));
  }
  const due = findings
    .filter((one) => !one.finding_id.startsWith(prefixOf(one)))
    .sort((a, b) => compare(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0) || compare(a.claim, b.claim));
  const ids = new Map<Finding, string>();
  for (const one of due) {
    const n = (last.get(prefixOf(one)) ?? 0) + 1;
    last.set(prefixOf(one), n);
    ids.set(one, `${prefixOf(one)}${n}`);
  }
  const renamed = new Map([...ids].map(([{ finding_id }, id]) => [finding_id, id]));
  const follow = (id: string) => renamed.get(id) ?? id;
  return findings.map((one) => ({
    ...one,
    finding_id: ids.get(one) ?? one.finding_id,
    duplicate_of: one.duplicate_of && follow(one.duplicate_of),
    merged_from: one.merged_from.map(follow),
  }));
}
