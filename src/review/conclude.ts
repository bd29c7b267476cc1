import type { Health } from "../findings/health.ts";
import { fixtureOf, ruleOf } from "../findings/rule-probe.ts";
import { isProse } from "../project/file-roles.ts";
import { isAtLeast, isOpen, placeOf, type ReviewFinding, SEVERITIES, stands } from "./finding.ts";
import type { ReviewResult, RoundFacts } from "./result.ts";

/** Works out all that follows from a round's facts. Call it again after changing a finding. */
export function conclude(facts: RoundFacts): ReviewResult {
  const findings = facts.findings.toSorted(inReadingOrder);
  const having = (disposition: ReviewFinding["disposition"]) =>
    findings.filter((one) => one.disposition === disposition);
  const reasonOf = ({ finding_id, reason }: ReviewFinding) => ({ finding_id, reason: reason ?? "" });
  const open = findings.filter(isOpen);
  const probed = findings.filter(({ probe }) => probe);
  const clean = facts.complete && !needsAttention(facts);
  const describe = ({ status, detail }: Health["build"]) => `${status}: ${detail}`;
  return {
    ...facts,
    findings,
    clean,
    approved: clean && looksForBugs(facts.plan) && facts.follows_clean_round,
    recommendation: recommend(facts, clean),
    funnel: {
      produced: findings.length,
      confirmed: having("confirmed").length,
      unverified: having("unverified").length,
      duplicates: having("duplicate-of").length,
      rejected: having("rejected-with-reason").length,
      debunked: having("debunked").length,
    },
    dispositions: findings.map(({ finding_id, disposition, reason, duplicate_of, proof, probe }) => ({
      finding_id,
      disposition,
      ...(reason && { reason }),
      ...(duplicate_of && { duplicate_of }),
      ...(proof && {
        probe: proof === "executed" && probe ? (ruleOf(probe)?.id ?? "manual: command") : "none: confirmed by reading",
      }),
    })),
    ranked_plan: having("confirmed").map(({ finding_id, severity, file, line, fix, route, claim, evidence }) => {
      return { finding_id, severity, file, line: line ?? 0, fix, route: route ?? "human", claim, evidence };
    }),
    unverified: having("unverified").map(reasonOf),
    debunked: having("debunked").map(reasonOf),
    escalations: open.flatMap(({ finding_id, escalation: why }) => (why ? [{ finding_id, why }] : [])),
    permanent_checks: open.flatMap(({ finding_id, permanent_check: check }) => (check ? [{ finding_id, check }] : [])),
    build_test: { build: describe(facts.head_health.build), tests: describe(facts.head_health.tests) },
    probes: probed.map(indexProbe),
    probes_dir: "",
  };
}

/** Only such a round counts toward approval. A change to documentation alone has no bugs to look for. */
export function looksForBugs({ directions, files }: RoundFacts["plan"]): boolean {
  return (
    directions.some(({ name }) => name === "critical" || name === "correctness") ||
    files.every(({ path }) => isProse(path))
  );
}

export function needsAttention(facts: RoundFacts): boolean {
  return blockers(facts).length > 0 || brokenByChange(facts).length > 0;
}

/** The findings that keep a round from being clean: they stand at or above `fail_on`, or have returned after a fix. */
export function blockers(facts: RoundFacts): ReviewFinding[] {
  const counts = (one: ReviewFinding) => isAtLeast(one.severity, facts.fail_on) || one.history === "returned";
  return facts.findings.filter((one) => stands(one) && counts(one));
}

export function brokenByChange({ base_health, head_health }: RoundFacts): (keyof Health)[] {
  const stages = ["build", "tests"] as const;
  return stages.filter((stage) => head_health[stage].status === "failed" && base_health[stage].status !== "failed");
}

function recommend(facts: RoundFacts, clean: boolean): ReviewResult["recommendation"] {
  // Nothing was read, so there is nothing to vouch for.
  if (facts.round === null) return "CONDITIONAL";
  const standing = facts.findings.filter(stands);
  const needsRework = ({ disposition, severity, route }: ReviewFinding) =>
    disposition === "confirmed" && severity === "BLOCKER" && route === "human";
  if (standing.some(needsRework)) return "REJECT";
  const isDone = facts.definition_of_done.every(({ status }) => status !== "FAIL");
  return clean && isDone && !standing.some(({ severity }) => isAtLeast(severity, "MAJOR")) ? "APPROVE" : "CONDITIONAL";
}

function indexProbe(finding: ReviewFinding): ReviewResult["probes"][number] {
  const { finding_id, probe, probe_result } = finding;
  const rule = probe && ruleOf(probe);
  const fixture = rule && fixtureOf(probe);
  const verdicts = { proved: `RED on ${placeOf(finding)}`, passes: "GREEN", inconclusive: "INCONCLUSIVE" };
  const verdict = verdicts[probe_result?.status ?? "inconclusive"];
  const script = `${finding_id}/probe.json`;
  return {
    id: rule?.id ?? finding_id,
    script,
    fixture: fixture ? `${finding_id}/files/${fixture}.txt` : "",
    verdict,
    finding_id,
  };
}

function inReadingOrder(a: ReviewFinding, b: ReviewFinding): number {
  return (
    Number(isOpen(b)) - Number(isOpen(a)) ||
    Number(stands(b)) - Number(stands(a)) ||
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    Number(b.proof === "executed") - Number(a.proof === "executed") ||
    a.finding_id.localeCompare(b.finding_id, "en", { numeric: true })
  );
}
