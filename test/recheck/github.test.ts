import { describe, expect, test } from "vitest";
import { PRIVATE_MEMBER, privateMembersRights, rateLimited } from "../support/github.ts";
import { onGitHub, WRITTEN } from "./support.ts";

const blockersIn = ({ json }) =>
  json().results[0].signals.flatMap(({ kind, description }) => (kind === "dep-resolved" ? description : []));

describe("blockers", () => {
  test("come from keywords, other repositories and URLs, each with how it ended", async () => {
    const { file, run, github, failWith } = await onGitHub();
    for (const reason of ["completed", "not_planned"])
      await github.api("PATCH", `issues/${await file("")}`, { state: "closed", state_reason: reason });
    await file("still open");
    await github.api("POST", "/repos/me/lib/issues", { title: "Elsewhere" });
    await github.api("PATCH", "/repos/me/lib/issues/1", { state: "closed", state_reason: "completed" });
    const closed = { state: "closed", closed_at: "2026-04-01T00:00:00Z" };
    const answers = {
      50: { ...closed, pull_request: { merged_at: closed.closed_at } },
      51: { ...closed, closed_at: "2026-01-01T00:00:00Z" },
    };
    failWith(({ path }) => answers[path.split("/").at(-1)] && { body: answers[path.split("/").at(-1)] });
    const number = await file(
      "Blocked by #1, #3 and #51. Depends on https://github.com/me/app/issues/2.\nparent: me/lib#1\ncloses #50\n`blocks #99`\nIt is not blocked by #98.",
    );

    const done = await run(`${number}`, "--json");

    expect(done.code).toBe(2);
    expect(blockersIn(done)).toEqual([
      "blocker #1 is now closed (completed)",
      "blocker #2 is now closed (not planned)",
      "blocker me/lib#1 is now closed (completed)",
      "blocker #50 is now closed (merged)",
    ]);
  });

  test("come from the sub-issue and dependency endpoints where the server has them", async () => {
    const { file, run, failWith } = await onGitHub();
    await file("");
    const closed = (number) => ({ body: [{ number, state: "closed", closed_at: "2026-04-01T00:00:00Z" }] });
    failWith(({ path }) => (path.includes("sub_issues") && closed(7)) || (path.includes("blocked_by") && closed(8)));

    expect(blockersIn(await run("1", "--json"))).toEqual(["blocker #7 is now closed", "blocker #8 is now closed"]);
  });

  test("are capped at 20, and one that cannot be fetched makes the result incomplete", async () => {
    const { file, run, github } = await onGitHub();
    await file(Array.from({ length: 25 }, (_, index) => `closes #${100 + index}`).join("\n"));

    const { code, stderr, json } = await run("1", "--json");

    expect([code, json().complete, json().not_checked.length]).toEqual([3, false, 20]);
    expect(stderr).toContain("dep-drift: capped at 20 blockers (body contained 25)");
    expect(stderr).toContain("dep-drift: error fetching #100 — skipped (");
    expect(github.requests.filter(({ path }) => /issues\/1\d\d$/.test(path))).toHaveLength(20);
  });
});

test.each([
  ["another number", 1],
  ["the same number", 0],
])("an issue that was transferred, and has %s there, is not closed, and nor is any other", async (_, before) => {
  const { file, run, github, writes } = await onGitHub();
  await file("`parseConfig`");
  await file("Unrelated");
  if (before) await github.api("POST", "/repos/me/lib/issues", { title: "Older" });
  await github.transfer(1);

  const { code, stderr } = await run("1", "--decide", "close");

  expect([code, writes()]).toEqual([1, []]);
  expect(stderr).toContain(`#1 was transferred, and is now me/lib#${before + 1}`);
});

test("an address on another server is not looked up on this one", async () => {
  const { file, run, github } = await onGitHub();
  await file("Blocked by https://git.corp.example/me/lib/issues/1");

  expect((await run("https://git.corp.example/me/app/issues/1")).stderr).toContain("is on git.corp.example");
  expect(github.requests).toEqual([]);
  expect((await run("1", "--json")).json().not_checked).toMatchObject([
    { why: expect.stringContaining("another server") },
  ]);
});

