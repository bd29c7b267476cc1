import { BadProbeError, type Probe } from "../../findings/probe.ts";
import { observe } from "../../findings/run-probe.ts";
import { groupBy } from "../../system/collections.ts";
import { type Finding, isOpen } from "../finding.ts";
import { provingProbe } from "../proved-fix.ts";
import type { Round } from "./context.ts";
import { applyRulings } from "./dispositions.ts";
import type { StationAnswer } from "./station-role.ts";

/**
 * The answer without the merges that running disproves. Two proved findings are one defect only if the survivor's fix
 * mends the other too; otherwise fixing the survivor would leave a bug that no report shows. That holds however they
 * were joined, so this looks at the groups that the answer would make, and not at its rows.
 */
export async function withoutWrongMerges(
  round: Round,
  findings: Finding[],
  answer: StationAnswer,
): Promise<StationAnswer> {
  const proofs = new Map(findings.map((one) => [one.finding_id, isOpen(one) ? provingProbe(one) : null]));
  const wasOpen = new Set(findings.filter(isOpen).map(({ finding_id }) => finding_id));
  const merged = applyRulings(findings, answer, false).filter((one) => one.duplicate_of && wasOpen.has(one.finding_id));
  /** What each member of a group is to be a duplicate of. Null for one that stays. */
  const homes = new Map<string, string | null>();
  const split = async ([survivor, members]: [string, Finding[]]) => {
    const kept = [survivor];
    homes.set(survivor, null);
    for (const { finding_id } of members) {
      const own = proofs.get(finding_id);
      const mends = async (id: string) =>
        !own || !(await stillFails(round, { ...own, fix: proofs.get(id)?.fix ?? [] }));
      const home = kept[(await round.run.all(kept.map(mends))).indexOf(true)] ?? null;
      homes.set(finding_id, home);
      if (!home) kept.push(finding_id);
    }
  };
  const groups = [...groupBy(merged, ({ duplicate_of }) => duplicate_of ?? "")];
  await round.run.all(groups.filter(([, members]) => members.some((one) => proofs.get(one.finding_id))).map(split));

  const rows = [...homes].map(([finding_id, home]) => {
    const said = answer.dispositions.find((row) => row.finding_id === finding_id);
    if (!home && said && said.disposition !== "duplicate-of") return said;
    const disposition = home ? ("duplicate-of" as const) : ("confirmed" as const);
    return { finding_id, disposition, duplicate_of: home, reason: null, severity: null, route: said?.route ?? null };
  });
  return { ...answer, dispositions: [...rows, ...answer.dispositions] };
}

function stillFails({ run, prepared, head }: Round, probe: Probe): Promise<boolean> {
  const look = async () => {
    try {
      const seen = await observe(run.workspace, probe, prepared.plan.commands, { commit: head.commit, fixed: true });
      return seen.showsDefect;
    } catch (error) {
      if (error instanceof BadProbeError) return false;
      throw error;
    }
  };
  return run.step("merge", look, { input: probe });
}
