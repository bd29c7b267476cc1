import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkBaseHealth, checkHealth } from "../../src/review/plan/health.ts";
import { withPreparedReview } from "../../src/review/plan/prepare.ts";
import { startRun } from "../../src/runs/start.ts";
import { featureRepo, planOf, runPlan } from "./plan-support.ts";

const withTests = (script) => ({ "signalbox.yaml": "commands:\n  test: sh test.sh\n", "test.sh": script });

/** The health of the base and of the head, as a round asks for them. */
async function healthOf(repo, options = {}) {
  const workflow = {
    name: "health",
    async run(run, prepared) {
      const base = await checkBaseHealth(run, prepared);
      return { base, head: await checkHealth(run, prepared, run.commit), ...run.notes.outcome() };
    },
  };
  const end = await withPreparedReview({ cwd: repo.root, ...options }, (request) => startRun(workflow, request));
  return end.result;
}

describe("the health of the base", () => {
  test("is that of the fork point, and the head's includes what is not committed", async () => {
    const repo = featureRepo(undefined, withTests("exit 0")).write({ "test.sh": "echo broken now; exit 1" });
    expect(await healthOf(repo)).toMatchObject({
      base: {
        build: { status: "skipped", detail: "no build command is configured or detected" },
        tests: { status: "passed" },
      },
      head: { tests: { status: "failed", detail: "sh test.sh", output: "broken now" } },
    });
  });

  test("a red one stops the review with its cause, unless that is expected", async () => {
    const repo = featureRepo({ "test.sh": "exit 0" }, withTests("echo start; echo 'FAIL totals'; echo end; exit 1"));
    await expect(healthOf(repo)).rejects.toThrow(
      /The base is red: main at \w{7} fails its tests \(sh test.sh: FAIL totals\).*--expect-base-red/,
    );
    const waived = await healthOf(repo, { expectBaseRed: true });
    expect(waived).toMatchObject({ base: { tests: { status: "failed" } }, head: { tests: { status: "passed" } } });
    expect(waived.warnings.at(-1)).toContain("waived by --expect-base-red");

    const shown = await runPlan(repo);
    expect(shown).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("sh test.sh (config); at the base failed"),
    });
    expect(shown.stderr).toContain("Error: The base is red");
  });

  test("is cached by commit when green, and tried again when red", async () => {
    // An ignored file that checkouts copy changes the result with no new commit.
    const config = "commands:\n  test: test -f ready\ncheckout:\n  copy: [ready]\n";
    const repo = featureRepo(undefined, { "signalbox.yaml": config, ".gitignore": "ready\n" });
    expect((await runPlan(repo)).code).toBe(1);
    expect((await planOf(repo.write({ ready: "" }))).base_health.tests.status).toBe("passed");
    expect(readdirSync(process.env.SIGNALBOX_HOME)).toEqual(["cache"]);
    expect(await healthOf(repo.write({ ready: null }))).toMatchObject({
      base: { tests: { status: "passed" } },
      head: { tests: { status: "failed" } },
    });
  });

  test("is cached by tree, for the head too", async () => {
    const config = "commands:\n  test: test -f ready\ncheckout:\n  copy: [ready]\n";
    const repo = featureRepo(undefined, { "signalbox.yaml": config, ".gitignore": "ready\n" });
    await healthOf(repo.write({ ready: "" }));
    repo.write({ ready: null }).git("commit", "--amend", "--message", "Other words, the same files");
    expect((await healthOf(repo)).head.tests.status).toBe("passed");
  });

  test("a broken environment is told from a red base, with the cause's line and the log", async () => {
    const repo = featureRepo(undefined, withTests("echo 'error: starting'; node -e 'require(\"left-pad\")'"));
    const { message } = await healthOf(repo).catch((error) => error);
    expect(message).toMatch(/^The sandbox lacks something that main .*Cannot find module 'left-pad'.*commands\.setup/);
    expect(readFileSync(/The log is (\S+)\. /.exec(message)[1], "utf8")).toMatch(/^\$ sh test.sh\nerror: starting/);
  });

  test("too slow is a stated skip, and so are tests behind a broken build", async () => {
    const repo = featureRepo(undefined, withTests("sleep 600"));
    const slow = await planOf(repo, "--test-timeout", "0.2");
    expect(slow.base_health.tests).toMatchObject({ status: "skipped", detail: expect.stringContaining("too slow") });
    const broken = await planOf(repo, "--build-command", "false", "--expect-base-red");
    expect(broken.base_health).toMatchObject({
      build: { status: "failed" },
      tests: { status: "skipped", detail: "the build failed" },
    });
    expect((await healthOf(repo, { testTimeout: 0 })).head.tests.detail).toBe("the test timeout is 0");
  });

  test("tests that pass at the base and cannot run with the change leave the round incomplete", async () => {
    const manifest = (test) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
    const { not_checked } = await healthOf(featureRepo(manifest("no-such-runner"), manifest("true")));
    expect(not_checked).toEqual([
      { what: "the tests", why: expect.stringContaining("the base passes, but with the change") },
    ]);
  });

  test("a change that adds the first tests does not make its base red", async () => {
    const repo = featureRepo({ "package.json": JSON.stringify({ scripts: { test: "true" } }) });
    expect(await healthOf(repo)).toMatchObject({
      base: { tests: { status: "skipped" } },
      head: { tests: { status: "passed", detail: "npm run test" } },
    });
  });

  test("nor does a detected command whose program is not installed", async () => {
    const repo = featureRepo(undefined, { "package.json": JSON.stringify({ scripts: { test: "no-such-runner" } }) });
    expect((await planOf(repo)).base_health.tests).toMatchObject({
      status: "skipped",
      detail: expect.stringContaining("not installed"),
    });
  });
});
