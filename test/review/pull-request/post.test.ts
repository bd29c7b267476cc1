import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { afterEach, expect, test, vi } from "vitest";
import { Git } from "../../../src/git/git.ts";
import { connectGitHub } from "../../../src/github/client.ts";
import { conclude } from "../../../src/review/conclude.ts";
import { prose } from "../../../src/review/pull-request/bodies.ts";
import { readConversation } from "../../../src/review/pull-request/conversation.ts";
import { suggestionFor } from "../../../src/review/pull-request/placement.ts";
import { signalbox } from "../../support/cli.ts";
import { PRIVATE_MEMBER, privateMembersRights } from "../../support/github.ts";
import { ABOUT_TWICE, brokenRepo, proved } from "../loop/support.ts";
import { sampleFacts, sampleFinding } from "../samples.ts";
import { departuresFromApi, hasApiDescription } from "./openapi.ts";
import { openPullRequest } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

const OUTSIDE = {
  finding_id: "tests-MAJ-1",
  file: "test/one.test.js",
  claim: "Nothing covers halving.",
  fingerprint: null,
};
const THREE = [proved(), sampleFinding(ABOUT_TWICE), sampleFinding(OUTSIDE)];

async function open(server = brokenRepo()) {
  const opened = await openPullRequest(server);
  const post = (findings, { facts = {}, args = [] } = {}) => {
    const about = { head_commit: opened.pull.head.sha, pull_request: { repo: "me/app", number: 7 } };
    opened.clone.write({ "review.json": JSON.stringify(conclude(sampleFacts({ findings, ...about, ...facts }))) });
    return signalbox(opened.clone.root, ["review", "post", "review.json", "--json", ...args]);
  };
  return { ...opened, server, post };
}

/** What GitHub searches for mentions and references: the rendered text outside code. */
function liveText(markdown) {
  return new MarkdownIt({ html: true }).render(markdown).replace(/<code[^>]*>[\s\S]*?<\/code>/g, "");
}

test.runIf(hasApiDescription || process.env.TEST_EVERYTHING)(
  "a request that GitHub does not describe is noticed",
  () => {
    const departures = (body) => departuresFromApi({ method: "POST", path: "/repos/me/app/pulls/7/reviews", body });
    expect(departures({ event: "COMMENT", comments: [{ path: "a", body: "b", line: 1 }] })).toEqual([]);
    for (const wrong of [{ event: "NOTE" }, { comments: [{ path: "a" }] }, { number: 7 }])
      expect(departures(wrong)).toHaveLength(1);
  },
);

test("one review has inline comments, a suggestion for the proved fix, and the rest in its summary", async () => {
  const { post, said, pull } = await open();
  const end = await post([
    ...THREE,
    sampleFinding({ finding_id: "critical-MAJ-9", disposition: "debunked", claim: "Invented." }),
  ]);

  expect(end.code).toBe(0);
  expect(end.json()).toMatchObject({ inline: ["critical-MAJ-1", "critical-MAJ-2"], in_summary: ["tests-MAJ-1"] });
  expect(said.reviews).toMatchObject([
    { event: "COMMENT", commit_id: pull.head.sha, body: expect.stringContaining("Nothing covers halving") },
  ]);
  expect(said.inline).toMatchObject([
    {
      path: "half.js",
      line: 1,
      side: "RIGHT",
      body: expect.stringContaining("```suggestion\nexports.half = (n) => n / 2;\n```"),
    },
    { path: "half.js", line: 3, side: "RIGHT", body: expect.not.stringContaining("suggestion") },
  ]);
  expect(JSON.stringify(said)).not.toContain("Invented");
});

test("removed code is commented on the left, under the file's new name", async () => {
  const lines = Array.from({ length: 30 }, (_, index) => `line${index + 1}\n`);
  const server = brokenRepo({ "old.js": lines.join("") });
  server.commit("Move", { "old.js": null, "né.js": lines.toSpliced(19, 2).join("") });
  const { post, said } = await open(server);
  await post([
    sampleFinding({ file: "né.js", side: "base", line: 20, end_line: 21 }),
    sampleFinding({ ...ABOUT_TWICE, file: "né.js" }),
  ]);
  expect(said.inline).toMatchObject([{ path: "né.js", side: "LEFT", start_line: 20, line: 21 }]);
});

