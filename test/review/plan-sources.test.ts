import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { signalbox } from "../support/cli.ts";
import { startGitHub } from "../support/github.ts";
import { featureRepo, pathsOf, planOf, preparedFor } from "./plan-support.ts";
import { openPullRequest } from "./pull-request/support.ts";

afterEach(() => vi.unstubAllEnvs());

const sourcesFor = ({ standards }, direction) =>
  standards.filter(({ directions }) => directions.includes(direction)).map(({ source }) => source);
const ledgerOf = (...reasons) => JSON.stringify(reasons.map((reason) => ({ finding_id: "critical-MAJ-1", reason })));
const specsOf = (summary) => ({
  ".shadowrepo/features.json": "[]",
  ".shadowrepo/specs.json": JSON.stringify([
    { spec_id: "cart/intent/a", summary, anchors: [{ file: "src/cart.js" }] },
    { spec_id: "other/intent/b", summary: "Elsewhere", anchors: [{ file: "src/start.js" }] },
  ]),
});

describe("the spec", () => {
  test("is the named file or text, else the plan's, else the commit messages", async () => {
    const repo = featureRepo();
    const specOf = async (spec?) => (await preparedFor(repo, { spec })).spec;
    expect(await specOf()).toEqual({ source: "the commit messages", path: null, text: "Add the cart", minimal: true });
    expect(await specOf("Totals use a/b testing.")).toMatchObject({ text: "Totals use a/b testing.", minimal: false });
    repo.write({ "plans/feature/design/raw.md": "Raw", "plans/feature/design/decisions.md": "No tax" });
    expect(await preparedFor(repo)).toMatchObject({
      spec: { text: "Raw", minimal: false },
      decisions: { text: "No tax" },
    });
    repo.write({
      "plans/feature/design/refined.md": "Refined",
      "plans/other/my spec.md": Buffer.from("\ufeffOne\r\nTwo", "utf16le"),
    });
    expect((await specOf()).text).toBe("Refined");
    expect(await preparedFor(repo, { spec: "plans/other/my spec.md" })).toMatchObject({
      spec: { text: "One\nTwo" },
      rounds: { slug: "other" },
    });

    const long = await preparedFor(repo, { spec: "Many words.\n".repeat(9000) });
    expect(long.spec.text).toMatch(/words.\n\n\[Cut here.\]$/);
    expect(long.warnings.at(-1)).toContain("only the first 60000 characters");
  });

  test("a path that gives no text is an error, never a spec of one word", async () => {
    const repo = featureRepo({ "empty.md": "\n", "spec.pdf": Buffer.from([1, 0, 0, 2]) });
    const causes = {
      "docs/spek.md": "is no file",
      "spek.md": "is no file",
      src: "is a folder",
      "empty.md": "is empty",
      "spec.pdf": "is not text",
    };
    for (const [spec, cause] of Object.entries(causes))
      await expect(preparedFor(repo, { spec })).rejects.toThrow(cause);
  });

  test("a number is an issue", async () => {
    const [repo, github] = [featureRepo(), await startGitHub()];
    const { number } = await github.api("POST", "issues", { title: "Cart", body: "Sum the prices." });
    for (const [name, value] of Object.entries(github.env)) vi.stubEnv(name, value);
    for (const spec of [`${number}`, `#${number}`, `me/app#${number}`]) {
      expect((await preparedFor(repo, { spec })).spec).toMatchObject({
        source: `issue ${number}`,
        text: "Cart\n\nSum the prices.",
      });
    }
    await expect(preparedFor(repo, { spec: "999" })).rejects.toThrow("me/app has no issue 999");
  });
});

