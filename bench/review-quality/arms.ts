import { type Case, type Claim, opaque } from "./cases.ts";
import type { Trial, Unit } from "./trial.ts";

export const REVIEWERS = ["plain", "review"];
export const ARMS = [...REVIEWERS, "refuter", "judge"];

export interface Finding {
  finding_id: string;
  severity: string;
  file: string;
  line: number | null;
  claim: string;
  trigger?: string | null;
  disposition?: string;
  proof?: string | null;
}

export const reviewKey = (arm: string, one: Case) => opaque(arm, one.head);
export const judgeKey = (arm: string, one: Case) => opaque("judge", arm, one.head);
export const claimKey = ({ true: _, ...claim }: Claim) => opaque("refuter", claim);

/** What a reviewer shows its user. A plain request has no second opinion, so all that it says counts as confirmed. */
export function reported(result: { findings: Finding[] }): Finding[] {
  return result.findings
    .map((finding) => ({ disposition: "confirmed", ...finding }))
    .filter(({ disposition }) => disposition === "confirmed" || disposition === "unverified");
}

interface Sources {
  cases: Case[];
  claims: Claim[];
  trial: Trial;
  reviewFlags(one: Case): string[];
  /** In place of the detected commands. An empty one is not run. */
  commands: { build?: string | undefined; test?: string | undefined };
}

export function unitsOf(arm: string, { cases, claims, trial, reviewFlags, commands }: Sources): Unit[] {
  const unit = (one: Case, key: string, args: string[]) => ({
    key,
    arm,
    name: `${arm} ${one.id}`,
    cwd: one.folder,
    args,
  });
  const bench = (command: string, one: Case, facts = {}) => [command, JSON.stringify({ base: one.base, ...facts })];
  if (arm === "plain") return cases.map((one) => unit(one, reviewKey(arm, one), bench("read", one)));
  if (arm === "review") {
    const flags = Object.entries(commands).flatMap(([stage, line]) =>
      line === undefined ? [] : [`--${stage}-command`, line],
    );
    return cases.map((one) => {
      const key = reviewKey(arm, one);
      return unit(one, key, [
        "review",
        "--scope",
        "branch[main]",
        "--out",
        trial.path("out", key),
        ...flags,
        ...reviewFlags(one),
      ]);
    });
  }
  if (arm === "refuter") {
    return cases.flatMap((one) =>
      claims
        .filter((claim) => claim.case === one.id)
        .map((whole) => {
          const { file, line, claim, trigger } = whole;
          return unit(
            one,
            claimKey(whole),
            bench("verify", one, { claim: { file, line, claim, trigger }, ...commands }),
          );
        }),
    );
  }
  if (arm !== "judge") throw new Error(`There is no arm ${arm}. Choose from ${ARMS.join(", ")}.`);
  return cases.flatMap((one) =>
    REVIEWERS.flatMap((reviewer) => {
      const result = trial.result<{ findings: Finding[] }>(reviewKey(reviewer, one));
      // Numbered afresh, and without dispositions or proofs, so that the judge cannot tell who found them.
      const findings = (result ? reported(result) : []).map(({ file, line, claim, trigger }, index) => {
        return { number: index + 1, file, line, claim, trigger };
      });
      const known = one.defect && { file: one.file, line: one.line, defect: one.defect, trigger: one.trigger };
      return findings.length > 0 ? unit(one, judgeKey(reviewer, one), bench("judge", one, { findings, known })) : [];
    }),
  );
}
