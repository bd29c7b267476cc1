import { expect, test } from "vitest";
import { check, checkProse, resume } from "../../src/index.ts";
import { playHost, scriptedAgent } from "../support/agent.ts";
import { README, retryRepo } from "./prose-support.ts";
import { fn } from "./support.ts";

const GROUNDS = { reason: "The limit is five.", file: "src/retry.js", quote: "const MAX_ATTEMPTS = 5;" };
const FAULT = { sentence: "It gives up after three attempts.", replacement: "It gives up\nafter five attempts." };
const holds = (id) => ({
  id,
  verdict: "holds",
  reason: "Fine.",
  file: null,
  quote: null,
  sentence: null,
  replacement: null,
});

const first =
  (fault = {}) =>
  ({ input }) => ({
    verdicts: input.sections.map(({ id, text }) =>
      text.includes("three attempts") ? { id, verdict: "wrong", ...GROUNDS, ...FAULT, ...fault } : holds(id),
    ),
  });
const second =
  (verdict = "wrong") =>
  ({ input }) => ({ verdicts: input.claims.map(({ id }) => ({ id, verdict, ...GROUNDS, replacement: null })) });
const readers = (one = first(), two = second()) => ({ "prose-reader": one, "prose-second-reader": two });

function changed(files = {}) {
  const repo = retryRepo(files);
  const commit = repo.edit("src/retry.js", "= 3", "= 5").commit("Try harder");
  return Object.assign(repo, { changedIn: commit });
}

const run = async (repo, agent, options = {}) =>
  (await checkProse({ cwd: repo.root, since: "HEAD~1", ...agent.options, ...options })).result;

test("a sentence that two readers find wrong is reported with its commit, and never paid for again", async () => {
  const repo = changed();
  repo.edit("src/paint.js", "+ label", "+ label.trim()").commit("Trim");
  const agent = await scriptedAgent(readers());
  const finding = { file: "README.md", line: 5, kind: "prose", commit: repo.changedIn, evidence: { line: 1 } };
  expect(await run(repo, agent, { since: "HEAD~2" })).toMatchObject({ complete: true, docs: [finding] });
  expect(agent.jobs.map(({ input }) => input.sections.length)).toEqual([2, 1]);
  expect(agent.jobs[0].prompt).toContain("-const MAX_ATTEMPTS = 3;");

  repo.edit("src/retry.js", "const MAX", "// A comment.\nconst MAX").edit("README.md", "# Courier", "# Courier\n");
  expect(await run(repo, agent, { since: "HEAD~2" })).toMatchObject({
    docs: [{ ...finding, line: 6, evidence: { line: 2 } }],
    prose: { sections: 2, cached: 2 },
  });
  repo.edit("src/paint.js", "trim", "toUpperCase");
  await run(repo, agent, { since: "HEAD~2" });
  expect(agent.jobs.slice(2).map(({ input }) => input.sections.map(({ line }) => line))).toEqual([[9]]);
});

test("what the second reader does not agree with, or a comment covers, fails no check", async () => {
  const repo = changed();
  expect(await run(repo, await scriptedAgent(readers(first(), second("unclear"))))).toMatchObject({
    docs: [],
    prose: { unclear: [{ file: "README.md", line: 3 }] },
  });
  repo.edit("README.md", "# Courier", "<!-- signalbox-ignore-file kind=prose -->");
  const { docs, suppressed } = await run(repo, await scriptedAgent(readers()));
  expect([docs, suppressed.map(({ rule }) => rule)]).toEqual([[], ["ignore-comment"]]);
});

test.each([
  [{ sentence: "It never gives up." }, "the sentence is not in that section"],
  [{ quote: "const MAX_ATTEMPTS = 9;" }, "the quote is not in src/retry.js"],
  [{ file: "README.md", quote: "calls your function again" }, "README.md is a doc"],
])("an answer with %j is refused, and the section is not checked", async (fault, problem) => {
  const agent = await scriptedAgent(readers(first(fault)));
  expect(await run(changed(), agent)).toMatchObject({ complete: false, docs: [], prose: { unread: 1 } });
  expect(agent.jobs[1].prompt).toContain(problem);
});