describe("standards", () => {
  test("with no set-up, they are the nearest instructions and the defaults", async () => {
    const guides = {
      "AGENTS.md": "Root",
      "web/AGENTS.md": "Web",
      "ios/AGENTS.md": "Unused",
      ".github/CONTRIBUTING.md": "Sign off",
    };
    const repo = featureRepo({ "web/ui/a.js": "x", "src/login.js": "y" }, guides);
    symlinkSync("AGENTS.md", join(repo.root, "CLAUDE.md"));
    const prepared = await preparedFor(repo);
    expect(prepared.standards.slice(0, 3).map(({ source, files }) => [source, files])).toEqual([
      ["AGENTS.md", null],
      ["web/AGENTS.md", ["web/ui/a.js"]],
      [".github/CONTRIBUTING.md", null],
    ]);
    expect(sourcesFor(prepared, "critical").slice(3)).toEqual(["built-in defaults"]);
    expect(sourcesFor(prepared, "security").slice(3)).toEqual(["built-in security rules"]);
    expect(prepared).toMatchObject({ missing_standards: [], definition_of_done: [], acdsl: false });
  });

  test("context entries serve their own directions, and those marked DoD are found wherever they are", async () => {
    const page = [
      "**ACTION-CONCEPT-HOT-101** `[review]` — No float holds money.\r\n\r\n* Applies: prices.",
      "```\n**ACTION-CONCEPT-HOT-102** `[review]` `[DoD]` — Only an example.\n```",
      "---\nNot part of it.",
      "**ACTION-IMPL-DOC-101** `[manual]` `[DoD]` — The changelog is updated.",
      "**ACTION-REVIEW-RISK-101** `[review]` — **High tier**: all of `src/cart*`.",
      "**ACTION-broken** - no entry",
      "## Tombstones\n| ACTION-REVIEW-SPEC-002 | none |",
    ].join("\n\n");
    const generated = (id, markers = []) => ({ id, markers, content: { statement: "From JSON." } });
    const entries = [
      generated("ACTION-CONCEPT-HOT-101"),
      generated("ACTION-REVIEW-SPEC-002"),
      generated("ACTION-REVIEW-TEST-001", ["DoD"]),
    ];
    const repo = featureRepo(undefined, {
      "AGENTS.md": "Root",
      "acdsl/registry.json": "{}",
      "context/actions/all.md": page,
      "context/rules/js.md": "**Files:** `*.js`\n\n**RULE-JS-001** — Use const.",
      "context/rules/go.md": "**Files:** `*.go`\n\n**RULE-GO-001** — Wrap errors.",
      "context/context.json": JSON.stringify({ entries }),
    });
    const prepared = await preparedFor(repo);
    expect(sourcesFor(prepared, "code-style")).toEqual(["context/actions/all.md", "context/rules/js.md"]);
    expect(sourcesFor(prepared, "correctness")).toEqual(["context/actions/all.md", "AGENTS.md", "built-in defaults"]);
    const own = prepared.standards.filter(({ directions }) => directions.join() === "critical");
    expect(own.map(({ text }) => text)).toEqual([
      expect.stringMatching(/^\*\*ACTION-CONCEPT-HOT-101.*Applies: prices.*```$/s),
    ]);
    expect(prepared.definition_of_done).toEqual([
      "ACTION-IMPL-DOC-101: The changelog is updated.",
      "ACTION-REVIEW-TEST-001: From JSON.",
    ]);
    expect(prepared.plan.files[0]).toMatchObject({ risk: "high", risk_reason: "named in ACTION-REVIEW-RISK-101" });
    expect(prepared.warnings.at(-1)).toContain("context/actions/all.md:16 is not read as an entry");
    expect(prepared.acdsl).toBe(true);
  });

  test("only a configured source that is missing is a blocker", async () => {
    const config = "review:\n  standards: [style/*.md, docs/gone.md, ../outside.md]\n  context: doctrine\n";
    const plan = await planOf(featureRepo(undefined, { "signalbox.yaml": config, "style/js.md": "Use const." }));
    expect(plan.standards).toEqual(["style/js.md", "built-in defaults"]);
    expect(plan.missing_standards.map(({ path }) => path)).toEqual(["doctrine", "docs/gone.md", "../outside.md"]);
  });
});

test("the ledger and the anchored specs come from the working tree, and a damaged ledger stops the review", async () => {
  const repo = featureRepo().write({ ...specsOf("Sums"), "plans/feature/reviews/rejected.json": ledgerOf("Meant") });
  expect(await preparedFor(repo)).toMatchObject({ ledger: [{ reason: "Meant" }], specs: [{ summary: "Sums" }] });
  expect((await preparedFor(repo.write({ ".shadowrepo/specs.json": "{" }))).warnings.at(-1)).toContain(
    "Lanes get no specs",
  );
  await expect(preparedFor(repo.write({ "plans/feature/reviews/rejected.json": "{" }))).rejects.toThrow(
    "Correct the ledger",
  );
});

describe("a pull request", () => {
  const LEDGER = "plans/pr-7/reviews/rejected.json";

  test("is planned from a clone that lacks it, with its text as the spec", async () => {
    const { clone, pull, github } = await openPullRequest(featureRepo());
    const refs = clone.write({ "mine.js": "x" }).git("for-each-ref");
    const plan = (await signalbox(clone.root, ["review", "--plan", "--json", "--pr", "7"], { env: github.env })).json();
    expect(plan).toMatchObject({ slug: "pr-7", head_commit: pull.head.sha, base_commit: pull.base.sha, warnings: [] });
    expect([pathsOf(plan), plan.spec, clone.git("for-each-ref")]).toEqual([
      ["src/cart.js"],
      "the text of pull request 7",
      refs,
    ]);
  });

  test("sets none of its own rules, even when it is checked out", async () => {
    const rules = (word) => ({ "AGENTS.md": word, "spec.md": word, [LEDGER]: ledgerOf(word), ...specsOf(word) });
    const server = featureRepo(
      {
        ...rules("Theirs"),
        "signalbox.yaml": "review:\n  ignore: [src]\ncommands:\n  test: 'true'\n",
        ".gitattributes": "*.js linguist-generated\n",
        "package.json": JSON.stringify({ scripts: { build: "true" } }),
        "src/cart.js": "// @generated\nsteal();\n",
      },
      { ...rules("Ours"), "signalbox.yaml": "commands:\n  test: sh test.sh\n" },
    );
    await openPullRequest(server);
    server.write({ [LEDGER]: ledgerOf("Theirs", "Rejected here") });
    const prepared = await preparedFor(server, { pr: 7, spec: "spec.md" });
    expect(pathsOf(prepared.plan)).toContain("src/cart.js");
    expect(prepared).toMatchObject({
      pull_request: { base_tip: server.git("rev-parse", "main") },
      plan: { commands: { build: [], test: [{ line: "sh test.sh" }] } },
      ledger: [{ reason: "Ours" }, { reason: "Rejected here" }],
      specs: [{ summary: "Ours" }],
      spec: { text: "Ours" },
    });
    expect(JSON.stringify(prepared)).not.toContain("Theirs");
  });
});
