import { describe, expect, test } from "vitest";
import { tempFolder } from "../support/repo.ts";
import { onGitHub, rename } from "./support.ts";

const optionsIn = (stdout) => stdout.match(/(?<=^ {2}\d\. )\w+/gm);

test("a clean issue, named in any of four ways, in each mode", async () => {
  const { file, run } = await onGitHub();
  await file("`sendMail` in src/mail.ts");
  const standalone =
    "Issue #1 still relevant.\nChecks: git-drift (0 commits) | symbol-drift (all found) | dep-drift (no closed blockers)\n";

  for (const name of [["1"], ["#1"], ["--issue", "1"], ["https://github.com/me/app/issues/1#top"]])
    expect(await run(...name)).toMatchObject({ code: 0, stdout: standalone, stderr: "" });
  expect((await run("1", "--from-dev")).stdout).toBe("Issue still relevant.\n");
  expect((await run("1", "--from-dev", "--update-iter=2")).stdout).toBe(
    "Issue still relevant (re-verified after triage update).\n",
  );
});

test("a name that never resolved is not called found, and a file's name suggests --from", async () => {
  const { file, run } = await onGitHub();
  await file("`neverWrittenHelper()` throws.");
  const { code, stdout } = await run("1", "--since", "HEAD");
  expect([code, stdout.includes("all found")]).toEqual([0, false]);
  expect(stdout).toContain("nor when the issue was written: neverWrittenHelper");
  expect((await run("issue.md")).stderr).toContain("pass --from issue.md");
});

test("git-drift alone is shown, and the work goes on", async () => {
  const { file, run } = await onGitHub();
  await file("src/config.ts is slow");

  const { code, stdout } = await run("1");

  expect(code).toBe(0);
  expect(stdout).toMatch(/^## Drift Signals\n[\s\S]*\| git-drift +\| 1 commit on cited paths/);
  expect(stdout.trimEnd().split("\n").at(-1)).toBe(
    "Drift noted (git-drift only) — proceeding. Run `signalbox recheck` again or update the issue if scope looks stale.",
  );
});

test("with nobody to ask, an ambiguous issue prints the options of its mode and exits 2", async () => {
  const { file, run, writes } = await onGitHub();
  await file("`parseConfig`");

  const standalone = await run("1");

  expect(standalone.code).toBe(2);
  expect(standalone.stdout).toMatch(/^## Drift Signals — Issue #1\n[\s\S]*── Decision: Issue #1 ambiguous drift ──/);
  expect(optionsIn(standalone.stdout)).toEqual(["Proceed", "Close", "Abort"]);
  expect(optionsIn((await run("1", "--from-dev")).stdout)).toEqual(["Proceed", "Update", "Close", "Abort"]);
  expect(optionsIn((await run("1", "--from-dev", "--update-iter=2")).stdout)).toEqual(["Proceed", "Close", "Abort"]);
  expect((await run("1", "--decide", "proceed")).code).toBe(0);
  expect((await run("1", "--decide", "abort")).code).toBe(2);
  expect(writes()).toEqual([]);
});

describe("close", () => {
  test("posts the evidence and closes an ambiguous issue, and no other", async () => {
    const { file, run, github, origin } = await onGitHub();
    await file("`parseConfig`");
    await file("src/config.ts is slow");

    expect((await run("1", "2", "--decide", "close")).code).toBe(2);

    expect(await github.api("GET", "issues/1")).toMatchObject({ state: "closed", state_reason: "completed" });
    const [comment, ...others] = await github.api("GET", "issues/1/comments");
    expect([comment.body, others]).toEqual([expect.stringContaining(origin.git("rev-parse", "HEAD")), []]);
    expect(await github.api("GET", "issues/2")).toMatchObject({ state: "open", comments: 0 });
  });

  test("is judged against the fetched base branch, not the caller's", async () => {
    const { file, run, repo, origin, writes } = await onGitHub(() => {});
    await file("`parseConfig`");
    repo.git("switch", "--quiet", "--create", "topic");
    rename(repo);

    expect((await run("1", "--decide", "close")).code).toBe(0);
    expect(writes()).toEqual([]);

    origin.commit("Remove it", { "src/config.ts": null });
    expect((await run("1", "--decide", "close", "--json")).json().results).toMatchObject([{ closed: true }]);
  });
});

describe("update", () => {
  const triage = (github, body) => {
    const url = `${github.env.GITHUB_API_URL}/repos/me/app/issues/`;
    const request = { method: "PATCH", headers: { authorization: "token tok" }, body: JSON.stringify({ body }) };
    return `node -e 'fetch("${url}" + process.argv[1], ${JSON.stringify(request)})'`;
  };

  test("runs the triage command, then rechecks once", async () => {
    const { file, run, github } = await onGitHub();
    await file("`parseConfig`");

    const done = await run("1", "--from-dev", "--decide", "update", "--triage-command", triage(github, "src/mail.ts"));

    expect(done).toMatchObject({ code: 0, stdout: "Issue still relevant (re-verified after triage update).\n" });
  });

  test("is not offered a second time", async () => {
    const { file, run, github, writes } = await onGitHub();
    await file("`parseConfig`");

    const done = await run(
      "1",
      "--from-dev",
      "--decide",
      "update",
      "--triage-command",
      triage(github, "`parseConfig`!"),
    );

    expect([done.code, optionsIn(done.stdout), writes().length]).toEqual([2, ["Proceed", "Close", "Abort"], 1]);
  });

  test("with no command, tells the caller to edit and come back", async () => {
    const { file, run } = await onGitHub();
    await file("`parseConfig`");

    const { code, stdout } = await run("1", "--from-dev", "--decide", "update");

    expect([code, stdout]).toEqual([2, expect.stringContaining("--update-iter=2")]);
  });
});

test("bad usage is one line and exit 1", async () => {
  const { run, file, writes } = await onGitHub();
  await file("`parseConfig`");

  expect(await run("9")).toMatchObject({ code: 1, stdout: "", stderr: "Error: issue #9 not found.\n" });
  for (const args of [
    [],
    ["1; id"],
    ["--all", "--decide", "close"],
    ["1", "--decide", "update"],
    ["1", "--from-dev", "--update-iter=2", "--decide", "update"],
    ["https://github.com/other/project/issues/1"],
    ["--from", `${tempFolder()}/none.json`],
  ])
    expect(await run(...args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/^Error: .+\n$/) });
  expect(writes()).toEqual([]);
});
