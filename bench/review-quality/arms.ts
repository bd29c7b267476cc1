import { dirname, extname } from "node:path/posix";
import { type Case, type Claim, opaque, withoutHistory } from "./cases.ts";
import type { Trial, Unit } from "./trial.ts";

export const REVIEWERS = ["plain", "review", "scan"];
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
export const judgeKey = (one: Case) => opaque("judge", one.head);
export const claimKey = ({ true: _, ...claim }: Claim) => opaque("refuter", claim);

type Said = { findings: Finding[] } | { would_open: Scanned[]; review_only: Scanned[] };
type Scanned = Finding & { description: string; justification: string; verdict: string | null };

/** What an arm shows its user. What had no second opinion counts as confirmed. */
export function reported(trial: Trial, arm: string, one: Case): Finding[] {
  const result = trial.result<Said>(reviewKey(arm, one));
  if (!result) return [];
  const findings =
    "findings" in result
      ? result.findings
      : [...result.would_open, ...result.review_only].map((said) => {
          return {
            ...said,
            claim: said.description,
            trigger: said.justification,
            disposition: said.verdict ?? "confirmed",
          };
        });
  return findings
    .map((finding) => ({ disposition: "confirmed", ...finding }))
    .filter(({ disposition }) => disposition === "confirmed" || disposition === "unverified");
}

/** Every arm's findings on a case, mixed by place, so that the judge cannot tell who made which. */
export function pooled(trial: Trial, one: Case): (Finding & { arm: string; number: number })[] {
  return REVIEWERS.flatMap((arm) => reported(trial, arm, one).map((finding) => ({ ...finding, arm })))
    .sort((a, b) => a.file.localeCompare(b.file) || opaque(a.claim).localeCompare(opaque(b.claim)))
    .map((finding, index) => ({ ...finding, number: index + 1 }));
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
  if (arm === "scan") {
    return cases.flatMap((one) =>
      one.defects.slice(0, 1).map(({ file }) => {
        const args = ["scan", "--paths", `${dirname(file)}/*${extname(file)}`, "--no-refute", "--max-issues", "1000"];
        return { ...unit(one, reviewKey(arm, one), args), cwd: withoutHistory(one) };
      }),
    );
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
            bench("verify", one, {
              claim: { file, line, claim, trigger },
              buildCommand: commands.build,
              testCommand: commands.test,
            }),
          );
        }),
    );
  }
  if (arm !== "judge") throw new Error(`There is no arm ${arm}. Choose from ${ARMS.join(", ")}.`);
  return cases.flatMap((one) => {
    const findings = pooled(trial, one).map(({ number, file, line, claim, trigger }) => {
      return { number, file, line, claim, trigger };
    });
    const known = one.defects.map(({ file, line, summary }, index) => ({ number: index + 1, file, line, summary }));
    return findings.length > 0 ? unit(one, judgeKey(one), bench("judge", one, { findings, known })) : [];
  });
}
