import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createRepo } from "../../support/repo.ts";
import { claim, confirms, halfClaim, lanes, MEAN, ONE_LANE, probe, regression, review, ruling } from "./support.ts";

const oneClaim = lanes({ critical: [claim()] });

describe("the station", () => {
  it("merges across directions into the claim that is proved", async () => {
    const { said } = await review(
      regression(),
      {
        lane: lanes({
          critical: [claim()],
          correctness: [claim({ quote: "const total", claim: "The empty case is gone.", severity: "BLOCKER" })],
        }),
        refuter: ({ input }) => confirms(input.claim.severity === "MAJOR" ? probe() : null)(),
        station: () => ({
          dispositions: [
            ruling(
              { finding_id: "critical-MAJ-1" },
              { disposition: "duplicate-of", duplicate_of: "correctness-BLK-1" },
            ),
          ],
        }),
      },
      ["--directions", "critical,correctness", "--lanes", "1"],
    );
    expect(said("NaN")).toMatchObject({
      finding_id: "critical-BLK-1",
      proof: "executed",
      merged_from: ["correctness-BLK-1"],
    });
    expect(said("empty case").duplicate_of).toBe("critical-BLK-1");
  });

  it("reads decisions.md, and tells an intentional deviation from a bug", async () => {
    const repo = regression({
      "plans/topic/design/refined.md": "The mean of nothing is 0.\n",
      "plans/topic/design/decisions.md": "An empty mean is NaN.\n",
    });
    const deviation = { claim: "An empty mean is NaN.", canonicalize_as: "Say so in the spec." };
    const { code, result, agent } = await review(repo, {
      lane: oneClaim,
      station: ({ input }) => ({
        dispositions: [ruling(input.claims[0], { disposition: "rejected-with-reason", reason: "Decided." })],
        intentional_deviations: [deviation],
      }),
    });
    expect(agent.asked("station")[0].prompt).toContain("An empty mean is NaN.");
    expect([code, result.funnel.rejected, result.intentional_deviations]).toEqual([0, 1, [deviation]]);
  });

  it("walks the Definition of Done with no claim to judge, and passes nothing that it skips", async () => {
    const entry = (n, text) => `**ACTION-REVIEW-TEST-${n}** \`[review]\` \`[DoD]\` — ${text}\n\n* Applies: always.\n\n`;
    const repo = regression({
      "docs/actions/reviewing.md": entry(101, "Each change has a test.") + entry(102, "Docs are current."),
    });
    const rows = [
      { criterion: "ACTION-REVIEW-TEST-101", status: "PASS", notes: "It has." },
      { criterion: "Invented", status: "FAIL" },
    ];
    const { result } = await review(repo, { station: () => ({ dispositions: [], definition_of_done: rows }) });
    expect(result.definition_of_done.map(({ status, notes }) => [status, notes])).toEqual([
      ["PASS", "It has."],
      ["FAIL", "The station did not assess it."],
    ]);
    expect([result.complete, result.recommendation]).toEqual([true, "CONDITIONAL"]);
  });

  it("has an unproved suspicion in a risky place put at the top", async () => {
    const repo = regression();
    repo.commit("Migrate", { "migrations/002.sql": "ALTER TABLE users DROP COLUMN email;\n" });
    const { code, result } = await review(repo, {
      lane: lanes({ critical: [claim({ file: "migrations/002.sql", quote: "DROP COLUMN email" }), halfClaim()] }),
      refuter: () => ({ verdict: "unverified", reason: "It needs the production schema.", probe: null }),
    });
    expect([code, result.funnel.unverified, result.escalations.length]).toEqual([2, 2, 1]);
    const report = repo.read("plans/topic/reviews/round-1/review.md");
    expect(report.split("\n")[2]).toBe("## Escalations");
    expect(report.split("## To check again")[1]).toContain("It needs the production schema.");
  });
});

