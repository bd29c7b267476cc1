import { expect, test } from "vitest";
import { signalbox } from "../support/cli.ts";
import { createRepo, TestRepo } from "../support/repo.ts";
import { BILLING, CENTS, centsSpec, checkSpecs, shadowFiles, spec, specRepo } from "./support.ts";

const SPECS = ".shadowrepo/specs.json";
const json = JSON.stringify;
const withSpec = (fields) => ({ [SPECS]: json([{ ...centsSpec(), ...fields }]) });

test.each(
  Object.entries({
    wrappers: { [SPECS]: json({ specs: [centsSpec()] }), ".shadowrepo/features.json": json({ features: [BILLING] }) },
    "a bare anchor": withSpec({ anchors: ["src/money.ts"] }),
    "a path with a dot or backslashes": withSpec({ anchors: [".\\src\\money.ts"] }),
    "null for what is optional": withSpec({
      detail: null,
      anchors: [{ file: "src/money.ts", symbols: null, line_range: null }],
    }),
    "loose relations": withSpec({ relations: ["a/b/c", { type: "implements", target: "a/b/c" }] }),
    aliases: {
      [SPECS]: json([
        { id: CENTS, title: "T", feature: "billing", why: "W", type: "constraint", anchors: ["src/money.ts"] },
      ]),
    },
    "an alias beside the documented name": withSpec({ id: "other/intent/name" }),
    "unknown values": withSpec({ state: "draft", provenance: "guess", confidence: undefined }),
    "the older name of the features": { ".shadowrepo/features.json": null, ".shadowrepo/feature.json": "[]" },
    "older coverage keys": { ".shadowrepo/coverage.json": json({ total_files: 2, anchored_ratio: 0.5 }) },
    "a meta with no base": { ".shadowrepo/meta.json": json({ shadowrepo_version: "0.1.0", generator: "mcp" }) },
    "no meta": { ".shadowrepo/meta.json": null },
    "a BOM and CRLF": { [SPECS]: `\ufeff${json([centsSpec()], null, 2).replaceAll("\n", "\r\n")}` },
    "UTF-16": { [SPECS]: Buffer.from(`\ufeff${json([centsSpec()])}`, "utf16le") },
  }),
)("reads %s", async (_name, files) => {
  const result = await checkSpecs(specRepo().write(files).edit("src/money.ts", "round", "floor"));
  expect(result.complete).toBe(true);
  expect(result.specs.drifts).toMatchObject([{ spec_id: CENTS, severity: "high", affected_files: ["src/money.ts"] }]);
});

test("warns of a type that it does not know", async () => {
  const { warnings } = await checkSpecs(specRepo().write(withSpec({ type: "constrant" })));
  expect(warnings).toEqual([expect.stringContaining(`${CENTS} has the unknown type "constrant"`)]);
});

test("reads an id of four segments, and reports anchors that resolve nowhere", async () => {
  const repo = specRepo([spec("billing/tax/contract/floor", "src/tax.ts", "src/never.ts", "../outside.ts", "src")]);
  const result = await checkSpecs(repo.edit("src/tax.ts", "floor", "ceil"));
  expect(result.specs.drifts).toMatchObject([{ spec_id: "billing/tax/contract/floor", drift_type: "content_changed" }]);
  expect(result.skipped).toHaveLength(3);
});

test.each([
  ['[\n{"spec_id": "a",}\n]', "specs.json:2: invalid JSON"],
  ["", "specs.json:1: invalid JSON (the file is empty)"],
  ["[\n<<<<<<< HEAD\n]", "specs.json:2: unresolved merge conflict"],
  ["{}", "specs.json:1: expected a list of specs"],
  ["[\n\n{}]", "specs.json:3: this spec has no spec_id"],
  ['[{"spec_id": "a",\n"anchors": [{}]}]', "specs.json:2: an anchor of a names no file"],
])("%j gets its line and cause, and the advice to rebuild", async (text, message) => {
  const failure = checkSpecs(specRepo().write({ [SPECS]: text }));
  await expect(failure).rejects.toThrow(message);
  await expect(failure).rejects.toThrow("rebuild");
});

test("the preconditions have the procedure's messages, and plain check needs no specs", async () => {
  const repo = createRepo({ "a.ts": "" });
  for (const { root } of [repo, new TestRepo()]) {
    const { code, stderr } = await signalbox(root, ["check", "--specs"]);
    expect(code).toBe(1);
    expect(stderr).toContain("No shadowRepo found. Run /shadowrepo build first.");
  }
  const noGit = new TestRepo().write(shadowFiles([], {}));
  await expect(checkSpecs(noGit)).rejects.toThrow("Check requires git history to detect changes.");
  expect((await signalbox(repo.root, ["check", "--json"])).json()).toMatchObject({ specs: null, complete: true });
  expect((await signalbox(repo.write({ [SPECS]: "[]" }).root, ["check"])).code).toBe(3);
});

test("finds a file whose accent the anchor spells in another way", async () => {
  const repo = specRepo([spec(CENTS, "é.ts".normalize("NFD"))], { "é.ts": "one();" });
  expect((await checkSpecs(repo.edit("é.ts", "one", "two"))).specs.drifts).toHaveLength(1);
});
