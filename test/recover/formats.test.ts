import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseAccount } from "../../src/project/context-index/blocker.ts";
import { parsePlan } from "../../src/project/context-index/plan.ts";
import { parseSpec } from "../../src/project/context-index/spec.ts";
import { divide } from "../../src/recover/corrections/subtasks.ts";
import { knownToolProblem } from "../../src/recover/diagnosis/tool-errors.ts";

describe("plans", () => {
  const plan = parsePlan(
    "p.plan.md",
    `<!-- Spec: comment.md
### Task 8: In a comment -->
# Plan: Things

\`\`\`markdown
Spec: fenced.md
\`\`\`js
### Task 9: In a fence
\`\`\`
\`\`\`

## Spec Reference
- Spec: \`specs/real.md\`

## Task Summary
| # | Title | Depends On | Files |
|-|-|-|-|
| 1 | First | — | 2 |
| 3.1 | Dotted | Tasks 1-2 | 1 |
| 4 | Only a row | 1, 2 | \`src/row.ts\` |

### Task 1: First [specialist: db] [REQUIRES HUMAN APPROVAL]
- **Files:** \`lib/a.mjs\` (create), \`lib/b.mjs\` (modify)
- **Description:** see \`lib/other.mjs\`

### Task 2 — Context switching
**Files:**
- Modify: \`src/b.ts:10-24\` — unlike \`src/c.ts\`
- Regenerate: \`gen/**/*.ts\` (by \`make.sh\`)
**Depends on:** Task 1

### Task 3.1: Dotted

### Task 1 Context (label)
- Spec: \`real.md\`
`,
  );
  const task = (id) => plan.tasks.find((one) => one.id === id);

  test("comments and code blocks hold no tasks and no spec", () => {
    expect([plan.spec, plan.tasks.map(({ id }) => id)]).toEqual(["specs/real.md", ["1", "2", "3.1", "4"]]);
  });

  test("each way to list files, dependencies and context is read", () => {
    expect(task("1")).toMatchObject({ title: "First", specialist: "db", dependsOn: [], context: "- Spec: `real.md`" });
    expect(task("1").files.map(({ path }) => path)).toEqual(["lib/a.mjs", "lib/b.mjs"]);
    expect(task("2")).toMatchObject({
      title: "Context switching",
      dependsOn: ["1"],
      files: [{ path: "src/b.ts" }, { path: "gen/**/*.ts" }],
    });
    expect(task("3.1").dependsOn).toEqual(["1", "2"]);
    expect(task("4")).toMatchObject({ title: "Only a row", dependsOn: ["1", "2"], files: [{ path: "src/row.ts" }] });
  });
});

test("criteria come from the list, with their wrapped lines, or from the frontmatter", () => {
  const listed = parseSpec("s.md", "## Acceptance Criteria\n\n- [x] One\n  wrapped\n- [ ] Two\n\n## Next\n- Not one");
  expect(listed.criteria).toEqual([
    { id: "AC-1", text: "One wrapped", line: 3 },
    { id: "AC-2", text: "Two", line: 5 },
  ]);
  expect(parseSpec("s.md", "---\nacceptanceCriteria:\n  - Lists tasks\n---\n").criteria).toEqual([
    { id: "AC-1", text: "Lists tasks", line: 3 },
  ]);
});

test.each([
  "- **Status:** NEEDS_CONTEXT\n- **What you implemented:** not DONE\n- **Missing context:**\n  Which shape?\n- **Files changed:** none",
  "## Status\n\nNeeds context\n\n## Missing context\n\nWhich shape?\n",
  "Status: `NEEDS_CONTEXT`\n**Missing context**: Which shape?",
])("a report is read however it is marked up: %j", (text) => {
  expect(parseAccount("r", text)).toMatchObject({ status: "NEEDS_CONTEXT", need: "Which shape?" });
});

test("no text crashes the readers", () => {
  const pieces = [
    "### Task 1: a",
    "## Task Summary",
    "| 1 | 9-1 |",
    "```",
    "---",
    "<!--",
    "a: *b",
    "- ",
    "**Files:**",
    "Depends on: 5-2",
    "## Acceptance Criteria",
  ];
  fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string())), (lines) => {
      const text = lines.join("\n");
      expect(parsePlan("p", text).tasks.every(({ section }) => section.end <= lines.length)).toBe(true);
      expect(parseSpec("s", text).criteria.every(({ line }) => line <= lines.length)).toBe(true);
      expect(parseAccount("r", text).text).toBe(text);
    }),
    { numRuns: 500 },
  );
});

test("a split has two to four parts, and loses no file and no criterion", () => {
  fc.assert(
    fc.property(fc.nat(20), fc.integer({ min: 2, max: 20 }), (fileCount, criterionCount) => {
      const files = Array.from({ length: fileCount }, (_, n) => ({
        path: `src/part${n >> 1}${n % 2 ? ".test" : ""}.ts`,
        isNew: true,
      }));
      const criteria = Array.from({ length: criterionCount }, (_, n) => ({
        id: `AC-${n + 1}`,
        text: "part0 works",
        line: n,
      }));
      const parts = divide({ title: "T", files, criteria });
      expect([2, 3, 4]).toContain(parts.length);
      expect(parts.flatMap((part) => part.criteria).sort((a, b) => a.line - b.line)).toEqual(criteria);
      expect(new Set(parts.flatMap((part) => part.files.map(({ path }) => path))).size).toBe(fileCount);
    }),
  );
});

test.each([
  ["Error: Cannot find module '@prisma/client'", "npx prisma generate"],
  ["Cannot find package 'zod/v4' imported from /app", "pnpm install"],
  ["Cannot find module '@scope/new'", "pnpm add @scope/new"],
  ["sh: 1: tsc: not found", "pnpm install"],
  ["zsh: command not found: psql", null],
  ["ModuleNotFoundError: No module named 'yaml'", null],
  ["missing go.sum entry for module", "go mod tidy"],
  ["Error: DATABASE_URL is not set", null],
  ["Cannot find module './cart'", undefined],
  ["Cannot find module 'src/cart'", undefined],
  ["Cannot find module '--global'", undefined],
  ["Error: user: not found", undefined],
  ["ReferenceError: MAX_SIZE is not defined", undefined],
])("%s is mended by %s", (output, fix) => {
  const problem = knownToolProblem(output, {
    packageManager: "pnpm",
    dependencies: ["zod", "typescript"],
    files: ["src/cart.ts"],
  });
  expect(problem && (problem.fix?.join(" ") ?? null)).toBe(fix);
});
