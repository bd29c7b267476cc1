import type { BaseBranch } from "../git/base-branch.ts";
import { fetchNamed } from "./from-github.ts";
import type { Judged } from "./judge.ts";
import { offeredDecisions } from "./options.ts";
import type { RecheckResult } from "./result.ts";
import { judgeAgainst, type Session } from "./session.ts";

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
