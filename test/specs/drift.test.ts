import { expect, test } from "vitest";
import { signalbox } from "../support/cli.ts";
import { CENTS, centsSpec, checkSpecs, drifts, MONEY, spec, specRepo, TAX } from "./support.ts";

const CHANGED = `${CENTS} content_changed`;

test("the report and the result follow the procedure, and nothing is written", async () => {
  const repo = specRepo(
    [
      centsSpec(),
      spec("billing/intent/tax", { file: "src/tax.ts" }),
      spec("billing/change/old", { file: "src/old.ts" }),
    ],
    { "src/old.ts": "export const old = 1;\n" },
  );
  const edit = repo.edit("src/money.ts", "round", "floor").commit("Round down");
  const move = repo.move("src/tax.ts", "src/vat.ts").commit("Rename tax");
  repo.write({ "src/old.ts": null, "src/new.py": "x = 1\n" });
  const status = repo.git("status", "--porcelain", "--ignored");

  const { code, stdout } = await signalbox(repo.root, ["check", "--specs"]);
  expect(code).toBe(2);
  expect(stdout.split("\n").slice(0, -2)).toEqual([
    `ShadowRepo Check — ${repo.base.slice(0, 7)}..HEAD`,
    "",
    "Files changed:  1 modified, 1 added, 1 deleted, 1 renamed",
    "Specs affected: 3 (1 high, 1 medium, 1 low)",
    "New gaps:       1 uncovered new files",
    "  src/new.py",
    "",
    "Drifts:",
    `  [high] ${CENTS} — toCents in src/money.ts changed in ${edit.slice(0, 7)} (2026-03-03, "Round down")`,
    `  [medium] billing/intent/tax — src/tax.ts was renamed to src/vat.ts in ${move.slice(0, 7)} (2026-03-04, "Rename tax")`,
    "  [low] billing/change/old — src/old.ts was deleted in uncommitted changes",
    "",
  ]);
  expect((await checkSpecs(repo)).specs).toMatchObject({
    git_range: `${repo.base}..HEAD`,
    changed_files: {
      modified: ["src/money.ts"],
      added: ["src/new.py"],
      deleted: ["src/old.ts"],
      renamed: [{ from: "src/tax.ts", to: "src/vat.ts" }],
    },
    new_file_gaps: ["src/new.py"],
    stats: { files_changed: 4, specs_affected: 3, new_files_unanchored: 1, orphaned_anchors: 1 },
  });
  expect(repo.git("status", "--porcelain", "--ignored")).toBe(status);
});

test("each type has its severity, and stale specs are skipped", async () => {
  const types = ["contract", "constraint", "intent", "decision", "invented", "convention", "context", "change"];
  const specs = types.map((type, index) => spec(`b${index}/${type}/x`, "src/tax.ts"));
  const repo = specRepo([...specs, { ...spec("z/contract/x", "src/tax.ts"), state: "stale" }, spec("z/intent/bare")]);
  const result = await checkSpecs(repo.edit("src/tax.ts", "floor", "ceil"));
  expect(result.specs.drifts.map(({ severity }) => severity).join(" ")).toBe(
    "high high medium medium medium low low low",
  );
  expect(result.skipped.map(({ what }) => what)).toEqual(["z/contract/x", "z/intent/bare"]);
});

test("new gaps are printed alone and exit 0, and only source files are gaps", async () => {
  const others = ["a.test.ts", "a.d.ts", "fixtures/a.ts", "docs/a.ts", "a.md", "a.json", "dist/a.js", "__tests__/a.ts"];
  const repo = specRepo().write(Object.fromEntries(others.map((path) => [path, `// ${path}`])));
  repo.write({ "src/é b.go": "package a\n", "src/big.ts": "x;\n".repeat(40_000) });
  const { code, stdout } = await signalbox(repo.root, ["check", "--specs"]);
  expect(code).toBe(0);
  expect(stdout).toContain(
    "No drift detected. ShadowRepo is up to date.\n\nNew gaps:       1 uncovered new files\n  src/é b.go\n",
  );
});

