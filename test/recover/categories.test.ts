import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseAccount } from "../../src/project/context-index/blocker.ts";
import { createProject, ERRORS, INDEX, LESSONS, PLAN, REPORTS, report, SPEC, TODAY } from "./project.ts";

const PACKET = `${INDEX}/packets/sum-cart-lines.md`;

describe("missing context", () => {
  test("names the file and section, and writes nothing until it is confirmed", async () => {
    const project = createProject();
    const result = await project.recover(1, REPORTS.context);
    expect(result).toMatchObject({
      code: 2,
      status: "unconfirmed",
      complete: true,
      evidence: { packet: "reconstructed", reports: [{ status: "NEEDS_CONTEXT" }], spec: SPEC, changed_files: [] },
      diagnosis: { category: "MISSING_CONTEXT", confidence: "high", decided_by: "rules" },
      record: null,
      heuristic: null,
      resume: null,
    });
    expect(result.diagnosis.evidence).toContain(`The answer is in ${ERRORS}:7 (section "Validation Errors").`);
    expect(project.changes()).toBe("");
  });

  test("once confirmed, writes the packet, the record and the lesson", async () => {
    const project = createProject({ [`${INDEX}/skill-extensions/recover.md`]: "Answer in French." });
    const result = await project.recover(1, REPORTS.context, "--yes");
    const record = `${INDEX}/hygiene/recoveries/${TODAY}-sum-cart-lines.md`;
    expect(result).toMatchObject({ code: 0, status: "ready", record, outcome: "deferred" });
    expect(result.heuristic).toMatchObject({
      id: expect.stringMatching(/^missing-context-[0-9a-f]{8}$/),
      scope: "cart",
      confidence: "low",
    });
    expect(result.resume.command).toBe(`/adev:implement ${PLAN} --task 1`);
    for (const text of ["status 422", "Call `addLines()`", "AC-1: The total", "Answer in French."]) {
      expect(result.resume.prompt).toContain(text);
    }
    expect(project.read(PACKET)).toMatch(/totals\.spec\.md[\s\S]*error-handling\.md`, section "Validation Errors"/);
    expect(project.read(record)).toMatch(
      /^# Recovery Record: sum-cart-lines\n\n> \*\*Date:[\s\S]*## Diagnosis[\s\S]*## Corrective Action[\s\S]*## Prevention/,
    );
    expect(project.read(LESSONS)).toContain(`title: Missing context: error-handling.md was left out of the packet`);
    expect(project.changes().split("\n")).toHaveLength(3);
  });

  test("a document that was in the packet is not missing", async () => {
    const project = createProject({ [PACKET]: `- ${ERRORS}\n` });
    const { diagnosis, evidence } = await project.recover(1, REPORTS.context);
    expect(evidence.packet).toBe("found");
    expect(diagnosis).toMatchObject({ category: "AMBIGUOUS_SPEC", confidence: "low" });
  });

  test("a name that was renamed since the plan is evidence, with the new name", async () => {
    const project = createProject();
    const commit = project.edit("src/cart.ts", "addLines", "sumLines").commit("Rename");
    const result = await project.recover(1, report("BLOCKED", "Blocker", "There is no addLines in the code."), "--yes");
    expect(result.diagnosis).toMatchObject({ category: "MISSING_CONTEXT", confidence: "high" });
    expect(result.diagnosis.evidence).toEqual([
      `${PLAN}:19 names \`addLines\`, which is now \`sumLines\` (commit ${commit.slice(0, 10)}).`,
    ]);
    expect(result.resume.prompt).toContain("sumLines");
  });

  test("a moved file is still reported when the cause is another", async () => {
    const project = createProject();
    project.move("src/cart.ts", "src/shop/cart.ts").commit("Move");
    const { diagnosis } = await project.recover(1, REPORTS.vague);
    expect(diagnosis.category).toBe("AMBIGUOUS_SPEC");
    expect(diagnosis.evidence.join("\n")).toContain("src/shop/cart.ts");
  });
});

