import { existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { check } from "../../src/index.ts";
import { workflowCommand } from "../../src/report/formats/annotations.ts";
import { printable } from "../../src/text/terminal.ts";
import { ONE_LANE, regression } from "../review/round/support.ts";
import { CART, openShop, SKIPS_FIRST } from "../scan/support.ts";
import { scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";
import { formats, openBusyShop, REVIEWERS, roundWith, staleRepo } from "./fixtures.ts";
import { sarifRows, sarifRun } from "./sarif-schema.ts";

const fingerprints = ({ results }) => results.map(({ partialFingerprints }) => partialFingerprints["signalbox/v1"]);

test("the SARIF schema refuses a log that is wrong", () => {
  const log = formats.review.sarif(roundWith("Text."));
  expect(() => sarifRun(log.replace('"level": "error"', '"level": "fatal"'))).toThrow();
});

test("check's SARIF is valid, and puts each finding on a file that exists", async () => {
  const { code, stdout } = await signalbox(staleRepo().root, ["check", "--format", "sarif"]);
  expect(code).toBe(2);
  expect(sarifRows(sarifRun(stdout))).toEqual([
    "error specs/content_changed src/money.ts:3",
    "note specs/anchor_orphaned .shadowrepo/specs.json:1",
    "warning docs/symbol README.md:3",
    "warning docs/script README.md:5",
    "warning docs/symbol README.md:7",
    "warning docs/symbol docs/ledger%2C%20100%25.md:3",
    "warning docs/path docs/ledger%2C%20100%25.md:3",
  ]);
});

test("check's fingerprints are distinct, and outlast moved lines and new commits", async () => {
  const repo = staleRepo();
  const run = async () => sarifRun(formats.check.sarif(await check({ cwd: repo.root })));
  const before = await run();
  repo
    .edit("README.md", "# Till\n", "# Till\n\nA new paragraph.\n")
    .edit("src/money.ts", "const SCALE", "\n\nconst SCALE");
  repo.commit("Move lines");
  const after = await run();
  expect(sarifRows(after)).not.toEqual(sarifRows(before));
  expect(fingerprints(after)).toEqual(fingerprints(before));
  expect(new Set(fingerprints(after)).size).toBe(7);
});

test("a scan's alert stays the same when it is filed, reworded and moved, and goes when its issue is declined", async () => {
  const shop = await openShop();
  const first = sarifRun(formats.scan.sarif(await shop.live()));
  shop.repo.commit("Add a header", { "src/cart.js": `// Carts.\n${CART}` });
  shop.findings = [{ ...SKIPS_FIRST, line: 4, description: "The loop starts too late." }];
  const second = sarifRun(formats.scan.sarif(await shop.dry()));
  expect(sarifRows(second)).toEqual(["error scan/logic src/cart.js:4"]);
  expect(fingerprints(second)).toEqual(fingerprints(first));
  await shop.close(1, "not_planned");
  expect(sarifRun(formats.scan.sarif(await shop.dry())).results).toEqual([]);
});

test("a review's alerts are its open findings, and a fingerprint does not depend on numbering or wording", () => {
  const round = roundWith("a.js");
  const run = sarifRun(formats.review.sarif(round));
  expect(sarifRows(run)).toEqual([
    "error review/critical half.js:1",
    "warning review/critical a.js:1",
    "note review/critical a.js:1",
  ]);
  const findings = round.findings.map((one) => ({
    ...one,
    finding_id: "critical-MAJ-9",
    claim: "Other words.",
    line: 9,
    end_line: 9,
  }));
  expect(fingerprints(sarifRun(formats.review.sarif({ ...round, findings })))).toEqual(fingerprints(run));
});

test("a real round prints annotations, and writes its page and its SARIF", async () => {
  const repo = regression();
  const agent = await scriptedAgent(REVIEWERS);
  const reports = ["--format", "github", "--report-file", "r.html", "--report-file", "r.sarif"];
  const { code, stdout } = await signalbox(repo.root, [
    "review",
    ...ONE_LANE,
    ...agent.flags,
    "--no-sandbox",
    ...reports,
  ]);
  expect([code, stdout]).toEqual([2, expect.stringMatching(/^::error file=src\/stats.js,line=3,.*proved by a probe/m)]);
  expect(sarifRows(sarifRun(repo.read("r.sarif")))).toContain("error review/critical src/stats.js:3");
  expect(repo.read("r.html")).toMatch(/Fails as it is.*mean=NaN.*Passes with the fix.*mean=0/s);
});

test("tests that the change broke are an error in both formats", () => {
  const { head_health } = roundWith("x");
  const tests = { status: "failed", detail: "npm test", output: "1 failed" };
  const round = roundWith("x", { findings: [], warnings: [], head_health: { ...head_health, tests } });
  expect(formats.review.github(round)).toContain("::error title=The change breaks the tests::");
  expect(sarifRun(formats.review.sarif(round)).invocations[0].toolExecutionNotifications).toMatchObject([
    { level: "error" },
  ]);
});

test("SARIF stays valid whatever a file is named, and a message makes no link", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: "binary", minLength: 1 }),
      (text) => void sarifRun(formats.review.sarif(roundWith(text))),
    ),
    { numRuns: 30 },
  );
  const [{ message }] = sarifRun(formats.review.sarif(roundWith("[docs](https://example.com)"))).results;
  expect(message.text).toContain("\\[docs\\](https://example.com)");
});

