import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findExecutable } from "../../src/system/executables.ts";
import { staleRepo } from "../reports/fixtures.ts";
import { sarifRun } from "../reports/sarif-schema.ts";
import { createRepo, TestRepo } from "../support/repo.ts";
import { createJob, ROOT } from "./runner.ts";

test("with no input it checks, annotates, writes the summary and every report, and leaves the checkout alone", async () => {
  const repo = staleRepo();
  const status = repo.git("status", "--porcelain");
  const job = createJob(repo.root);
  const { code, outputs } = await job.action();
  expect([code, outputs["exit-code"]]).toEqual([2, "2"]);
  expect(job.log).toContain("::warning file=README.md,line=3,");
  expect(job.summary()).toBe(readFileSync(outputs.markdown, "utf8"));
  expect(job.summary()).toContain("parseConfig was renamed to loadConfig");
  expect(JSON.parse(readFileSync(outputs.json, "utf8")).docs).toHaveLength(5);
  expect(sarifRun(readFileSync(outputs.sarif, "utf8")).results).toHaveLength(7);
  expect(outputs.html).toBe(join(outputs.reports, "signalbox.html"));
  expect(repo.git("status", "--porcelain")).toBe(status);
  expect(job.used).toMatchObject([
    { uses: expect.stringContaining("cache/restore"), path: expect.stringMatching(/state.facts$/) },
    { uses: expect.stringContaining("cache/save"), path: job.used[0].path, key: job.used[0].key },
  ]);
});

test("the command runs in its folder, with quotes, its own format and no shell", async () => {
  const repo = staleRepo();
  const job = createJob(repo.root);
  const command = "check 'ledger, 100%.md' --ignore '$(touch ran)' --fail-on never --format text";
  const { code } = await job.action({ command, "working-directory": "docs" });
  expect([code, existsSync(join(repo.root, "docs/ran"))]).toEqual([0, false]);
  expect(job.log).toContain("2 stale references in 1 of 1 doc");
});

test("with show-findings off, only what was not checked is shown", async () => {
  const job = createJob(staleRepo().shallowClone(3).root);
  const { code, outputs } = await job.action({ "show-findings": "false" });
  expect([code, job.summary()]).toEqual([3, ""]);
  expect(job.log).toMatch(/^(::error title=Not checked::.*\n)+$/);
  expect(readFileSync(outputs.json, "utf8")).toContain("exportLedger");
});

test("a command with no reports runs as it is", async () => {
  const job = createJob(createRepo({ "a.js": "a;" }).root);
  const { code, outputs } = await job.action({ command: "scan validate" });
  expect([code, outputs.reports, job.log]).toEqual([0, "", expect.stringContaining("OK")]);
});

test.each([
  [{ command: "check 'open" }, "unclosed quote"],
  [{ command: "chek" }, "unknown command 'chek'"],
  [{ command: "check --since nowhere" }, "nowhere"],
  [{ "show-findings": "no" }, "Set it to true or false"],
])("%j fails with an annotation", async (inputs, message) => {
  const job = createJob(createRepo({ "a.js": "a;" }).root);
  const { code, outputs } = await job.action(inputs);
  expect([code, outputs.json]).toEqual([1, ""]);
  expect(job.log).toMatch(new RegExp(`^::error title=signalbox could not run::.*${message}`));
});

test.each([
  ["works", "exit 0", []],
  ["is refused its namespaces", "exit 1", ["sysctl"]],
  ["is missing", null, ["apt-get", "apt-get", "sysctl"]],
])("where bubblewrap %s, the set-up does only what is needed", (_state, bwrap, expected) => {
  // Nothing else is on PATH, and this sudo only prints.
  const bin = new TestRepo().write({
    sudo: '#!/bin/sh\necho "$1"\n',
    ...(bwrap && { bwrap: `#!/bin/sh\n${bwrap}\n` }),
  });
  for (const name of bwrap ? ["sudo", "bwrap"] : ["sudo"]) chmodSync(join(bin.root, name), 0o755);
  symlinkSync(findExecutable("bash").path, join(bin.root, "bash"));
  const { stdout, status } = spawnSync(join(ROOT, "scripts/set-up-sandbox.sh"), {
    env: { PATH: bin.root },
    encoding: "utf8",
  });
  expect([status, stdout.split("\n").filter(Boolean)]).toEqual([0, expected]);
});