test.each([
  ["a symbol", { symbols: ["toCents"] }],
  ["a symbol with parentheses", { symbols: ["toCents()"] }],
  ["lines", { line_range: [3, 5] }],
  ["one line of a function", { line_range: [4, 4] }],
])("an anchor on %s drifts with that code and what it uses alone", async (_name, narrow) => {
  const repo = specRepo([spec(CENTS, { file: "src/money.ts", ...narrow })]);
  repo.write({
    "src/money.ts": `// Money.\nconst unused = 1;\n${MONEY.replace("EUR", "USD").replace("(amount *", "(\n amount *")}`,
  });
  repo.commit("Edit around it");
  expect(await drifts(repo)).toEqual([]);
  const commit = repo.edit("src/money.ts", "100", "1000").commit("Use mills");
  repo.edit("src/money.ts", "USD", "GBP").commit("Edit around it again");
  const [drift] = (await checkSpecs(repo)).specs.drifts;
  expect(drift.changes).toEqual([
    { file: "src/money.ts", definition: "SCALE", commit, renamed_to: null, current_file: "src/money.ts", line: 3 },
  ]);
  expect(await drifts(repo.edit("src/money.ts", "1000", "100"))).toEqual([]);
  expect(await drifts(repo.edit("src/money.ts", "round", "floor"))).toEqual([CHANGED]);
});

test("a symbol that the file never had stands for the whole file", async () => {
  const repo = specRepo([spec(CENTS, { file: "src/money.ts", symbols: ["toPence"] })]);
  expect(await drifts(repo.edit("src/money.ts", "EUR", "USD"))).toEqual([CHANGED]);
});

test("a renamed definition is named with its successor", async () => {
  const repo = specRepo();
  repo.edit("src/money.ts", "toCents", "toMinorUnits").commit("Rename");
  expect((await checkSpecs(repo)).specs.drifts[0].summary).toContain(
    "toCents in src/money.ts was renamed to toMinorUnits",
  );
});

test("a file is followed through a chain of renames with edits, and found under its new path", async () => {
  const repo = specRepo();
  repo.move("src/money.ts", "src/cash.ts").edit("src/cash.ts", "round", "floor").commit("One");
  repo.move("src/cash.ts", "lib/cash.ts").commit("Two");
  const { specs } = await checkSpecs(repo, { paths: ["lib"] });
  expect(specs.drifts.map(({ drift_type, changes }) => [drift_type, changes[0].renamed_to])).toEqual([
    ["anchor_missing", "lib/cash.ts"],
    ["content_changed", null],
  ]);
  expect(await drifts(repo, { paths: ["src/tax.ts"] })).toEqual([]);
});

test("anchors on tests, config and docs count", async () => {
  const files = { "a.test.ts": "one();\n", "a.json": '{"one":1,"b":2}', "a.md": "one\n", Makefile: "one:\n" };
  const anchors = Object.keys(files).map((file) => ({ file, symbols: file === "a.json" ? ["b"] : [] }));
  const repo = specRepo([spec(CENTS, ...anchors)], files);
  expect(await drifts(repo.write({ "a.json": '{\n  "one": 1,\n  "b": 2\n}\n' }))).toEqual([]);
  for (const file of Object.keys(files)) repo.edit(file, file === "a.json" ? "2" : "one", "3");
  expect((await checkSpecs(repo)).specs.drifts[0].affected_files.sort()).toEqual(Object.keys(files).sort());
});

test("line ends, a BOM and UTF-16 are no drift", async () => {
  const repo = specRepo([centsSpec(), spec("billing/intent/tax", "src/tax.ts")]);
  repo.write({
    "src/money.ts": `\ufeff${MONEY.replaceAll("\n", "\r\n")}`,
    "src/tax.ts": Buffer.from(`\ufeff${TAX}`, "utf16le"),
  });
  expect(await drifts(repo)).toEqual([]);
});

test("a file that grew past the size limit is changed, and its definitions are not called removed", async () => {
  const repo = specRepo().write({ "src/money.ts": MONEY + "x;\n".repeat(1_500_000) });
  expect((await checkSpecs(repo)).specs.drifts[0].summary).toBe("src/money.ts changed in uncommitted changes");
});

test("the commit inside a merge is the one named", async () => {
  const repo = specRepo();
  repo.git("checkout", "-qb", "side");
  const commit = repo.edit("src/money.ts", "round", "floor").commit("Round down");
  repo.git("checkout", "-q", "main");
  repo.merge("side");
  expect((await checkSpecs(repo)).specs.drifts[0].changes[0].commit).toBe(commit);
});

test("removing a decorator or a last statement is laid to its own commit", async () => {
  const code = "import a\n\n@cached\ndef f():\n    one()\n    two()\n";
  const repo = specRepo([spec(CENTS, { file: "a.py", symbols: ["f"] })], { "a.py": code });
  for (const line of ["@cached\n", "    two()\n"]) {
    const commit = repo.edit("a.py", line, "").commit("Remove a line");
    expect((await checkSpecs(repo)).specs.drifts[0].changes[0].commit).toBe(commit);
  }
});
