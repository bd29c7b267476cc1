import { markdownTable, markdownText } from "../../src/text/markdown.ts";
import { claimKey, type Finding, judgeKey, pooled, REVIEWERS, reviewKey } from "./arms.ts";
import type { Case, Claim } from "./cases.ts";
import type { Trial } from "./trial.ts";

interface Judgement {
  true: boolean;
  /** The case's defects that it describes, counted from 1. */
  known: number[];
}

export type Label = Judgement & { case: string; arm: string; finding_id: string };

interface Sources {
  cases: Case[];
  claims: Claim[];
  labels: Label[];
  trial: Trial;
  details: boolean;
}

type Labelled = Finding & Partial<Judgement>;
type Review = { of: Case; arm: string; jobs: number; characters: number; complete: boolean; findings: Labelled[] };

function share<T>(items: T[], holds: (item: T) => unknown): string {
  const some = items.filter(holds).length;
  return items.length === 0 ? "none" : `${some} of ${items.length} (${Math.round((100 * some) / items.length)}%)`;
}

const isSerious = ({ severity }: Finding) => /^(?:blocker|major)$/i.test(severity);
const isProved = ({ proof }: Finding) => proof === "executed";
const findingsOf = (reviews: Review[]) => reviews.flatMap(({ findings }) => findings);
const confirmedIn = (reviews: Review[]) => findingsOf(reviews).filter((one) => one.disposition === "confirmed");
const controls = (reviews: Review[]) => reviews.filter(({ of }) => of.defects.length === 0);
/** For each known defect, the findings that describe it. */
const bugs = (reviews: Review[], least: "clear" | "arguable" = "arguable") =>
  reviews.flatMap(({ of, findings }) =>
    of.defects.flatMap(({ strength }, index) =>
      strength === "clear" || least === "arguable" ? [findings.filter(({ known }) => known?.includes(index + 1))] : [],
    ),
  );
const jobs = (reviews: Review[]) => {
  const counts = reviews.map((review) => review.jobs);
  const mean = counts.reduce((sum, n) => sum + n, 0) / counts.length;
  return counts.length > 0 ? `${mean.toFixed(1)} (at most ${Math.max(...counts)})` : "none";
};

const FIGURES: Record<string, (reviews: Review[]) => string | number> = {
  "Reviews that are complete": (all) => share(all, ({ complete }) => complete),
  "Findings with no label, which count as false": (all) =>
    findingsOf(all).filter((one) => one.true === undefined).length,
  "Known bugs found": (all) => share(bugs(all), (found) => found.length > 0),
  "Clear ones found": (all) => share(bugs(all, "clear"), (found) => found.length > 0),
  "Known bugs found at major or above": (all) => share(bugs(all), (found) => found.some(isSerious)),
  "Of those found, with an executed proof": (all) =>
    share(
      bugs(all).filter((found) => found.length > 0),
      (found) => found.some(isProved),
    ),
  "Findings on controls": (all) => `${findingsOf(controls(all)).length} on ${controls(all).length} controls`,
  "Of those, at major or above": (all) => findingsOf(controls(all)).filter(isSerious).length,
  "Confirmed findings that are true": (all) => share(confirmedIn(all), (one) => one.true),
  "The same, at major or above": (all) => share(confirmedIn(all).filter(isSerious), (one) => one.true),
  "Confirmed findings with an executed proof": (all) => share(confirmedIn(all), isProved),
  "Prompt characters": (all) => all.reduce((sum, { characters }) => sum + characters, 0),
  "Jobs per review": jobs,
  "Jobs per control": (all) => jobs(controls(all)),
};

export function report(sources: Sources): string {
  const arms = REVIEWERS.map((arm) => sources.cases.flatMap((one) => readReview(arm, one, sources)));
  const rows = Object.entries(FIGURES).map(([name, figure]) => [name, ...arms.map((all) => `${figure(all)}`)]);
  const ended = ["Reviews that have ended", ...arms.map((all) => `${all.length} of ${sources.cases.length}`)];
  return [
    markdownTable(["", "One plain request", "signalbox review", "signalbox scan"], [ended, ...rows]),
    ...(sources.details ? [findingsTable(arms.flat())] : []),
    ...(sources.claims.length > 0 ? refuterTables(sources) : []),
    "Judgements of truth are model-labelled. A bug counts as found when a confirmed or unverified finding describes it.",
  ].join("\n\n");
}

function readReview(arm: string, of: Case, { trial, labels }: Sources): Review[] {
  const result = trial.result(reviewKey(arm, of));
  if (!result) return [];
  const judged = trial.result<{ labels: (Judgement & { number: number })[] }>(judgeKey(of))?.labels ?? [];
  const own = pooled(trial, of).filter((finding) => finding.arm === arm);
  const findings = own.map((finding) => {
    const given = labels.find((one) => one.case === of.id && one.arm === arm && one.finding_id === finding.finding_id);
    const label = given ?? judged.find(({ number }) => number === finding.number);
    return { ...finding, true: label?.true, known: label?.known };
  });
  const characters = trial.promptCharacters(arm, result.run_id);
  return [{ of, arm, jobs: result.usage.jobs, characters, complete: result.complete, findings }];
}

function table(header: string[], rows: unknown[][]): string {
  const cells = rows.map((row) => row.map((cell) => markdownText(`${cell ?? ""}`)));
  return markdownTable(header, cells);
}

function findingsTable(reviews: Review[]): string {
  const rows = reviews.flatMap(({ of, arm, findings }) =>
    findings.map((one) => {
      const said = `${one.file}:${one.line} ${one.claim}`;
      return [of.id, arm, one.finding_id, one.severity, one.proof ?? one.disposition, one.true, one.known, said];
    }),
  );
  return table(["Case", "Arm", "Id", "Severity", "Proof", "True", "Known", "Claim"], rows);
}

function refuterTables({ cases, claims, trial, details }: Sources): string[] {
  const chosen = claims.filter((claim) => cases.some(({ id }) => id === claim.case));
  const answered = chosen.flatMap((claim) => {
    const result = trial.result<{ verdict: string; proof: string | null; reason: string }>(claimKey(claim));
    return result?.complete ? [{ ...claim, ...result }] : [];
  });
  const [truths, falsehoods] = [answered.filter((one) => one.true), answered.filter((one) => !one.true)];
  const figures = [
    ["Claims answered", `${answered.length} of ${chosen.length}`],
    ["True claims kept", share(truths, ({ verdict }) => verdict !== "debunked")],
    ["True claims with an executed proof", share(truths, ({ proof }) => proof === "executed")],
    ["False claims removed", share(falsehoods, ({ verdict }) => verdict === "debunked")],
    ["False claims confirmed", share(falsehoods, ({ verdict }) => verdict === "confirmed")],
  ];
  const rows = answered.map((one) => [one.case, one.true, one.verdict, one.proof, one.claim, one.reason]);
  const each = table(["Case", "True", "Verdict", "Proof", "Claim", "Reason"], rows);
  return [markdownTable(["", "The refuter alone"], figures), ...(details ? [each] : [])];
}