test("a rerun repeats nothing, even reworded on a later commit, but a second defect on the line is posted", async () => {
  const { post, said, server, pull } = await open();
  await post(THREE);
  expect((await post(THREE)).json()).toMatchObject({ review_url: null, inline: [] });
  expect(said.reviews).toHaveLength(1);

  pull.head.sha = server.commit("Add a header", { "half.js": `// maths\n${server.read("half.js")}` });
  server.git("update-ref", "refs/pull/7/head", pull.head.sha);
  const moved = { line: 2, end_line: 2 };
  const end = await post([
    sampleFinding({ ...moved, claim: "A BigInt throws a TypeError." }),
    sampleFinding({ ...moved, finding_id: "correctness-MAJ-1", claim: "half gives a quarter of n." }),
  ]);
  expect(end.json()).toMatchObject({ inline: ["critical-MAJ-1"], already_posted: ["correctness-MAJ-1"] });
  expect(said.inline).toHaveLength(3);
});

test("a rejected comment does not stand for another defect on its line", async () => {
  const { post, said, say } = await open();
  await post([proved()]);
  say("inline", { in_reply_to_id: said.inline[0].id, body: "reject: by design" });
  expect((await post([proved()])).json().inline).toEqual([]);
  expect((await post([sampleFinding({ claim: "A BigInt throws a TypeError." })])).json().inline).toHaveLength(1);
});

test("a review that got through although its answer was lost is not sent again", async () => {
  const { post, said, faults } = await open();
  faults.push((takeEffect) => takeEffect() && { status: 502 });
  expect(await post(THREE)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Posting again repeats nothing"),
  });
  expect((await post(THREE)).code).toBe(0);
  expect([said.reviews.length, said.inline.length]).toEqual([1, 2]);
});

test("a refusal that is not about a comment's place is not tried comment by comment", async () => {
  const { post, say, github, faults } = await open();
  const posts = () => github.requests.filter(({ method }) => method === "POST").length;
  faults.push(() => ({ status: 422, body: { message: "Pull request is locked" } }));
  expect([(await post(THREE)).stderr, posts()]).toEqual([expect.stringContaining("is locked"), 1]);
  say("reviews", { state: "PENDING", body: "" });
  expect([(await post(THREE)).stderr, posts()]).toEqual([expect.stringContaining("Submit or discard it"), 1]);
});

test("a private member's rejection counts, and one that cannot be verified gets a warning", async () => {
  const { post, say, said, github, clone } = await open();
  await post(THREE);
  const hidden = { ...PRIVATE_MEMBER, user: { login: "hidden", type: "User" } };
  github.intercept(privateMembersRights);
  github.intercept(({ path }) => (path.includes("/hidden/") ? { status: 403 } : undefined));
  say("inline", { body: "reject: meant", in_reply_to_id: said.inline[0].id }, PRIVATE_MEMBER);
  say("general", { body: "reject tests-MAJ-1: no need" }, hidden);

  const { rejections, warnings } = await readConversation(await connectGitHub(new Git(clone.root)), 7);

  expect(rejections).toMatchObject([{ finding_id: "critical-MAJ-1", reason: "meant" }]);
  expect(warnings).toEqual([expect.stringContaining("hidden rejected tests-MAJ-1, which does not count")]);
});

test("when GitHub refuses a comment it goes in the summary, and a failure halfway repeats none", async () => {
  const { post, said, faults } = await open();
  const refuse = () => ({ status: 422, body: { message: "Line could not be resolved" } });
  faults.push(
    refuse,
    (takeEffect) => takeEffect(),
    () => "drop",
  );
  expect((await post(THREE)).code).toBe(1);
  faults.push(refuse, refuse);
  expect((await post(THREE)).json()).toMatchObject({
    already_posted: ["critical-MAJ-1"],
    in_summary: ["critical-MAJ-2", "tests-MAJ-1"],
  });
  expect([said.reviews.length, said.inline.length]).toEqual([1, 1]);
});