describe("ambiguous spec", () => {
  const answer = "An expired discount is dropped, with the warning DISCOUNT_EXPIRED.";

  test("waits for the text and for the edit's own confirmation, in one record", async () => {
    const project = createProject();
    const before = project.read(SPEC).replaceAll("\n", "\r\n");
    project.commit("Windows", { [SPEC]: before });
    const asked = await project.recover(1, REPORTS.vague, "--yes", "--apply-edit");
    expect(asked).toMatchObject({
      code: 2,
      status: "pending",
      needs: [{ flag: "--answer" }],
      heuristic: null,
      resume: null,
    });
    expect(asked.diagnosis).toMatchObject({ category: "AMBIGUOUS_SPEC", confidence: "high" });
    const shown = await project.recover(1, REPORTS.vague, "--yes", "--answer", answer);
    expect(shown).toMatchObject({
      code: 2,
      needs: [{ flag: "--apply-edit" }],
      correction: { edit: { applied: false } },
    });
    expect(project.read(SPEC)).toBe(before);

    const done = await project.recover(1, REPORTS.vague, "--yes", "--answer", answer, "--apply-edit");
    expect(done).toMatchObject({ code: 0, warnings: [], heuristic: { confidence: "low" } });
    expect(project.read(SPEC)).toBe(`${before}\r\n## Clarifications\r\n\r\n- **AC-2** (${TODAY}): ${answer}\r\n`);
    expect(project.records()).toHaveLength(1);
    expect(project.read(done.record)).toContain("**Correction:** applied");
    expect(project.read(LESSONS)).not.toContain("appropriately");
  });

  test("adds to a section that is there, once", async () => {
    const project = createProject();
    project.edit(SPEC, "## Notes", "## Clarifications\n\n- Earlier\n\n## Notes");
    const before = project.read(SPEC);
    for (const _ of [1, 2]) await project.recover(1, REPORTS.vague, "--yes", "--answer", answer, "--apply-edit");
    expect(project.read(SPEC)).toBe(before.replace("- Earlier\n", `- Earlier\n- **AC-2** (${TODAY}): ${answer}\n`));
  });
});

test("a conflict shows both sides, and records the decision", async () => {
  const project = createProject();
  const { diagnosis, correction } = await project.recover(1, REPORTS.conflict);
  expect(diagnosis).toMatchObject({ category: "CONSTRAINT_CONFLICT", confidence: "high" });
  expect(correction.details).toEqual([
    `${INDEX}/constitution.md:5 (section "Architecture Boundaries"): "No direct database queries in API routes"`,
    expect.stringContaining(`${SPEC}:11 (section "AC-3")`),
    ...["A. ", "B. ", "C. "].map((start) => expect.stringContaining(start)),
  ]);
  const result = await project.recover(1, REPORTS.conflict, "--yes", "--answer", "B: the filter is temporary");
  expect(result.code).toBe(0);
  for (const text of [project.read(result.record), project.read(PACKET), result.resume.prompt]) {
    expect(text).toMatch(/one-time exception.*the filter is temporary/);
  }
});

test("one rule that is written twice is not both sides of a conflict", async () => {
  const project = createProject({ "AGENTS.md": "# Rules\n\n- No CommonJS modules\n- Never write CommonJS modules\n" });
  const text = report("BLOCKED", "Blocker", "The loader needs CommonJS modules, which violates a rule.");
  const { diagnosis } = await project.recover(2, text);
  expect(diagnosis).toMatchObject({ category: "CONSTRAINT_CONFLICT", confidence: "medium" });
  expect(diagnosis.evidence.filter((line) => line.startsWith("AGENTS.md"))).toHaveLength(1);
});

test("a remark that points back is quoted with what it points to", async () => {
  const text = "The route must query the database, and must not. I cannot satisfy both.";
  const { diagnosis } = await createProject().recover(1, report("BLOCKED", "Blocker", text));
  expect(diagnosis.evidence[0]).toBe(`The agent said: "${text}"`);
});