describe("what code adds", () => {
  it("names the branch of a stack that wrote a line, and skips what that branch has mended", async () => {
    const repo = createRepo({ "README.md": "Figures.\n" });
    repo.git("checkout", "--quiet", "-b", "lower");
    repo.commit("Add stats", { "src/stats.js": MEAN });
    repo.git("checkout", "--quiet", "-b", "topic");
    repo.commit("Add more", { "src/more.js": "exports.more = 1;\n" });
    repo.git("checkout", "--quiet", "lower");
    repo.edit("src/stats.js", "n / 3", "n / 2").commit("Mend half");
    repo.git("checkout", "--quiet", "topic");
    const { said, agent } = await review(repo, { lane: lanes({ critical: [claim(), halfClaim()] }) }, [
      ...ONE_LANE,
      "--scope",
      "branch[main]",
    ]);
    expect([said("NaN").introduced_in.branch, said("third").disposition]).toEqual(["lower", "debunked"]);
    expect(agent.asked("refuter")).toHaveLength(1);
  });

  it("blocks on a configured standard that is missing", async () => {
    const { code, result } = await review(regression({ "signalbox.yaml": "review:\n  standards: [STYLE.md]\n" }));
    expect([code, result.findings]).toMatchObject([
      2,
      [{ severity: "BLOCKER", source: "standards", file: "signalbox.yaml" }],
    ]);
  });
});

/** Enough of ACDSL to run one rule. Like the real one, it also exits 1 for a rule that is malformed. */
const ACDSL = `#!/usr/bin/env node
const fs = require("node:fs");
if (!process.argv.includes("-rule")) { console.log("acdsl: 3 rule(s) OK"); process.exit(0); }
const [, verifier, anchor] = /^\\/\\/acdsl:\\S+ (\\S+) anchor="(.*?)"/.exec(fs.readFileSync("probe.acdsl", "utf8"));
const [program, ...args] = JSON.parse(fs.readFileSync("acdsl/registry.local.json", "utf8"))[verifier].argv;
fs.writeFileSync("list", fs.readdirSync("src").map((name) => "src/" + name).filter((path) => new RegExp(anchor).test(path)).join("\\n"));
process.exit(require("node:child_process").spawnSync(program, [...args, "list"], { stdio: "inherit" }).status);
`;

const VERIFIER = `const fs = require("node:fs");
for (const path of fs.readFileSync(process.argv[2], "utf8").split("\\n").filter(Boolean)) {
  const line = fs.readFileSync(path, "utf8").split("\\n").findIndex((text) => text.includes("n / 3"));
  if (line >= 0) { console.log(path + ":" + (line + 1) + ": a third"); process.exitCode = 1; }
}`;

describe("in an ACDSL repository", () => {
  const rule = ({ file = "stats", line = 6, fixture = "n / 3" } = {}) => ({
    files: [
      { path: "probe.acdsl", content: `//acdsl:PROBE-1 third anchor="${file}" lifetime="task" why="a third"\n` },
      { path: "probes/verify.js", content: VERIFIER },
      { path: "probes/fixtures/bad.js", content: fixture },
      {
        path: "acdsl/registry.local.json",
        content: JSON.stringify({ third: { argv: ["node", "probes/verify.js"], timeout_s: 20 } }),
      },
    ],
    command: ["bin/acdsl", "check", "-rule", "PROBE-1"],
    expect: `src/${file}.js:${line}:`,
    fix: [{ file: `src/${file}.js`, old: "n / 3", new: "n / 2" }],
  });

  async function withRule(given) {
    const repo = regression({
      "bin/acdsl": ACDSL,
      "acdsl/registry.json": "{}\n",
      "src/other.js": "exports.third = (n) => n / 3;\n",
    });
    chmodSync(join(repo.root, "bin/acdsl"), 0o755);
    return { repo, ...(await review(repo, { lane: lanes({ critical: [halfClaim()] }), refuter: confirms(given) })) };
  }

  it("gives lanes the gates' output, and takes a rule's hit on the claimed file as proof", async () => {
    const { repo, result, agent, said } = await withRule(rule());
    expect(agent.asked("lane")[0].prompt).toContain("acdsl: 3 rule(s) OK");
    expect(agent.asked("refuter")[0].prompt).toContain("Probes as ACDSL rules");
    expect(said("third").proof).toBe("executed");
    expect(result.probes).toMatchObject([{ id: "PROBE-1", verdict: "RED on src/stats.js:6" }]);
    expect(repo.read(`plans/topic/reviews/round-1/probes/${result.probes[0].fixture}`)).toBe("n / 3");
  });

  it.each([
    ["that misses its own fixture", { fixture: "fine" }, "no hit on probes/fixtures/bad.js"],
    ["that hits another file", { file: "other", line: 1 }, "no hit on src/stats.js"],
  ])("takes no rule %s", async (_name, changes, why) => {
    const finding = (await withRule(rule(changes))).said("third");
    expect([finding.disposition, finding.reason]).toEqual(["unverified", expect.stringContaining(why)]);
  });
});
