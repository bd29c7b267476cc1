import type { BaseBranch } from "../git/base-branch.ts";
import { readIssueFile } from "./from-file.ts";
import { fetchNamed, fetchOpen, parseIssueNames } from "./from-github.ts";
import type { Judged } from "./judge.ts";
import { offeredDecisions, type RecheckOptions } from "./options.ts";
import { publish } from "./publish.ts";
import type { IssueResult, RecheckResult, Signal } from "./result.ts";
import { fetchBase, judgeAgainst, openSession, type Session } from "./session.ts";
import type { Subject } from "./subject.ts";

const STALENESS: Record<Signal["kind"], number> = {
  "fix-landed": 1000,
  "code-changed": 100,
  "path-missing": 10,
  "symbol-missing": 10,
  "dep-resolved": 5,
  "git-drift": 1,
};

/** Tells whether issues are still true of the code. Throws `SignalboxError` when it cannot run. */
export async function recheck(options: RecheckOptions): Promise<RecheckResult> {
  const named = parseIssueNames(options.issues ?? []);
  const session = await openSession(options, named.slug);
  const subjects = await readSubjects(session, named.numbers);
  const isSweep = options.all || (options.from !== undefined && subjects.length !== 1);
  const mode = isSweep ? "sweep" : options.fromDev ? "pipeline" : "standalone";

  const willWrite = options.comment || options.decide === "close";
  const base = willWrite && subjects.length > 0 ? await fetchBase(session) : null;
  const decided: Judged[] = [];
  for (const judged of await judgeAgainst(base, subjects, session))
    decided.push(await decide(judged, mode, base, session));
  await publish(decided, base, session);

  const results = decided.map(({ result }) => result);
  return {
    ...session.notes.outcome(),
    mode,
    judged_against: base && { branch: [base.remote, base.branch].filter(Boolean).join("/"), commit: base.commit },
    results: isSweep ? results.sort((a, b) => staleness(b) - staleness(a)) : results,
  };
}

function readSubjects({ options, github, notes, onProgress }: Session, numbers: number[]): Promise<Subject[]> {
  const { cwd = process.cwd(), from = "", all, labels = [] } = options;
  if (!github) return readIssueFile(cwd, from);
  if (!all) return fetchNamed(github, numbers, notes);
  return fetchOpen(github, labels, notes, (done) => onProgress({ phase: "listing issues", done, total: null }));
}

function staleness({ signals }: IssueResult): number {
  return signals.reduce((sum, { kind }) => sum + STALENESS[kind], 0);
}

/** Settles what is to happen to an ambiguous issue. An update is carried out here, and the issue judged once more. */
export async function decide(
  judged: Judged,
  mode: RecheckResult["mode"],
  base: BaseBranch | null,
  session: Session,
): Promise<Judged> {
  const { options, github, notes } = session;
  const { subject } = judged;
  if (!judged.result.blocking) return judged;
  const asked = { ...judged.result, options: mode === "sweep" ? [] : offeredDecisions(options) };
  const decision = options.decide ?? (mode === "sweep" ? null : await options.choose?.(asked, mode)) ?? null;
  const decided = { subject, result: { ...asked, decision } };
  if (decision !== "update" || !options.triage || !github || subject.number === null) return decided;

  await options.triage(subject.number);
  const second = { ...session, options: { ...options, afterUpdate: true, decide: undefined } };
  const [again] = await judgeAgainst(base, await fetchNamed(github, [subject.number], notes), second);
  return again ? decide(again, mode, base, second) : decided;
}
