import { readdirSync } from "node:fs";
import { join } from "node:path";
import { signalbox } from "../support/cli.ts";
import { createRepo } from "../support/repo.ts";

export const INDEX = ".context-index";
export const PLAN = `${INDEX}/specs/features/cart/totals.plan.md`;
export const SPEC = `${INDEX}/specs/features/cart/totals.spec.md`;
export const ERRORS = `${INDEX}/specs/cross-cutting/error-handling.md`;
export const LESSONS = `${INDEX}/memory/heuristics/cart.md`;
export const TODAY = new Date().toISOString().slice(0, 10);

const PARTS = ["coupon", "shipping", "tax", "invoice"];

const FILES = {
  [`${INDEX}/manifest.yaml`]: "modules:\n  - slug: cart\n    paths: [src/]\n",
  [`${INDEX}/constitution.md`]: `# Constitution

## Architecture Boundaries

- No direct database queries in API routes
- Every public function has a test

## Conventions

- File names are kebab-case
`,
  [ERRORS]: `# Error handling

## Logging

Write one JSON line for each request.

## Validation Errors

A validation error response has status 422 and the shape \`{ error, field }\`.
`,
  [SPEC]: `# Live Spec: Totals

---
charter: cart
---

## Acceptance Criteria

- [ ] The total is the sum of all lines
- [ ] Expired discounts are handled appropriately
- [ ] The API route queries the database for saved carts with a custom filter
- [ ] A coupon lowers the total
- [ ] Shipping is free above 50 euros
- [ ] Tax is shown apart
- [ ] An invoice lists every line
- [ ] All quality gates pass (tests, lint, typecheck)

## Notes

Nothing yet.
`,
  [PLAN]: `# Implementation Plan: Totals

> **Spec:** ${SPEC}

## Context Packets

### Task 1 Context
- Spec: \`totals.spec.md\` (criteria 1-3)

### Task 3 Context
- Spec: \`totals.spec.md\` (criteria 4-7)

## Task Structure

### Task 1: Sum cart lines [specialist: none]
**Files:**
- Modify: \`src/cart.ts:1-3\`

- [ ] Call \`addLines()\` from the route

### Task 2: Push live updates [specialist: none]
**Files:**
- Create: \`src/socket.ts\`

### Task 3: Build the checkout [specialist: backend]
**Depends on:** Task 1
**Files:**
${PARTS.map((part) => `- Create: \`src/${part}.ts\`\n- Test: \`tests/${part}.test.ts\``).join("\n")}

---

## Quality Gates

- [ ] Tests pass
`,
  "src/cart.ts":
    "export function addLines(lines: number[]) {\n  return lines.reduce((total, line) => total + line * 100, 0) / 100;\n}\n",
};

export const report = (status, label, text) =>
  `- **Status:** ${status}\n- **Files changed:** none\n- **${label}:** ${text}\n`;

export const REPORTS = {
  context: report("NEEDS_CONTEXT", "Missing context", "What response shape should I use for validation errors?"),
  vague: report("BLOCKED", "Blocker", "It is unclear what should happen to expired discounts."),
  conflict: report(
    "BLOCKED",
    "Blocker",
    "AC-3 has the route query the database, which conflicts with the rule against direct database queries in API routes.",
  ),
  novel: report(
    "NEEDS_CONTEXT",
    "Missing context",
    "How are WebSocket connections opened? There is no existing example.",
  ),
  tool: report(
    "BLOCKED",
    "Blocker",
    "`node check.js` fails:\n\n```\nError: Cannot find module 'left-pad' in run 7f3\n```",
  ),
  budget: report("DONE_WITH_CONCERNS", "Concerns", "I ran out of context after the coupon."),
  weak: report("BLOCKED", "Blocker", "It did not work."),
};

/** A project with one plan of three tasks. `recover` runs the built program on a task and a report, for its JSON. */
export function createProject(files = {}) {
  const repo = createRepo({ ...FILES, ".gitignore": "report.md\n", ...files });
  const run = (args, options?) => signalbox(repo.root, ["recover", ...args], options);
  return Object.assign(repo, {
    run,
    async recover(task, text, ...flags) {
      repo.write({ "report.md": text });
      const ended = await run(["--task", String(task), "--report", "report.md", "--json", ...flags]);
      return { ...ended, ...(ended.stdout ? ended.json() : {}) };
    },
    changes: () => repo.git("status", "--porcelain", "--untracked-files=all"),
    records: () => readdirSync(join(repo.root, INDEX, "hygiene/recoveries")),
  });
}
