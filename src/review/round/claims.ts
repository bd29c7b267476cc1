import { checkCitation, findQuote, type Place, type Quotable } from "../../findings/citation.ts";
import type { Finding } from "../../findings/finding.ts";
import { fingerprintOf } from "../../findings/fingerprint.ts";
import { truncate } from "../../text/terminal.ts";
import type { ReviewFinding, Severity } from "../finding.ts";
import { type Guidance, type Lane, specText } from "../plan/prepared.ts";
import type { Round } from "./context.ts";
import { isAboutBehaviour } from "./directions.ts";
import type { Reading, Reported } from "./reading.ts";

/** A finding while its round is under way. */
export type Claim = Finding & ReviewFinding;

type Stated = "direction" | "source" | "severity" | "file" | "quote" | "claim" | "fix";

/** A claim with no number and no verdict. */
export function newClaim(facts: Pick<Claim, Stated> & Partial<Claim>): Claim {
  return {
    finding_id: "",
    stage: "claimed",
    line: null,
    end_line: null,
    side: "head",
    excerpt: null,
    trigger: null,
    evidence: "",
    disposition: "unverified",
    reason: null,
    duplicate_of: null,
    merged_from: [],
    proof: null,
    origin: "unknown",
    route: null,
    probe: null,
    probe_result: null,
    fingerprint: null,
    history: null,
    introduced_in: null,
    escalation: null,
    permanent_check: null,
    fix_applied: false,
    ...facts,
  };
}

export function awaitsVerdict({ stage }: Claim): boolean {
  return stage === "claimed";
}

export function turnDown(finding: Claim, disposition: "debunked" | "rejected-with-reason", reason: string): Claim {
  return { ...finding, stage: "judged", disposition, reason, proof: null, route: null };
}

export function missingStandards({ missing_standards }: Guidance): Claim[] {
  return missing_standards.map(({ path, named_in }) =>
    newClaim({
      direction: "code-style",
      source: "standards",
      severity: "BLOCKER",
      file: named_in,
      side: "requirement",
      quote: path,
      claim: `${path} is named as a source of standards and is not there, so the change was not held to it.`,
      fix: `Restore ${path}, or take it out of ${named_in}.`,
      stage: "judged",
      disposition: "confirmed",
      reason: "The commit has no such file.",
      proof: "read",
      route: "human",
    }),
  );
}

const NO_TRIGGER =
  /^[\s\p{P}]*(?:(?:n\/?a|none|null|unknown|tbd|not applicable|no (?:concrete )?trigger)[\s\p{P}]*)?$/iu;

/** What the lanes said, each claim where its quote really stands, or debunked if it fails what code can check. */
export function checkClaims(round: Round, readings: Reading[]): Promise<Claim[]> {
  return Promise.all(readings.flatMap(({ lane, findings }) => findings.map((one) => checkClaim(round, lane, one))));
}

async function checkClaim(round: Round, lane: Lane, reported: Reported): Promise<Claim> {
  const { file, line, severity, claim } = reported;
  const direction = lane.directions?.find((name) => name === reported.direction) ?? lane.direction;
  const said = newClaim({
    direction,
    source: "lane",
    raised_by: lane.id,
    severity,
    file,
    line,
    quote: reported.quote ?? "",
    claim,
    trigger: NO_TRIGGER.test(reported.trigger ?? "") ? null : reported.trigger,
    fix: reported.fix.trim() || "The lane proposed none.",
    evidence: reported.evidence ?? "",
  });
  const place = await checkCitation(said, quotable(round));
  if ("invented" in place) return turnDown(said, "debunked", `Its citation does not hold: ${place.invented}.`);
  const placed = await placeAt(round, said, place);
  if (isAboutBehaviour(direction))
    return placed.trigger === null ? turnDown(placed, "debunked", "It names no concrete trigger.") : placed;
  if (!lane.directions) return placed;
  const rule = reported.standard ?? "";
  const source = round.prepared.standards.find(({ path, text }) => path && findQuote(text, rule, null))?.path;
  if (!source) return turnDown(placed, "debunked", "It is about style, and cites no written standard.");
  return { ...placed, evidence: `${source} says: ${rule}` };
}

export function quotable({ head, base, prepared }: Round): Quotable {
  const { plan, spec, decisions, standards, specs, lessons, focus, definition_of_done } = prepared;
  const texts = [spec, decisions, ...standards].flatMap((source) => source?.text ?? []);
  return {
    head,
    base,
    oldNames: new Map(plan.files.flatMap(({ path, old_path }) => (old_path ? [[path, old_path]] : []))),
    requirements: [
      ...texts,
      ...specs.map(specText),
      ...lessons.map(({ pattern }) => pattern),
      ...definition_of_done,
      focus ?? "",
    ],
  };
}

const LINES_AROUND = 3;
const MOST_LINES = 30;

/** Gives the finding its place, with the excerpt and the fingerprint of what stands there. */
export async function placeAt({ head, base, change }: Round, finding: Claim, place: Place): Promise<Claim> {
  const { file, line, end_line, side } = place;
  if (line === null)
    return { ...finding, ...place, fingerprint: await fingerprintOf(finding.direction, place, finding.quote) };
  const text = (await (side === "base" ? base.text(change.get(file)?.before.path ?? file) : head.text(file))) ?? "";
  const first_line = Math.max(1, line - LINES_AROUND);
  const lines = text
    .trimEnd()
    .split("\n")
    .slice(first_line - 1, (end_line ?? line) + LINES_AROUND);
  const excerpt = {
    first_line,
    text: lines
      .slice(0, MOST_LINES)
      .map((one) => truncate(one, 300))
      .join("\n"),
  };
  return { ...finding, ...place, excerpt, fingerprint: await fingerprintOf(finding.direction, place, text) };
}

const CODES: Record<Severity, string> = { BLOCKER: "BLK", MAJOR: "MAJ", MINOR: "MIN", NIT: "NIT", INFO: "INF" };

const prefixOf = ({ direction, severity }: Claim) => `${direction}-${CODES[severity]}-`;
const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));

/** Gives an id to each claim that has none. Jobs know it by that, whatever becomes of its severity. */
export function withIds(claims: Claim[]): Claim[] {
  return numbered(claims, ({ finding_id }) => finding_id === "");
}

/** The findings as a round shows them. An id there tells the severity, so one that no longer does is replaced. */
export function forDisplay(claims: Claim[]): ReviewFinding[] {
  return numbered(claims, (one) => !one.finding_id.startsWith(prefixOf(one))).map(({ stage: _, ...shown }) => shown);
}

/** Numbers are taken in order of place, so they never depend on which job ended first. References follow. */
function numbered(findings: Claim[], isDue: (claim: Claim) => boolean): Claim[] {
  const last = new Map<string, number>();
  for (const { finding_id } of findings) {
    const [, prefix = "", n = "0"] = /^(.*-)(\d+)$/.exec(finding_id) ?? [];
    last.set(prefix, Math.max(last.get(prefix) ?? 0, Number(n)));
  }
  const due = findings
    .filter(isDue)
    .sort((a, b) => compare(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0) || compare(a.claim, b.claim));
  const ids = new Map<Claim, string>();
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