test("a budget leaves sections unread and a finding unconfirmed, and resuming goes on", async () => {
  const pages = Array.from({ length: 40 }, (_, index) => [
    `docs/page${index}.md`,
    "# Retry\n\n`withRetry()` makes attempts.\n",
  ]);
  const repo = retryRepo(Object.fromEntries(pages));
  repo.edit("src/retry.js", "= 3", "= 5").edit("src/retry.js", "throw error", "return error").commit("Try harder");
  const agent = await scriptedAgent(readers());
  const stopped = await run(repo, agent, { since: undefined, paths: ["docs"], maxJobs: 1 });
  expect(stopped).toMatchObject({ complete: false, prose: { sections: 40, unread: 26 } });
  expect((await resume(stopped.run_id, { maxJobs: 9 })).result).toMatchObject({ complete: true, prose: { unread: 0 } });
  expect(agent.jobs).toHaveLength(3);

  expect(await run(changed(), agent, { maxJobs: 1 })).toMatchObject({
    complete: false,
    docs: [],
    possible: [{ kind: "prose", rule: "second-reader" }],
  });
});

test("--fix writes sentences and renames together, in the file's line ends, and --dry-run shows them", async () => {
  const page = (text) => text.replaceAll("\n", "\r\n");
  const repo = retryRepo({
    "README.md": page(`${README}\n## Config\n\n\`parseConfig\`\n`),
    "src/config.js": fn("parseConfig"),
  });
  repo.edit("src/retry.js", "= 3", "= 5").edit("src/config.js", "parseConfig", "loadConfig").commit("Both");
  const agent = await scriptedAgent(readers());
  const { diff } = await run(repo, agent, { fix: true, dryRun: true });
  expect([diff, repo.git("status", "--short")]).toEqual([expect.stringMatching(/\+after five.*\+`loadConfig`/s), ""]);
  expect(await run(repo, agent, { fix: true })).toMatchObject({
    docs: [],
    fixed: [{ kind: "prose" }, { kind: "symbol" }],
  });
  expect(repo.read("README.md")).toBe(page(`${README.replace("three", "five")}\n## Config\n\n\`loadConfig\`\n`));
});

test.each([
  ["Retry. Stop at three attempts. Done.\n", "Retry. Done.\n"],
  ["Retry. Stop at three attempts.\n", "Retry.\n"],
  ["- Retry.\n- Stop at three attempts.\n- Done.\n", "- Retry.\n- Done.\n"],
  ["Retry.\n\nStop at three attempts.\n\nDone.\n", "Retry.\n\nDone.\n"],
])("a sentence that is deleted from %j leaves no gap", async (before, after) => {
  const repo = changed({ "README.md": `# Retries\n\n${before}` });
  await run(repo, await scriptedAgent(readers(first({ sentence: "Stop at three attempts.", replacement: "" }))), {
    fix: true,
  });
  expect(repo.read("README.md")).toBe(`# Retries\n\n${after}`);
});

test("--fix finds a sentence that was moved while the agent read it", async () => {
  const repo = changed();
  const editing = (job) => {
    repo.edit("README.md", "# Courier", "# Courier\n\nA new line.");
    return second()(job);
  };
  const { fixed } = await run(repo, await scriptedAgent(readers(first(), editing)), { fix: true });
  expect([fixed.length, repo.read("README.md")]).toEqual([1, expect.stringMatching(/A new line.*after five/s)]);
});

test("a possible finding is settled either way", async () => {
  const plan = (name) => `# Plan\n\nCall \`parseConfig()\` for ${name}.\n`;
  const repo = retryRepo({
    "src/config.js": fn("parseConfig"),
    "docs/plans/a.md": plan("one"),
    "docs/plans/b.md": plan("two"),
  });
  repo.commit("Drop it", { "src/config.js": null });
  expect((await check({ cwd: repo.root })).possible).toHaveLength(2);
  const wrong = { verdict: "wrong", reason: "It is gone.", file: "src/config.js", quote: "function parseConfig(text)" };
  const agent = await scriptedAgent(
    readers(
      () => ({
        verdicts: [{ id: "s1", ...wrong, sentence: "Call `parseConfig()` for one.", replacement: "" }, holds("s2")],
      }),
      () => ({ verdicts: [{ id: "s1.1", ...wrong, replacement: null }] }),
    ),
  );
  expect(await run(repo, agent)).toMatchObject({
    docs: [{ file: "docs/plans/a.md", subject: "Drop it", evidence: { line: null } }],
    possible: [],
    suppressed: [{ file: "docs/plans/b.md", rule: "judged" }],
  });
});

test("a host answers for the index, whatever the working tree holds", async () => {
  const repo = retryRepo().edit("src/retry.js", "= 3", "= 5");
  repo.git("add", "--all");
  repo.edit("src/retry.js", "= 5", "= 3");
  const { code, rounds, json } = await playHost(repo.root, ["check", "--prose", "--staged"], readers());
  expect([code, rounds.length]).toEqual([2, 2]);
  expect(json().docs).toMatchObject([{ message: expect.stringContaining("became wrong in uncommitted changes") }]);
});
