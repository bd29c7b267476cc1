import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resolveCommands } from "../../src/findings/commands.ts";
import { findSameDefect } from "../../src/findings/match.ts";
import { probeSchema } from "../../src/findings/probe.ts";
import { refute } from "../../src/findings/refute.ts";
import { runProbe } from "../../src/findings/run-probe.ts";
import { withCommitFiles } from "../../src/git/commit-files.ts";
import { Git } from "../../src/git/git.ts";
import { inRun } from "../runs/support.ts";
import { scriptedAgent } from "../support/agent.ts";
import { createRepo } from "../support/repo.ts";

const NO_COMMANDS = { setup: [], build: [], test: [], setup_network: false };
const script = (module) =>
  `const n = require("${module}").half(8); console.log("half=" + n); process.exit(n === 4 ? 0 : 1);`;
const PROBE = {
  files: [{ path: "probe.js", content: script("./half.js") }],
  command: ["node", "probe.js"],
  expect: "half=2",
  fix: [{ file: "half.js", old: "n / 4", new: "n / 2" }],
};
const PASSING = { ...PROBE, files: [{ path: "probe.js", content: "" }] };

function brokenRepo(more = {}) {
  const repo = createRepo({ "half.js": "exports.half = (n) => n / 2;\n", ...more });
  const base = repo.git("rev-parse", "HEAD");
  return { repo, base, head: repo.commit("Break", { "half.js": "exports.half = (n) => n / 4;\n" }) };
}

function probeIn({ repo, base, head }, probe, commands = {}) {
  const setting = { head, base, file: "half.js", commands: { ...NO_COMMANDS, ...commands } };
  return inRun(repo, (run) => runProbe(run.workspace, probeSchema.parse({ ...PROBE, ...probe }), setting));
}

test("a proof tells whether the change brought the defect", async () => {
  const broken = brokenRepo();
  expect(await probeIn(broken, {})).toMatchObject({ status: "proved", origin: "introduced", output: "half=2" });
  expect(await probeIn({ ...broken, base: null }, {})).toMatchObject({ status: "proved", origin: "unknown" });
  const later = { ...broken, base: broken.head, head: broken.repo.commit("More", { "a.txt": "a" }) };
  expect(await probeIn(later, {})).toMatchObject({ status: "proved", origin: "preexisting" });
});

test.each([
  [{ expect: "half=" }, "occurs in the probe's own text"],
  [{ expect: "half=3" }, "does not print `expect`"],
  [{ fix: [] }, "has no `fix`"],
  [{ fix: [{ file: "./probe.js", old: "=== 4", new: "=== 2" }] }, "not product code"],
  [{ fix: [{ file: "half.js", old: "n / 4", new: "n / 8" }] }, "still fails"],
  [{ fix: [{ file: "half.js", old: "n", new: "m" }] }, "occurs 2 times"],
  [{ files: [{ path: "half.js", content: "" }], fix: [] }, "may only add files"],
  [{ files: [{ path: "../probe.js", content: "" }] }, "leads outside"],
])("%j proves nothing", async (probe, why) => {
  expect(await probeIn(brokenRepo(), probe)).toMatchObject({
    status: "inconclusive",
    why: expect.stringContaining(why),
  });
});

test("a hang can be expected", async () => {
  const files = [{ path: "probe.js", content: 'if (require("./half.js").half(8) !== 4) setInterval(() => {}, 99);' }];
  expect(await probeIn(brokenRepo(), { files, expect: "", hang_seconds: 3 })).toMatchObject({ status: "proved" });
});

test("each run gets what the set-up made, and a build of its own", async () => {
  const line = (text) => [{ line: text, folder: "", source: "config" }];
  const commands = { setup: line("echo out.js > name.txt"), build: line('cp half.js "$(cat name.txt)"') };
  const files = [{ path: "probe.js", content: script("./out.js") }];
  expect(await probeIn(brokenRepo(), { files }, commands)).toMatchObject({ status: "proved", origin: "introduced" });
});

