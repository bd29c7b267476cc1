import { expect, test } from "vitest";
import { recover } from "../../src/index.ts";
import { playHost, raw, scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { createProject, ERRORS, INDEX, LESSONS, REPORTS, SPEC } from "./project.ts";
import { claude, jsonl } from "./transcripts.ts";

const diagnosis = (quote, file = null) => ({
  category: "MISSING_CONTEXT",
  confidence: "medium",
  evidence: [{ point: "The error format is written down.", quote, file }],
  missing_file: ERRORS,
});
const STORED = "---\nid: lean\nscope: cart\ntitle: Lean\npattern: Keep packets empty\nconfidence: high\n---\n";

test("a clear case asks no model", async () => {
  const agent = await scriptedAgent({});
  expect((await createProject().recover(1, REPORTS.context, "--yes", ...agent.flags)).code).toBe(0);
  expect(agent.jobs).toEqual([]);
});

test("the model settles an unclear case and scans for contradictions, with the extensions in every prompt", async () => {
  const project = createProject({ [LESSONS]: STORED, [`${INDEX}/skill-extensions/recover.md`]: "Answer in French." });
  const agent = await scriptedAgent({
    diagnoser: () => diagnosis("has status 422", ERRORS),
    "lesson-judge": () => ({ contradicted: ["lean", "invented"] }),
  });
  const result = await project.recover(2, REPORTS.weak, "--yes", ...agent.flags);
  expect(result).toMatchObject({ code: 0, run_id: expect.any(String), heuristic: { contradicts: ["lean"] } });
  expect(result.diagnosis).toMatchObject({
    category: "MISSING_CONTEXT",
    decided_by: "agent",
    action: expect.stringContaining(ERRORS),
  });
  expect(project.read(LESSONS)).toContain("confidence: medium\ncontradicted-by:\n  - source: recovery");
  expect(agent.jobs.map(({ prompt }) => prompt.includes("Answer in French."))).toEqual([true, true]);
});

test("a model reads a transcript in which no rule fires, with its edits, commands and complaints", async () => {
  const { user, say, run, edit } = claude;
  const steps = [user("Go"), edit("a.ts", "sum", "round(sum)"), run("npm test"), say("Fixed."), user("It says 4 here")];
  const project = createProject({ "t.jsonl": jsonl(steps) });
  const answers = [
    { category: null, confidence: "low", evidence: [] },
    { category: "NOVEL_PROBLEM", confidence: "low", evidence: [{ point: "Not fixed.", quote: "It says 4 here" }] },
  ];
  const results = [];
  for (const answer of answers) {
    const agent = await scriptedAgent({ diagnoser: () => answer });
    const flags = ["--transcript", "t.jsonl", "--json", "--yes", "--answer", "Compare in cents.", ...agent.flags];
    results.push((await signalbox(project.root, ["recover", ...flags])).json());
    expect(agent.jobs[0].prompt).toMatch(/may be stuck[\s\S]*round\(sum\).*\n.*npm test[\s\S]*It says 4 here/);
  }
  expect(results).toMatchObject([
    { status: "not_stuck", complete: true },
    { diagnosis: { decided_by: "agent" }, resume: { prompt: expect.stringContaining("Before any more edits") } },
  ]);
});

test("a model can set aside a message that the rules misread, but not what they counted or the user described", async () => {
  const { user, say, run, edit } = claude;
  const misread = [user("Go"), edit("a.ts", "sum", "round(sum)"), run("npm test"), say("Fixed."), user("still broken")];
  const counted = [user("Go"), ...Array.from({ length: 12 }, () => run("git status"))];
  const project = createProject({ "misread.jsonl": jsonl(misread), "counted.jsonl": jsonl(counted) });
  const agent = await scriptedAgent({
    diagnoser: () => ({ not_stuck: "It is about another tool.", category: null, confidence: "high", evidence: [] }),
  });
  const recoverFrom = (...flags) => signalbox(project.root, ["recover", "--transcript", ...flags, ...agent.flags]);
  const dismissed = await recoverFrom("misread.jsonl", "--yes");
  expect(dismissed.code).toBe(0);
  expect(dismissed.stdout).toMatch(/found no stall:\n.*still broken/);
  expect(dismissed.stdout + dismissed.stderr).toContain("It is about another tool.");
  expect((await recoverFrom("counted.jsonl", "--json")).json().status).toBe("unconfirmed");
  expect((await recoverFrom("misread.jsonl", "--problem", "It fails", "--json")).json().status).toBe("unconfirmed");
});

test("a diagnosis whose quotes do not exist is left out", async () => {
  const agent = await scriptedAgent({ diagnoser: () => diagnosis("words that nobody wrote") });
  const result = await createProject().recover(2, REPORTS.weak, ...agent.flags);
  expect(result).toMatchObject({
    diagnosis: { category: null },
    warnings: [expect.stringContaining("nothing that it quoted")],
  });
});

test("the draft that was shown is the one that is applied, and a placeholder is asked again", async () => {
  const project = createProject();
  const drafts = ["TBD", "Expired discounts are dropped.", "Something else."];
  const agent = await scriptedAgent({ drafter: () => ({ answer: drafts.shift() }) });
  const shown = await project.recover(1, REPORTS.vague, ...agent.flags);
  expect(shown.correction.edit.text).toContain("Expired discounts are dropped.");
  await project.recover(1, REPORTS.vague, "--yes", "--apply-edit", ...agent.flags);
  expect(project.read(SPEC)).toContain(shown.correction.edit.text);
  expect(drafts).toEqual(["Something else."]);
});

test("a model recommends in a conflict, and does not decide", async () => {
  const agent = await scriptedAgent({ drafter: () => ({ answer: "A: it keeps the rule" }) });
  const result = await createProject().recover(1, REPORTS.conflict, "--yes", ...agent.flags);
  expect(result).toMatchObject({ status: "pending", needs: [{ flag: "--answer" }] });
  expect(result.correction.details.at(-1)).toBe("The agent recommends: A: it keeps the rule");
});

test("--run-fix does not run a command that a model wrote", async () => {
  const agent = await scriptedAgent({
    drafter: () => ({ answer: "Clear the cache.", fix_command: ["node", "clear.js"] }),
  });
  const result = await createProject().recover(
    2,
    REPORTS.weak,
    "--category",
    "TOOL_FAILURE",
    "--run-fix",
    ...agent.flags,
  );
  expect(result.correction).toMatchObject({
    fix: { ran: false },
    details: [expect.stringContaining("--fix-command: node clear.js")],
  });
});

test("a dead agent leaves the diagnosis incomplete, and never fails the lesson", async () => {
  const agent = await scriptedAgent(() => raw({ exit: 1, stderr: "broken" }));
  const project = createProject({ [LESSONS]: STORED });
  expect(await project.recover(2, REPORTS.weak, ...agent.flags)).toMatchObject({
    code: 3,
    not_checked: [{ what: "diagnose" }],
  });
  expect(await project.recover(1, REPORTS.context, "--yes", ...agent.flags)).toMatchObject({
    code: 0,
    heuristic: { contradicts: [] },
  });
});

test("a host answers the jobs, and the changes are made once", async () => {
  const project = createProject({ [LESSONS]: STORED }).write({ "report.md": REPORTS.novel });
  const lesson = { summary: "sockets had no example in the project", pattern: "Share one server", anti_pattern: null };
  const script = {
    drafter: () => ({ answer: "Use one ws server.", lesson }),
    "lesson-judge": () => ({ contradicted: [] }),
  };
  const result = await playHost(project.root, ["recover", "--task", "2", "--report", "report.md", "--yes"], script);
  expect([result.code, result.rounds.length, project.records().length]).toEqual([0, 2, 1]);
  expect(project.read(LESSONS)).toContain("pattern: Share one server");
});

test("the library asks its dialogue: adjust, then no, then the answer and the edit", async () => {
  const project = createProject().write({ "report.md": REPORTS.weak });
  const reviewed = [];
  const texts = ["There is no existing example of this.", "Updates arrive within a second."];
  const dialogue = {
    review: async ({ diagnosis }) => (reviewed.push(diagnosis.category) === 1 ? "adjust" : "no"),
    ask: async () => texts.shift(),
    choose: async () => "AMBIGUOUS_SPEC",
    confirm: async (_question, details) => details.includes("within a second"),
  };
  const result = await recover({ cwd: project.root, task: "2", report: "report.md", dialogue });
  expect(reviewed).toEqual([null, "NOVEL_PROBLEM"]);
  expect(result).toMatchObject({ status: "ready", correction: { files: [SPEC] } });
});
