import { BadProbeError, type Probe } from "../../findings/probe.ts";
import { observe } from "../../findings/run-probe.ts";
import type { Finding } from "../finding.ts";
import type { Round } from "./context.ts";
import type { StationAnswer } from "./station-role.ts";

/**
 * The answer without the merges that running disproves. Two proved findings are one defect only if the survivor's fix
 * mends the other too; otherwise fixing the survivor would leave a bug that no report shows.
 */
export async function withoutWrongMerges(round: Round, findings: Finding[], answer: StationAnswer) {
  const probeOf = (id: string | null) =>
    findings.find(({ finding_id, proof }) => finding_id === id && proof === "executed")?.probe;
  const checked = answer.dispositions.map(async (row) => {
    const [own, survivors] = [probeOf(row.finding_id), probeOf(row.duplicate_of)];
    if (row.disposition !== "duplicate-of" || !own || !survivors) return row;
    const isApart = await stillFails(round, { ...own, fix: survivors.fix });
    return isApart ? { ...row, disposition: "confirmed" as const, duplicate_of: null, severity: null } : row;
  });
  return { ...answer, dispositions: await round.run.all(checked) };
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