test("installed packages are usable, and a workspace package is the checkout's own", async () => {
  const broken = brokenRepo({
    ".gitignore": "node_modules\n",
    "own/index.js": 'require("dep"); module.exports = require("../half.js");',
  });
  const { root } = broken.repo.write({ "node_modules/dep/index.js": "" });
  mkdirSync(join(root, "node_modules/@app"));
  symlinkSync("../../own", join(root, "node_modules/@app/own"));
  const files = [{ path: "probe.js", content: script("@app/own") }];
  expect(await probeIn(broken, { files })).toMatchObject({ status: "proved", origin: "introduced" });
});

test.each([
  ["a proof", [PROBE], { verdict: "confirmed", proof: "executed", origin: "introduced", severity: "MINOR" }],
  ["no probe", [null], { verdict: "confirmed", proof: "read", origin: "unknown" }],
  ["a mended probe", [PASSING, PROBE], { verdict: "confirmed", proof: "executed" }],
  ["a probe that still passes", [PASSING, PASSING], { verdict: "debunked", proof: null }],
  ["a probe that is withdrawn", [{ ...PROBE, fix: [] }, null], { verdict: "unverified", proof: null }],
])("a refuter that confirms with %s", async (_, probes, outcome) => {
  const { repo, base } = brokenRepo();
  const answer = () => ({
    verdict: "confirmed",
    reason: "I ran it.",
    severity: "minor",
    probe: probes[agent.jobs.length - 1],
  });
  const agent = await scriptedAgent({ refuter: answer });
  const claim = {
    finding_id: "a",
    file: "half.js",
    line: 1,
    quote: "n / 4",
    severity: "MAJOR",
    claim: "Wrong",
    trigger: "8",
  };
  const options = { base, commands: NO_COMMANDS, severities: { MAJOR: "bad", MINOR: "small" } };
  expect(await inRun(repo, (run) => refute(run, claim, options), agent)).toMatchObject(outcome);
  expect(agent.jobs).toHaveLength(probes.length);
});

test("a matcher is asked only when there are candidates, and cannot invent one", async () => {
  const agent = await scriptedAgent({ matcher: (job) => ({ same_as: job.input.finding.answer }) });
  const ask = (run, answer, ids) =>
    findSameDefect(
      run,
      "x",
      { answer },
      ids.map((id) => ({ id, text: "old" })),
    );
  const work = (run) =>
    run.all([ask(run, 7, ["7"]), ask(run, null, ["7"]), ask(run, "8", ["7"]), ask(run, "none", [])]);
  const matches = await inRun(brokenRepo().repo, work, agent);
  expect(matches).toEqual([{ status: "same", id: "7" }, { status: "new" }, { status: "unknown" }, { status: "new" }]);
});

test("commands come from flags, then config for the folders in question, then detection", async () => {
  const repo = createRepo({ "package.json": '{"scripts": {"build": "x", "test": "y"}}', Makefile: "test:\n\ttrue\n" });
  const lines = (config, paths?, choices?) =>
    withCommitFiles(new Git(repo.root), "HEAD", async (files) => {
      const { build, test } = await resolveCommands({ root: repo.root, config, files, paths }, choices);
      return [...build, ...test].map(({ line }) => line);
    });
  const config = { commands: { test: "all", paths: { "./api/": { test: "api" }, web: { test: "web" } } } };
  expect(await lines({})).toEqual(["npm run build", "make test"]);
  expect(await lines(config, ["api/a.js"])).toEqual(["npm run build", "api"]);
  expect(await lines(config, ["api/a.js", "b.js"])).toEqual(["npm run build", "all", "api"]);
  expect(await lines(config, ["api/a.js"], { buildCommand: "mine", testCommand: "too" })).toEqual(["mine", "too"]);
  expect(await lines(config, ["api/a.js"], { buildCommand: "", testCommand: "" })).toEqual([]);
});