describe("--all", () => {
  test("sweeps the open issues with the label, and no pull request", async () => {
    const { file, run, github } = await onGitHub();
    await file("src/mail.ts", { labels: ["bug"] });
    await file("`parseConfig`", { labels: ["bug"] });
    await file("`parseConfig`");
    await github.api("PATCH", `issues/${await file("", { labels: ["bug"] })}`, { state: "closed" });
    const { object } = await github.api("GET", "git/ref/heads/main");
    await github.api("POST", "git/refs", { ref: "refs/heads/topic", sha: object.sha });
    await github.api("POST", "pulls", { title: "A change", head: "topic", base: "main" });
    const numbers = async (...args) =>
      (await run("--all", "--json", ...args)).json().results.map((result) => result.issue_number);

    expect(await numbers("--label", "bug")).toEqual([2, 1]);
    expect((await numbers()).sort()).toEqual([1, 2, 3]);
  });

  test.each([
    ["a refusal", { status: 403, body: { message: "Resource not accessible" } }, /403/],
    ["a rate limit too long to wait for", rateLimited(3600), /rate limit/i],
  ])("%s on page 2 keeps the results so far", async (_, fault, why) => {
    const { file, run, failWith } = await onGitHub();
    for (let count = 0; count < 101; count++) await file("src/mail.ts");
    failWith(({ path }) => /[?&]page=2/.test(path) && fault);

    const { code, json } = await run("--all", "--json");

    expect([code, json().complete, json().results.length]).toEqual([3, false, 100]);
    expect(json().not_checked).toEqual([{ what: expect.any(String), why: expect.stringMatching(why) }]);
  });

  test("a short rate limit is announced and waited out", async () => {
    const { file, run, failWith } = await onGitHub();
    await file("src/mail.ts");
    const faults = [rateLimited(0)];
    failWith(() => faults.pop());

    expect(await run("--all")).toMatchObject({ code: 0, stderr: expect.stringMatching(/rate limit/i) });
  });

  test.each([401, 403, 404])("a %i is never a clean backlog", async (status) => {
    const { run, failWith } = await onGitHub();
    failWith(() => ({ status, body: { message: "No" } }));

    const { code, json } = await run("--all", "--json");

    expect([code, json().complete]).toEqual([3, false]);
  });
});

describe("--comment", () => {
  test("keeps one comment up to date, and withdraws it when the issue holds again", async () => {
    const { file, run, github, origin } = await onGitHub();
    await file("`parseConfig` and `sendMail`");
    await file("src/config.ts is slow");
    const comment = async () => (await run("--all", "--comment", "--json")).json().results.map((one) => one.comment);
    const bodies = async () => (await github.api("GET", "issues/1/comments")).map(({ body }) => body);

    expect(await comment()).toEqual(["created", null]);
    origin.commit("Unrelated", { "a.txt": "" });
    expect(await comment()).toEqual(["unchanged", null]);
    origin.commit("Remove mail, says @someone", { "src/mail.ts": null });
    expect(await comment()).toEqual(["updated", null]);
    expect(await bodies()).toEqual([expect.stringContaining("sendMail")]);
    expect((await bodies())[0]).not.toContain("@someone");

    await github.api("PATCH", "issues/1", { body: "`loadConfig`" });
    await comment();
    expect(await bodies()).toEqual([expect.stringContaining("in place")]);
  });

  test("reaches the stale issues of a large backlog within a workflow's hourly requests", async () => {
    const { run, failWith, github, writes } = await onGitHub();
    const all = Array.from({ length: 1200 }, (_, index) => ({
      ...{ number: index + 1, title: "A bug", state: "open", created_at: WRITTEN, comments: 1, labels: [] },
      body: index < 1190 ? "It is slow." : "`parseConfig`",
      sub_issues_summary: { total: 0 },
      issue_dependencies_summary: { total_blocked_by: 0 },
    }));
    const earlier = { id: 1, body: "<!-- signalbox:recheck v1 -->", ...PRIVATE_MEMBER };
    failWith(() => github.requests.length > 1000 && rateLimited(3600));
    failWith(privateMembersRights);
    failWith(({ method, path }) => {
      if (method !== "GET") return { body: {} };
      if (path.startsWith("/search/issues")) return { body: { items: [all[4]] } };
      if (path.includes("/comments")) return { body: path.includes("/issues/5/") ? [earlier] : [] };
      return path.includes("/issues?") && { body: all };
    });

    const { results, complete } = (await run("--all", "--comment", "--json")).json();

    expect(results.flatMap(({ comment }) => comment ?? [])).toEqual([...Array(10).fill("created"), "updated"]);
    expect([complete, writes().length, github.requests.length < 40]).toEqual([true, 11, true]);
  });

  test("leaves a stranger's copy of the marker alone", async () => {
    const { file, run, github } = await onGitHub();
    await file("`parseConfig`");
    const forged = "<!-- signalbox:recheck v1 -->\nMine";
    await github.api("POST", "issues/1/comments", { body: forged }, "outsider");

    await run("1", "--comment");

    expect((await github.api("GET", "issues/1/comments")).map(({ body }) => body === forged)).toEqual([true, false]);
  });
});
