import { z } from "zod";
import { squeeze } from "../../findings/citation.ts";
import { defineRole } from "../../runs/role.ts";
import { hasWord } from "../../text/names.ts";
import { DISPOSITIONS, isOpen, ROUTES } from "../finding.ts";
import type { ReviewPlan, RoundFacts } from "../result.ts";
import type { Claim } from "./claims.ts";
import { awaitsVerdict, turnDown } from "./claims.ts";
import { asDuplicate, type Link, mergeLinked } from "./merge.ts";
import { severitySchema, words } from "./reading.ts";

const rows = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.object(shape)).default([]);

const answer = z.object({
  dispositions: z.array(
    z.object({
      finding_id: z.string(),
      reason: words,
      disposition: z.enum(DISPOSITIONS),
      duplicate_of: words,
      route: z.enum(ROUTES).nullable().default(null),
      severity: severitySchema.nullable().default(null),
    }),
  ),
  intentional_deviations: rows({ claim: z.string(), canonicalize_as: z.string() }),
  permanent_checks: rows({ finding_id: z.string(), check: z.string() }),
  escalations: rows({ finding_id: z.string(), why: z.string() }),
  definition_of_done: rows({ criterion: z.string(), notes: words, status: z.enum(["PASS", "FAIL", "N/A"]) }),
});
export const station = defineRole("station", answer);

export type StationAnswer = z.infer<typeof answer>;

type Ruling = StationAnswer["dispositions"][number];

/**
 * Applies what the station may decide about the open findings that it was shown. Rows for any other id are ignored, as is
 * each row after an id's first. A finding with no usable row stays as it was.
 */
export function applyRulings(
  findings: Claim[],
  answer: StationAnswer,
  hasDecisions: boolean,
  shown = findings,
): Claim[] {
  const ids = new Set(shown.filter(isOpen).map(({ finding_id }) => finding_id));
  const rowOf = <Row extends { finding_id: string }>(rows: Row[], { finding_id }: Claim) =>
    ids.has(finding_id) ? rows.find((row) => row.finding_id === finding_id) : undefined;
  const links: Link[] = [];
  const ruled = findings.map((finding) => {
    const ruling = rowOf(answer.dispositions, finding);
    const target = ruling?.disposition === "duplicate-of" ? ruling.duplicate_of : null;
    if (target && ids.has(target)) links.push([finding.finding_id, target]);
    return {
      ...(ruling ? applyRuling(finding, ruling, hasDecisions) : finding),
      permanent_check: rowOf(answer.permanent_checks, finding)?.check.trim() || finding.permanent_check,
      escalation: rowOf(answer.escalations, finding)?.why.trim() || finding.escalation,
    };
  });

  // A repeat of a claim that was turned down falls with it, unless it has a verdict of its own.
  const closed = new Set(ruled.filter((one) => !isOpen(one)).map(({ finding_id }) => finding_id));
  const repeats = new Map(links.filter(([, target]) => closed.has(target)));
  const merged = mergeLinked(ruled, links);
  const fallen = new Map(merged.filter(awaitsVerdict).map(({ finding_id }) => [finding_id, repeats.get(finding_id)]));
  const settled = merged.map((one) => {
    const target = fallen.get(one.duplicate_of ?? one.finding_id);
    return target ? asDuplicate(one, target) : one;
  });
  const absorbedBy = (id: string) =>
    settled.filter(({ duplicate_of }) => duplicate_of === id).map((one) => one.finding_id);
  return settled.map((one) => ({ ...one, merged_from: absorbedBy(one.finding_id) }));
}

/** A verdict can be lowered with a reason, and never raised: only a refuter or a probe can do that. */
function applyRuling(finding: Claim, ruling: Ruling, hasDecisions: boolean): Claim {
  const said = ruling.reason?.trim() || null;
  const isFirst = awaitsVerdict(finding);
  const overruled =
    finding.proof === "executed" ? "the probe" : finding.source === "lane" ? "the refuter" : "the search";
  const reason = said && (isFirst ? said : `The station overruled ${overruled}: ${said}`);
  const kept = {
    ...finding,
    route: ruling.route ?? finding.route,
    severity: (said && ruling.severity) || finding.severity,
  };
  switch (ruling.disposition) {
    case "confirmed":
      return isFirst ? { ...kept, stage: "judged", disposition: "confirmed", proof: "read", reason } : kept;
    case "unverified":
      return reason && (isFirst || finding.proof)
        ? { ...kept, stage: "judged", disposition: "unverified", proof: null, reason }
        : kept;
    case "debunked":
      return reason ? turnDown(finding, "debunked", reason) : finding;
    case "rejected-with-reason":
      // Only a person rejects, and the one record of that which the station sees is decisions.md.
      return reason ? turnDown(finding, hasDecisions ? "rejected-with-reason" : "debunked", reason) : finding;
    case "duplicate-of":
      return finding;
  }
}

/** Gives an open finding its route, and escalates a suspicion in a risky place whether or not the station did. */
export function routed(finding: Claim, { files }: ReviewPlan): Claim {
  if (!isOpen(finding)) return { ...finding, route: null, escalation: null, permanent_check: null };
  if (finding.disposition === "confirmed") {
    const route = finding.route ?? (finding.proof === "executed" ? "auto-fix" : "human");
    return { ...finding, route: finding.history === "returned" ? "human" : route, escalation: null };
  }
  const risky = files.find(({ path, risk }) => path === finding.file && risk === "high")?.risk_reason;
  const stake = risky ?? (["security", "data-integrity"].includes(finding.direction) ? finding.direction : null);
  const escalation =
    finding.escalation ?? (stake && `Suspected and not shown, where the risk is high (${stake}): ${finding.claim}`);
  return { ...finding, route: "human", escalation, permanent_check: null };
}

/** One row for each of the project's criteria, which are written `ID: statement`. One that was not assessed has not passed. */
export function definitionOfDone(
  criteria: string[],
  rows: StationAnswer["definition_of_done"],
): RoundFacts["definition_of_done"] {
  return criteria.map((criterion) => {
    const [id = "", ...rest] = criterion.split(": ");
    const row = rows.find((one) => hasWord(one.criterion, id) || squeeze(one.criterion) === squeeze(rest.join(": ")));
    return {
      criterion,
      status: row?.status ?? "FAIL",
      notes: row ? (row.notes ?? "") : "The station did not assess it.",
    };
  });
}
