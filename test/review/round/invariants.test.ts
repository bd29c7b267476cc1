import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withCommitFiles } from "../../../src/git/commit-files.ts";
import { Git } from "../../../src/git/git.ts";
import { conclude } from "../../../src/review/conclude.ts";
import { DISPOSITIONS, isAtLeast, isOpen, SEVERITIES } from "../../../src/review/finding.ts";
import { readChange } from "../../../src/review/round/change.ts";
import { awaitsVerdict, forDisplay, newClaim, turnDown, withIds } from "../../../src/review/round/claims.ts";
import { numberedDiff } from "../../../src/review/round/diff-text.ts";
import { applyGroups } from "../../../src/review/round/merge.ts";
import { applyRulings } from "../../../src/review/round/rulings.ts";
import { createRepo } from "../../support/repo.ts";
import { sampleFacts } from "../samples.ts";

const severity = fc.constantFrom(...SEVERITIES);
const pick = fc.nat(11);
const drafts = fc.array(
  fc.record({
    direction: fc.constantFrom("critical", "code-style"),
    severity,
    claim: fc.constantFrom("a", "b", "c", "d", "e", "f", "g", "h"),
    verdict: fc.constantFrom(null, null, "read", "executed", "unverified", "debunked"),
  }),
  { maxLength: 10 },
);
const groups = fc.array(fc.record({ survivor: pick, members: fc.array(pick, { maxLength: 3 }) }), { maxLength: 3 });
const rulings = fc.array(
  fc.record({
    about: pick,
    disposition: fc.constantFrom(...DISPOSITIONS, "duplicate-of"),
    target: fc.option(pick),
    reason: fc.constantFrom(null, " ", "Because."),
  }),
  { maxLength: 14, size: "max" },
);

/** Indexes past the end name findings that do not exist. */
const idIn = (findings, index) => findings[index]?.finding_id ?? `critical-MAJ-${90 + index}`;

function refuted(finding) {
  const { verdict } = finding;
  if (!verdict || !isOpen(finding)) return finding;
  if (verdict === "debunked") return turnDown(finding, verdict, "False.");
  return verdict === "unverified"
    ? { ...finding, stage: "judged", reason: "Needs more." }
    : { ...finding, stage: "judged", disposition: "confirmed", proof: verdict };
}

function atStation(findings, rows, shown = findings) {
  const dispositions = rows.map(({ about, target, ...rest }) => {
    return {
      finding_id: idIn(findings, about),
      duplicate_of: target === null ? null : idIn(findings, target),
      ...rest,
    };
  });
  return applyRulings(findings, { dispositions, permanent_checks: [], escalations: [] }, true, shown);
}

describe("whatever the grouper and the station answer", () => {
  it("each claim ends with one disposition, and none is lost without a reason", () => {
    fc.assert(
      fc.property(drafts, groups, rulings, rulings, (made, grouping, first, second) => {
        const claims = withIds(
          made.map((draft, serial) =>
            newClaim({ ...draft, serial, source: "lane", file: "a.js", quote: "q", fix: "f" }),
          ),
        );
        const answer = grouping.map(({ survivor, members }) => {
          return { survivor_id: idIn(claims, survivor), member_ids: members.map((index) => idIn(claims, index)) };
        });
        const judged = applyGroups(claims, answer).map(refuted);
        const ruled = atStation(judged, first);
        const { findings, funnel } = conclude(
          sampleFacts({ findings: forDisplay(atStation(ruled, second, ruled.filter(awaitsVerdict))) }),
        );

        expect(findings.map(({ serial }) => serial).sort((a, b) => a - b)).toEqual(made.map((_, serial) => serial));
        const byId = new Map(findings.map((one) => [one.finding_id, one]));
        expect(byId.size).toBe(made.length);
        const { produced, ...ends } = funnel;
        expect([produced, Object.values(ends).reduce((sum, n) => sum + n, 0)]).toEqual([made.length, made.length]);
        for (const one of findings) {
          const absorbed = findings.filter(({ duplicate_of }) => duplicate_of === one.finding_id);
          expect(one.merged_from.toSorted()).toEqual(absorbed.map(({ finding_id }) => finding_id).sort());
          expect(one.proof !== null).toBe(one.disposition === "confirmed");
          if (one.proof === "executed") expect(one.verdict).toBe("executed");
          const end = one.disposition === "duplicate-of" ? byId.get(one.duplicate_of) : one;
          expect(end.disposition).not.toBe("duplicate-of");
          if (isOpen(end)) expect(isAtLeast(end.severity, made[one.serial].severity)).toBe(true);
          else expect(end.reason.trim()).not.toBe("");
        }
      }),
      { numRuns: 1000 },
    );
  });
});

describe("a numbered diff", () => {
  it("gives each line its true number, and has every line that changed", async () => {
    const lines = fc.array(fc.constantFrom("a", "b", "c", "", "@@ -1 +1 @@", "diff --git a b"), {
      maxLength: 60,
      size: "max",
    });
    const edits = fc.array(fc.tuple(fc.nat(60), fc.nat(3), fc.array(fc.constantFrom("x", "a"), { maxLength: 2 })), {
      maxLength: 4,
    });
    const cases = fc.sample(fc.tuple(lines, edits), 120).map(([before, changes], index) => {
      const after = [...before];
      for (const [at, removed, added] of changes) after.splice(at, removed, ...added);
      return { path: `f ${index}ü.txt`, before, after };
    });
    const repo = createRepo();
    const [base, head] = ["before", "after"].map((side) => {
      for (const one of cases) writeFileSync(join(repo.root, one.path), one[side].map((line) => `${line}\n`).join(""));
      return repo.commit(side);
    });
    const git = new Git(repo.root);
    const files = cases.map(({ path }) => ({ path, old_path: null, status: "modified" }));
    const change = await withCommitFiles(git, base, (old) =>
      withCommitFiles(git, head, (now) => readChange(git, old, now, files)),
    );

    for (const { path, before, after } of cases) {
      const rows = [...numberedDiff(change.get(path)).matchAll(/^(\d+) ([ +-])(.*)$/gm)];
      for (const [, number, mark, text] of rows) expect(text).toBe((mark === "-" ? before : after)[number - 1]);
      const numbers = (marks) => rows.filter((row) => marks.includes(row[2])).map((row) => Number(row[1]));
      const without = (all, mark) => all.filter((_, index) => !numbers(mark).includes(index + 1));
      expect(without(before, "-")).toEqual(without(after, "+"));
      expect(numbers(" +")).toEqual([...new Set(numbers(" +"))].sort((a, b) => a - b));
    }
  });
});
