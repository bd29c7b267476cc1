import { join } from "node:path";
import { writeRound } from "../../../src/review/rounds.ts";
import { signalbox } from "../../support/cli.ts";
import { createRepo } from "../../support/repo.ts";
import { sampleFacts, sampleFinding } from "../samples.ts";

export const BROKEN = "exports.half = (n) => n / 4;\n\nexports.twice = (n) => n * 3;\n\nexports.one = 1;\n";
const TESTS = 'if (require("../half.js").one !== 1) { console.log("not ok 1 - one"); process.exit(1); }\n';

/** A probe that wants `name(8)` to be `wanted`. */
export function probeOf(name, wanted, seen, fix) {
  const content = `const got = require("./half.js").${name}(8);\nconsole.log("got=" + got);\nprocess.exit(got === ${wanted} ? 0 : 1);\n`;
  const files = [{ path: "probe.js", content }];
  return {
    files,
    command: ["node", "probe.js"],
    expect: `got=${seen}`,
    fix: [{ file: "half.js", ...fix }],
    build: true,
    hang_seconds: null,
  };
}

export function proved(changes = {}) {
  return sampleFinding({
    proof: "executed",
    origin: "introduced",
    probe: probeOf("half", 4, 2, { old: "n / 4", new: "n / 2" }),
    probe_result: { status: "proved", why: "it fails", output: "got=2", fixed_output: "got=4" },
    ...changes,
  });
}

export const ABOUT_TWICE = {
  finding_id: "critical-MAJ-2",
  line: 3,
  end_line: 3,
  quote: "n * 3",
  claim: "twice triples its input.",
  fingerprint: null,
};

/** The branch `topic` breaks two functions of half.js. */
export function brokenRepo(files = {}) {
  const repo = createRepo({
    "half.js": BROKEN.replace("/ 4", "/ 2").replace("* 3", "* 2"),
    "test/one.test.js": TESTS,
    ...files,
  });
  repo.git("switch", "--quiet", "--create", "topic");
  repo.commit("Speed up", { "half.js": BROKEN });
  return repo;
}

/** That branch, with a stored round of these findings. */
export async function reviewed(findings, { test = "node test/one.test.js", files = {} } = {}) {
  const repo = brokenRepo(files);
  const head = repo.git("rev-parse", "HEAD");
  const facts = sampleFacts({
    findings,
    head_commit: head,
    branch_commit: head,
    base_commit: repo.git("rev-parse", "main"),
  });
  facts.plan.commands.test = [{ line: test, folder: "", source: "config" }];
  const path = "plans/topic/reviews";
  await writeRound({ slug: "topic", folder: join(repo.root, path), path, isOut: false }, facts);
  return {
    repo,
    review: (...args) => signalbox(repo.root, ["review", ...args]),
    stored: (name = "round-1/review.json") => JSON.parse(repo.read(`${path}/${name}`)),
  };
}