test("a workflow command is one line, from which the runner reads back the same text", () => {
  const text = fc
    .array(fc.constantFrom("::", "\n", "\r", "\r\n", "%0A", "%", ",", "=", "a", "##[error]", "é"))
    .map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, text, (file, message) => {
      const [, readFile, readMessage] = /^::error file=([^:,\r\n]*),line=1::([^\r\n]*)$/.exec(
        workflowCommand("error", { file, line: 1, col: null }, message),
      );
      expect([readFile, readMessage].map(decodeURIComponent)).toEqual([file, message].map(printable));
    }),
  );
});

test("an incomplete result is an error in each format, and never reads as clean", async () => {
  const clone = staleRepo().shallowClone(1);
  const { code, stdout } = await signalbox(clone.root, [
    "check",
    "--format",
    "github",
    "--report-file",
    "r.sarif",
    "--report-file",
    "r.html",
  ]);
  expect(code).toBe(3);
  expect(stdout).toMatch(/^::error title=Not checked::.*shallow/);
  expect(sarifRun(clone.read("r.sarif")).invocations[0].executionSuccessful).toBe(false);
  expect(clone.read("r.html")).toMatch(/data-aspect="amber"[\s\S]*<h2>Not checked/);
});

test("annotations name the file, the line and the column; a backlog's name the issue", async () => {
  const repo = staleRepo();
  const [checked, rechecked] = await Promise.all([
    signalbox(repo.root, ["check", "--format", "github"]),
    signalbox(repo.root, ["recheck", "--from", "issues.json", "--format", "github"]),
  ]);
  expect(checked.stdout).toContain(
    "\n::warning file=docs/ledger%2C 100%25.md,line=3,col=25,title=Doc names a file that is gone::",
  );
  expect(rechecked.stdout.match(/(?<=^::warning title=.*::)#\d+/gm).sort()).toEqual(["#112", "#9"]);
});

test("one run writes every format with secrets redacted, and can be printed again in another", async () => {
  const secret = `ghp_${"a1".repeat(18)}`;
  const shop = await openBusyShop(`It logs ${secret}.`);
  const files = ["json", "md", "html", "sarif"].map((extension) => `out/scan.${extension}`);
  const { code, stdout } = await shop.cli(["--format", "github", ...files.flatMap((file) => ["--report-file", file])]);
  expect(code).toBe(2);
  for (const text of [stdout, ...files.map((file) => shop.repo.read(file))]) {
    expect(text).toContain("redacted");
    expect(text).not.toContain(secret);
  }
  const asked = shop.agent.jobs.length;
  const again = await signalbox(shop.repo.root, [
    "resume",
    JSON.parse(shop.repo.read(files[0])).run_id,
    "--format",
    "html",
  ]);
  expect(again.stdout).toBe(shop.repo.read("out/scan.html"));
  expect(shop.agent.jobs).toHaveLength(asked);
});

test("reports saved in the working tree do not hide the drift that they quote", async () => {
  const repo = staleRepo();
  const args = ["-C", repo.root, "check", "--report-file", "r.json", "--report-file", "r.html"];
  const first = await signalbox(process.cwd(), args);
  expect(existsSync(join(repo.root, "r.html"))).toBe(true);
  expect(first.stdout).toContain("parseConfig was renamed");
  expect((await signalbox(process.cwd(), args)).stdout).toBe(first.stdout);
});

test.each([
  [["check", "--report-file", "out.txt"], "End its name with one of .json, .md, .html, .sarif."],
  [["recheck", "--all", "--report-file", "out.sarif"], "End its name with one of .json, .md, .html."],
  [["scan", "plan", "--format", "sarif"], "has no --format sarif"],
  [["review", "--plan", "--format", "html"], "has no --format html"],
  [["review", "post", "review.json", "--format", "html"], "has no --format html"],
  [["scan", "validate", "--report-file", "out.json"], "has no --report-file"],
  [["check", "--report-file", "README.md/out.json"], "Cannot write"],
])("%j is refused", async (args, message) => {
  const { code, stderr } = await signalbox(createRepo({ "README.md": "Hello.\n" }).root, args);
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});
