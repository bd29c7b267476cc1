import { afterEach, expect, test, vi } from "vitest";
import { Git } from "../../../src/git/git.ts";
import { fetchPullRequest } from "../../../src/review/pull-request/fetch.ts";
import { writeMarker } from "../../../src/review/pull-request/marker.ts";
import { createRepo } from "../../support/repo.ts";
import { BOT, OUTSIDER, openPullRequest } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

async function open() {
  const server = createRepo({ "a.js": "one\n" });
  server.git("switch", "--quiet", "--create", "feature");
  server.commit("Change", { "a.js": "two\n" });
  const opened = await openPullRequest(server);
  return { ...opened, server, fetch: (number = 7) => fetchPullRequest(new Git(opened.clone.root), number) };
}

function marked(finding_id, claim) {
  const finding = { finding_id, file: "a.js", line: 1, claim, round: 1, commit: "a".repeat(40), fingerprint: null };
  return { body: `${writeMarker({ key: claim, findings: [finding] })}\n${claim}` };
}

test("both commits are fetched, and no ref moves", async () => {
  const { server, clone, pull, fetch } = await open();
  server.git("switch", "--quiet", "main");
  pull.base.sha = server.commit("Go on", { "b.js": "b\n" });
  const refs = clone.git("for-each-ref");

  expect(await fetch()).toMatchObject({
    repository: "me/app",
    title: "Price the cart",
    head_commit: pull.head.sha,
    base_tip: pull.base.sha,
    rejections: [],
  });
  expect(clone.git("show", `${pull.head.sha}:a.js`, `${pull.base.sha}:b.js`)).toBe("two\nb");
  expect(clone.git("for-each-ref")).toBe(refs);
  expect(clone.git("status", "--porcelain")).toBe("");
});

test("a missing pull request, commit or remote is named", async () => {
  const { clone, pull, fetch } = await open();
  await expect(fetch(8)).rejects.toThrow("me/app has no pull request 8");
  pull.head.sha = "1".repeat(40);
  await expect(fetch()).rejects.toThrow("Cannot fetch 111111111111 from origin (refs/pull/7/head no longer holds it)");
  clone.git("remote", "remove", "origin");
  await expect(fetch()).rejects.toThrow("Add me/app as a remote");
});

test("only a collaborator's reject, to a comment of ours, is a ledger entry", async () => {
  const { say, fetch } = await open();
  const reply = (to, body, author?) => say("inline", { in_reply_to_id: to.id, body }, author);
  reply(say("inline", marked("critical-MAJ-1", "plain"), BOT), "Reject:  by design\r\n");
  reply(say("inline", marked("critical-MAJ-2", "quoted")), "> quoted\r\n\r\nreject: cannot happen");
  reply(say("inline", marked("critical-MAJ-3", "by an outsider"), BOT), "reject: no", OUTSIDER);
  reply(say("inline", marked("critical-MAJ-4", "not ours"), OUTSIDER), "reject: no");
  reply(say("inline", marked("critical-MAJ-5", "in passing"), BOT), "I would not reject: it is real");
  reply(say("inline", marked("critical-MAJ-6", "no reason"), BOT), "reject: ");
  say("reviews", marked("tests-MIN-1", "older summary"), BOT);
  say("reviews", marked("tests-MIN-1", "summary"), BOT);
  say("general", { body: "reject tests-MIN-1: covered elsewhere" });
  say("reviews", marked("tests-MIN-1", "later summary"), BOT);

  expect((await fetch()).rejections.map(({ claim, reason, date }) => [claim, reason, date])).toEqual([
    ["plain", "by design", "2026-04-01"],
    ["quoted", "cannot happen", "2026-04-01"],
    ["summary", "covered elsewhere", "2026-04-01"],
  ]);
});
