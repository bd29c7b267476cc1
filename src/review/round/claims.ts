import { checkCitation, findQuote, type Place, type Quotable } from "../../findings/citation.ts";
import { fingerprintOf } from "../../findings/fingerprint.ts";
import { truncate } from "../../text/terminal.ts";
import type { Finding } from "../finding.ts";
import type { Lane } from "../plan/prepared.ts";
import type { Round } from "./context.ts";
import { isAboutBehaviour } from "./directions.ts";
import type { Reported } from "./lane.ts";
import { specText } from "./sections.ts";

type Stated = "direction" | "source" | "severity" | "file" | "quote" | "claim" | "fix";

/** A claim with no number and no verdict. */
export function newClaim(facts: Pick<Finding, Stated> & Partial<Finding>): Finding {
  const { direction, source, severity, file, quote, claim, fix, ...more } = facts;
  return {
    finding_id: "",
    direction,
    source,
    severity,
    file,
    line: null,
    end_line: null,
    side: "head",
    quote,
    excerpt: null,
    claim,
    trigger: null,
    fix,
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
    ...more,
  };
}

/** No second reader has judged it yet. Every verdict of `unverified` comes with a reason. */
export function awaitsVerdict({ disposition, reason }: Finding): boolean {
  return disposition === "unverified" && reason === null;
}

export function turnDown(finding: Finding, disposition: "debunked" | "rejected-with-reason", reason: string): Finding {
  return { ...finding, disposition, reason, proof: null, route: null };
}

const NO_TRIGGER =
  /^[\s\p{P}]*(?:(?:n\/?a|none|null|unknown|tbd|not applicable|no (?:concrete )?trigger)[\s\p{P}]*)?$/iu;

/** What a lane said, at the place where its quote really stands, or debunked if it fails what code can check. */
export async function checkClaim(round: Round, lane: Lane, reported: Reported): Promise<Finding> {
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
export async function placeAt({ head, base, change }: Round, finding: Finding, place: Place): Promise<Finding> {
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