test("one sentence is evidence once", async () => {
  const text = "It is unclear whether shipping is free above 50 euros.";
  const { diagnosis } = await createProject().recover(3, report("NEEDS_CONTEXT", "Missing context", text));
  expect(diagnosis.evidence.filter((line) => line.includes(text))).toHaveLength(1);
});

test("a report that was copied from a terminal or a chat reads the same", () => {
  const pasted = REPORTS.context.replaceAll(" ", "\u00a0").replace(/.+/g, "\x1b[31m$&\x1b[0m");
  expect(parseAccount("report", pasted)).toEqual(parseAccount("report", REPORTS.context));
});

test("a title that is only alike does not outweigh a blocker's task number", async () => {
  const blocker = `${INDEX}/hygiene/blockers/refunds.md`;
  const project = createProject({ [blocker]: "> **Task:** Task 9: Sum refund lines\n\nIt did not work.\n" });
  const { task, warnings } = (await project.run(["--blocker", blocker, "--json"])).json();
  expect({ task, warnings }).toEqual({ task: null, warnings: [expect.stringContaining("matches no task")] });
});

test("a report can be piped in", async () => {
  const project = createProject();
  const args = ["--task", "1", "--report", "-", "--json"];
  expect((await project.run(args, { input: REPORTS.context })).json().diagnosis.category).toBe("MISSING_CONTEXT");
  expect((await project.run(args, { input: "" })).stderr).toContain("got no text");
});

test("a novel problem gets a guide, and a lesson with no anti-pattern", async () => {
  const project = createProject();
  const guide = "# Sockets\n\nUse one ws server in src/socket.ts.";
  const result = await project.recover(2, REPORTS.novel, "--yes", "--answer", guide);
  expect(result).toMatchObject({ code: 0, diagnosis: { category: "NOVEL_PROBLEM", confidence: "high" } });
  expect(project.read(`${INDEX}/packets/push-live-updates.md`)).toContain("### Sockets\n\nUse one ws server");
  expect(result.resume.prompt).toContain("kebab-case");
  expect(project.read(result.record)).toContain("/adev:sample --from src/socket.ts");
  expect(project.read(LESSONS)).toMatch(/pattern: Use one ws server in src\/socket.ts.\nsignature/);
});

describe("tool failure", () => {
  const scripts = {
    "check.js": "require('fs').readFileSync('installed')",
    "fix.js": "require('fs').writeFileSync('installed', '')",
  };

  test("the fix runs only on its own confirmation, and is verified by the failed command", async () => {
    const project = createProject(scripts);
    const suggested = await project.recover(1, REPORTS.tool);
    expect(suggested.diagnosis).toMatchObject({ category: "TOOL_FAILURE", confidence: "high" });
    expect(suggested.correction.fix).toEqual({
      command: "npm install left-pad",
      verify_command: "node check.js",
      folder: ".",
      ran: false,
      verified: null,
    });
    const fix = ["--yes", "--fix-command", "node fix.js"];
    expect(await project.recover(1, REPORTS.tool, ...fix)).toMatchObject({
      outcome: "deferred",
      needs: [{ flag: "--run-fix" }],
    });
    expect(existsSync(join(project.root, "installed"))).toBe(false);

    const result = await project.recover(1, REPORTS.tool, ...fix, "--run-fix");
    expect(result).toMatchObject({
      code: 0,
      outcome: "resolved",
      warnings: [],
      correction: { fix: { verified: true } },
    });
    expect(result.heuristic.confidence).toBe("low");
    expect(project.read(result.record)).toContain("**Outcome:** resolved");
  });

  test("a fix that does not help blocks the resume", async () => {
    const result = await createProject(scripts).recover(
      1,
      REPORTS.tool,
      "--yes",
      "--fix-command",
      "node -v",
      "--run-fix",
    );
    expect(result).toMatchObject({ code: 2, status: "blocked", outcome: "deferred", resume: null });
  });

  test("a command from the report never reaches a shell", async () => {
    const project = createProject(scripts);
    const text = REPORTS.tool.replace("node check.js", "node check.js; touch owned");
    const result = await project.recover(1, text, "--yes", "--fix-command", "node fix.js", "--run-fix");
    expect(result).toMatchObject({
      outcome: "deferred",
      correction: { fix: { verify_command: null, verified: null } },
    });
    expect(existsSync(join(project.root, "owned"))).toBe(false);
  });

  test("no secret and no error text reaches a file", async () => {
    const project = createProject();
    const error = "the flux capacitor rejected shard eleven";
    const secrets = [`ghp_${"a".repeat(30)}`, "hunter2hunter2"];
    const text = report(
      "BLOCKED",
      "Blocker",
      `\`make all\` fails:\n\`\`\`\nError: ${error}\n${secrets[0]} DB_PASSWORD=${secrets[1]}\n\`\`\``,
    );
    const result = await project.recover(1, text, "--yes", "--answer", `When ${error}, log in with ${secrets[0]}.`);
    const written = project.read(result.record) + project.read(LESSONS);
    for (const part of [error, ...secrets]) expect(written).not.toContain(part);
    for (const secret of secrets) expect(result.stdout).not.toContain(secret);
    expect(result.diagnosis.evidence.join()).toContain(error);
  });
});