test("bodies fit GitHub's limit, and what has no room is counted and comes with the next post", async () => {
  const { post, said } = await open();
  const long = "語".repeat(70_000);
  const many = Array.from({ length: 6 }, (_, n) =>
    sampleFinding({
      ...OUTSIDE,
      finding_id: `tests-MAJ-${n}`,
      file: `f${n}.js`,
      claim: long,
      trigger: long,
      fix: long,
    }),
  );
  const findings = [proved({ claim: long, probe_result: { ...proved().probe_result, output: long } }), ...many];
  const first = (await post(findings)).json();
  expect(said.reviews[0].body).toContain(`${first.left_out.length} more findings did not fit`);
  expect((await post(findings)).json()).toMatchObject({ in_summary: first.left_out, left_out: [] });
  expect(Math.max(...[...said.reviews, ...said.inline].map(({ body }) => Buffer.byteLength(body)))).toBeLessThan(
    65_536,
  );
});

test("no text of a finding mentions anyone, refers to an issue or leaks a secret", async () => {
  const { post, said } = await open();
  const secret = `ghp_${"a1".repeat(18)}`;
  const text = `@octocat \`@kept\` &#64;team #12 <img src=x>\n\`\`\`\n@out ${secret}`;
  const texts = { claim: text, trigger: text, fix: text, escalation: text };
  const findings = [
    proved({ ...texts, probe_result: { ...proved().probe_result, output: text } }),
    sampleFinding({ ...OUTSIDE, ...texts, file: "@scope/a.js" }),
  ];
  await post(findings, { facts: { complete: false, not_checked: [{ what: text, why: text }] } });
  expect(said.reviews[0].body).toContain("The round is incomplete");
  for (const { body } of [...said.reviews, ...said.inline]) {
    expect(liveText(body)).not.toMatch(/@\w|#\d|<img/);
    expect(body).not.toContain(secret);
  }
  expect(said.inline[0].body).toContain("`@kept`");
});

test("no mix of backticks and escapes lets a mention out", () => {
  const pieces = fc.array(fc.constantFrom("`", "``", " ", "\\", "@a", "#1", "\n", "<b>", "*", "x"), { maxLength: 12 });
  fc.assert(
    fc.property(pieces, (text) => !/@a|#1|<b>/.test(liveText(prose(text.join(""))))),
    { numRuns: 2000 },
  );
});

test("accepting a suggestion gives exactly the file that the probe passed with", () => {
  const piece = fc.string({ unit: fc.constantFrom("a", "b", "\n"), maxLength: 8 });
  fc.assert(
    fc.property(piece, piece, piece, piece, (before, old, replacement, after) => {
      const text = `${before}X${old}${after}\n`;
      const finding = proved({
        probe: { ...proved().probe, fix: [{ file: "half.js", old: `X${old}`, new: replacement }] },
      });
      const suggested = suggestionFor(finding, text);
      fc.pre(suggested !== null);
      const [first, last] = suggested.span;
      expect(
        text
          .split("\n")
          .toSpliced(first - 1, last - first + 1, ...suggested.lines)
          .join("\n"),
      ).toBe(`${before}${replacement}${after}\n`);
    }),
  );
});

test("a round of another pull request or commit, or a wrong file, posts nothing", async () => {
  const { post, github, clone, pull } = await open();
  const refusals = [
    [{ args: ["--pr", "8"] }, "is of me/app#7, and not of me/app#8"],
    [{ facts: { pull_request: { repo: "me/lib", number: 7 } } }, "is of me/lib#7"],
    [{ facts: { pull_request: null } }, "Name one with --pr N"],
    [{ facts: { head_commit: pull.base.sha } }, "not of a commit in pull request 7"],
    [{ facts: { head_commit: "--all" } }, "not of a commit in pull request 7"],
    [{ facts: { tree: 1 } }, "tree is missing or wrong"],
  ];
  for (const [options, message] of refusals) {
    expect(await post(THREE, options)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  }
  expect((await signalbox(clone.root, ["review", "post", "none.json"])).stderr).toContain("Cannot read");
  expect(github.requests.filter(({ method }) => method !== "GET")).toEqual([]);
});
