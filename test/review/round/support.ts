import { scriptedAgent } from "../../support/agent.ts";
import { signalbox } from "../../support/cli.ts";
import { createRepo } from "../../support/repo.ts";

export const MEAN = `exports.mean = function mean(values) {
  if (values.length === 0) return 0;
  const total = values.reduce((sum, value) => sum + value, 0);
  return total / values.length;
};

exports.half = (n) => n / 3;
`;
const GUARD = "  if (values.length === 0) return 0;\n";

/** A branch whose one commit drops the guard in `mean`. `half` was wrong before it. */
export function regression(files = {}) {
  const repo = createRepo({ "src/stats.js": MEAN, ...files });
  repo.git("checkout", "--quiet", "-b", "topic");
  repo.edit("src/stats.js", GUARD, "").commit("Simplify the mean");
  return repo;
}

export function claim(changes = {}) {
  return {
    file: "src/stats.js",
    line: 3,
    quote: "return total / values.length;",
    severity: "MAJOR",
    claim: "mean gives NaN for an empty list.",
    trigger: "mean([])",
    fix: "Return 0 for an empty list.",
    evidence: "The lane's own reasoning.",
    ...changes,
  };
}

export const halfClaim = (changes = {}) =>
  claim({ line: 6, quote: "n / 3", claim: "half gives a third.", trigger: "half(6)", ...changes });

export function probe(changes = {}) {
  const content = `const value = require("./src/stats.js").mean([]);\nconsole.log("mean=" + value);\nprocess.exit(value === 0 ? 0 : 1);\n`;
  return {
    files: [{ path: "probe.js", content }],
    command: ["node", "probe.js"],
    expect: "mean=NaN",
    fix: [{ file: "src/stats.js", old: "total / values.length", new: "total / (values.length || 1)" }],
    ...changes,
  };
}

/** A lane that reads all its files, and makes these claims in the directions that have them. */
export function lanes(byDirection) {
  return ({ input }) => ({ files_reviewed: input.files, notes: "", findings: byDirection[input.direction] ?? [] });
}

export function ruling({ finding_id }, changes = {}) {
  return {
    finding_id,
    disposition: "confirmed",
    reason: "It holds.",
    duplicate_of: null,
    route: "auto-fix",
    ...changes,
  };
}

export const confirms =
  (withProbe = null) =>
  () => ({ verdict: "confirmed", reason: "It survives.", probe: withProbe });

/** Answers with no field beyond the documented ones. */
export const AGREEABLE = {
  lane: lanes({}),
  grouper: () => ({ groups: [] }),
  matcher: () => ({ same_as: null }),
  refuter: confirms(),
  station: ({ input }) => ({ dispositions: input.claims.map((one) => ruling(one)) }),
};

export const ONE_LANE = ["--directions", "critical", "--lanes", "1"];

/** Runs a round through the built CLI. `result` is its JSON, and `said` finds a finding by words of its claim. */
export async function review(repo, script = {}, flags = ONE_LANE) {
  const agent = await scriptedAgent({ ...AGREEABLE, ...script });
  const ended = await signalbox(repo.root, ["review", "--json", ...agent.flags, ...flags]);
  if (ended.code === 1) throw new Error(ended.stderr);
  const result = ended.json();
  const said = (words) => result.findings.find((one) => one.claim.includes(words));
  return { ...ended, result, agent, said, roles: agent.jobs.map(({ role }) => role) };
}