describe("budget exhaustion", () => {
  test("the split goes after the task, and every other byte stays", async () => {
    const project = createProject();
    const before = project.read(PLAN);
    expect(await project.recover(3, REPORTS.budget, "--yes")).toMatchObject({
      code: 2,
      needs: [{ flag: "--apply-edit" }],
    });
    expect(project.read(PLAN)).toBe(before);
    const result = await project.recover(3, REPORTS.budget, "--yes", "--apply-edit");
    expect(result.diagnosis).toMatchObject({ category: "BUDGET_EXHAUSTION", confidence: "high" });
    expect(result.resume.command).toBe(`/adev:implement ${PLAN} --task 3a`);
    const added = result.correction.edit.text;
    expect(project.read(PLAN)).toBe(before.replace("\n---\n", `\n${added}\n\n---\n`));
    expect(added.match(/Task 3\w(?=:)|AC-\d/g)).toEqual([
      "Task 3a",
      "AC-4",
      "AC-5",
      "Task 3b",
      "AC-6",
      "Task 3c",
      "AC-7",
    ]);

    const again = await project.recover(3, REPORTS.budget, "--yes", "--apply-edit");
    expect(again).toMatchObject({ correction: { edit: null }, warnings: [expect.stringContaining("same fix")] });
    expect((await project.recover("3b", REPORTS.weak)).task).toMatchObject({
      depends_on: ["3a"],
      specialist: "backend",
    });
  });

  test("a plan whose lifecycle adev tracks is left alone", async () => {
    const event = JSON.stringify({ event: "plan_task", plan: PLAN, task_id: "t1", status: "pending" });
    const project = createProject({ [`${INDEX}/lifecycle-state/totals.jsonl`]: `${event}\n{"torn` });
    const split = "Discounts (AC-4): src/coupon.ts; Charges (AC-5, AC-6): src/tax.ts";
    const result = await project.recover(3, REPORTS.budget, "--yes", "--apply-edit", "--answer", split);
    const beside = PLAN.replace(".plan.md", ".task-3.split.md");
    expect(result.resume.command).toBe(`/adev:implement ${beside} --task 3a`);
    expect(project.git("diff", "--name-only")).toBe("");
    expect(project.read(beside).match(/^- (Create|Modify)|AC-\d/gm)).toHaveLength(8 + 4);
    expect((await project.recover(3, REPORTS.budget, "--yes", "--answer", "All of it")).stderr).toContain(
      "Give 2 to 4 subtasks",
    );
  });
});
