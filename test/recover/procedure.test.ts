import { utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { signalbox } from "../support/cli.ts";
import { tempFolder } from "../support/repo.ts";
import { createProject, INDEX, LESSONS, PLAN, REPORTS, report, TODAY } from "./project.ts";

const BLOCKERS = `${INDEX}/hygiene/blockers`;
const OTHER_PLAN = `${INDEX}/specs/features/auth/login.plan.md`;
const blocker = (date, task) => `# Blocker: x

> **Date:** ${date}
> **Task:** ${task}
> **Category:** MISSING_CONTEXT

## What Went Wrong

I could not write the route.

## What I Need

The response shape for validation errors.
`;

describe("detection", () => {
  test("the plan comes from .active-plan, then the execution state, then the newest", async () => {
    const project = createProject({ [OTHER_PLAN]: "### Task 1: Log in\n" });
    const planOf = async (cwd = project.root) =>
      (await signalbox(cwd, ["recover", "--task", "1", "--json"])).json().task.plan;
    utimesSync(join(project.root, PLAN), 0, 0);
    expect(await planOf()).toBe(OTHER_PLAN);
    project.write({ [`${INDEX}/.execution-state.json`]: JSON.stringify({ planRef: PLAN }) });
    expect(await planOf(join(project.root, "src"))).toBe(PLAN);
    const worktree = join(tempFolder(), "tree");
    project.git("worktree", "add", "--quiet", worktree);
    utimesSync(join(worktree, PLAN), 0, 0);
    expect(await planOf(worktree)).toBe(PLAN);
    project.write({ [`${INDEX}/hygiene/.active-plan`]: `${OTHER_PLAN}\n` });
    expect(await planOf()).toBe(OTHER_PLAN);
  });

  test("a blocker finds its task in any plan, and a task its blocker", async () => {
    const path = `${BLOCKERS}/${TODAY}-cart-sum.md`;
    const project = createProject({
      [OTHER_PLAN]: "### Task 1: Log in\n",
      [`${INDEX}/hygiene/.active-plan`]: OTHER_PLAN,
      [path]: blocker(TODAY, "Task 1: Sum cart lines"),
    });
    const result = (await project.run(["--blocker", path, "--yes", "--json"])).json();
    expect(result).toMatchObject({
      task: { id: "1", plan: PLAN },
      diagnosis: { category: "MISSING_CONTEXT", confidence: "high" },
    });
    expect(project.records()).toEqual([`${TODAY}-cart-sum.md`]);
    expect((await project.run(["--task", "1", "--plan", PLAN, "--json"])).json().evidence.reports).toMatchObject([
      { source: path },
    ]);
    expect((await project.run(["--task", "1", "--json"])).json().evidence.reports).toEqual([]);
  });

  test("with no flags and no terminal, the last week's blockers are listed", async () => {
    const project = createProject({ [`${BLOCKERS}/old.md`]: blocker("2020-01-01", "Task 1") });
    expect(await project.run([])).toMatchObject({ code: 1, stderr: expect.stringContaining("--task") });
    project.write({ [`${BLOCKERS}/new.md`]: blocker(TODAY, "Task 1") });
    const listed = await project.run([]);
    expect(listed.code).toBe(2);
    expect(listed.stdout.match(/\w+\.md.*/g)).toEqual(["new.md: MISSING_CONTEXT, I could not write the route."]);
  });

  test.each([
    [["--task", "9"], "Its tasks are 1, 2, 3"],
    [["--task", "1", "--plan", "../x.md"], "is not a file inside"],
    [["--task", "1", "--report", "none.md"], "there is no such file"],
    [["--task", "1", "--category", "LAZINESS"], "Give MISSING_CONTEXT, "],
    [["--task", "1", "--dispatch", "a | b"], "no shell"],
    [["--transcript", "src/cart.ts"], "is not a Claude Code or Codex transcript"],
    [["outcome", PLAN, "resolved"], "is not a record"],
  ])("%j is refused in one line", async (args, message) => {
    const { code, stderr } = await createProject().run(args);
    expect([code, stderr.trimEnd().split("\n")]).toEqual([1, [expect.stringContaining(message)]]);
  });
});

describe("confidence", () => {
  test("no evidence gives no category, which --yes cannot confirm and --category can", async () => {
    const project = createProject();
    const result = await project.recover(2, REPORTS.weak, "--yes");
    expect(result).toMatchObject({
      code: 2,
      diagnosis: { category: null, confidence: "low" },
      needs: [{ flag: "--category" }],
    });
    expect(project.changes()).toBe("");
    const chosen = await project.recover(2, REPORTS.weak, "--category", "missing-context", "--answer", "src/cart.ts");
    expect(chosen).toMatchObject({
      code: 0,
      diagnosis: { category: "MISSING_CONTEXT", confidence: "low", decided_by: "user" },
    });
  });

  test("a failing assertion is no tool failure to be sure of", async () => {
    const text = report("BLOCKED", "Blocker", "`npm test` fails:\n```\nAssertionError: expected 3 to be 4\n```");
    expect((await createProject().recover(2, text)).diagnosis.confidence).toBe("low");
  });

  test("a transcript with no turn that can be read is not clean", async () => {
    const project = createProject({ "session.jsonl": '{"type":"summary"}\n{"type":"user_v2"}\n' });
    const ended = await project.run(["--transcript", "session.jsonl", "--json"]);
    expect([ended.code, ended.json().not_checked[0].why]).toEqual([3, expect.stringContaining("none of its turns")]);
  });

  test("a report that says DONE is not stuck", async () => {
    const result = await createProject().recover(1, report("DONE", "Self-review findings", "none"), "--yes");
    expect(result).toMatchObject({ code: 0, diagnosis: null, record: null });
  });

  test("a log that the report names is read", async () => {
    const project = createProject({ "logs/test.log": "connect ECONNREFUSED 127.0.0.1:5432\n" });
    const { diagnosis } = await project.recover(2, report("BLOCKED", "Blocker", "See logs/test.log."));
    expect(diagnosis).toMatchObject({ category: "TOOL_FAILURE", action: expect.stringContaining("port 5432") });
  });
});

describe("what is kept", () => {
  test("a recurrence gets its own record, a warning, a promotion and at three a pattern", async () => {
    const project = createProject();
    const results = [];
    for (const task of [1, 1, 2]) results.push(await project.recover(task, REPORTS.context, "--yes"));
    expect(results.map(({ heuristic }) => heuristic.confidence)).toEqual(["low", "medium", "high"]);
    expect(results.map(({ warnings }) => warnings.length)).toEqual([0, 1, 0]);
    expect(results.map(({ patterns }) => patterns.length)).toEqual([0, 0, 1]);
    expect(results[1].record).toMatch(/sum-cart-lines-2\.md$/);
    expect(project.read(results[2].record)).toMatch(
      /## Prevention[\s\S]*occurred 3 times.\n- .*error-handling.md was left out \(3 times\)/,
    );
    expect(project.read(`${INDEX}/packets/sum-cart-lines.md`).match(/## Added/g)).toHaveLength(1);
    expect(results[2].resume.prompt).toContain("Do: Put .context-index/specs/cross-cutting/error-handling.md");
  });

  test("the outcome is set later, and nothing else in the record changes", async () => {
    const project = createProject();
    const { record } = await project.recover(1, REPORTS.context, "--yes");
    const before = project.read(record);
    const result = await project.run(["outcome", `${TODAY}-sum-cart-lines`, "resolved", "--json"]);
    expect(result.json()).toMatchObject({ record, outcome: "resolved" });
    expect(project.read(record)).toBe(before.replace("deferred", "resolved"));
  });

  test("a module that the manifest lacks gives the global scope", async () => {
    const project = createProject({ [`${INDEX}/manifest.yaml`]: "modules: []\n" });
    expect((await project.recover(1, REPORTS.context, "--yes")).heuristic.scope).toBe("_global");
  });

  test("a lesson that cannot be written does not fail the recovery", async () => {
    const result = await createProject({ [`${LESSONS}/blocked`]: "" }).recover(1, REPORTS.context, "--yes");
    expect(result).toMatchObject({ code: 0, heuristic: null, record: expect.any(String) });
    expect(result.stderr).toContain("heuristics: extraction skipped");
  });

  test("the text report ends with the heuristic's line, and keeps outside text inert", async () => {
    const project = createProject({ [`${INDEX}/skill-extensions/recover.md`]: "::error::x\n\u001b[2J" });
    const { stdout } = await project.run([
      "--task",
      "1",
      "--problem",
      "What shape do validation errors have?",
      "--yes",
    ]);
    expect(stdout).toMatch(/\nHeuristic written: missing-context-\w{8} \(scope: cart, confidence: low\)\n$/);
    expect(stdout).not.toMatch(/^\s*::/m);
    expect(stdout).not.toContain("\u001b");
  });
});

test("--dispatch starts the program with the prompt, and only after confirmation", async () => {
  const save =
    "require('fs').writeFileSync('got', process.argv[2] ?? require('fs').readFileSync(0)); console.log('hello')";
  const project = createProject({ "agent.js": save });
  await project.recover(1, REPORTS.context, "--dispatch", "node agent.js");
  expect(project.changes()).toBe("");
  for (const command of ["node agent.js", "node agent.js {prompt}"]) {
    const result = await project.recover(1, REPORTS.context, "--yes", "--dispatch", command);
    expect([result.code, project.read("got")]).toEqual([0, result.resume.prompt]);
  }
  expect((await project.recover(1, REPORTS.context, "--yes", "--dispatch", "node missing.js")).code).toBe(2);
});
