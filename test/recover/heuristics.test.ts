import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  causeDigest,
  contradictHeuristic,
  readHeuristics,
  storeHeuristic,
} from "../../src/project/context-index/heuristic-store.ts";
import { lessonsAsPrompt, lessonsFor } from "../../src/project/lessons.ts";
import { listHeuristics } from "../../src/recover/heuristics.ts";
import { decode, encode } from "../../src/text/decode.ts";
import { spliceLines } from "../../src/text/splice.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";

const FOLDER = ".context-index/memory/heuristics";
const CART = `${FOLDER}/cart.md`;
const DAY = "2026-05-01";

const block = (id, confidence = "medium", scope = "cart") => `---
id: ${id}
scope: ${scope}
title: Money: always in cents
pattern: Sum in cents: floats drift # by a penny
owner: payments
confidence: ${confidence}
evidence:
  - path: notes/${id}.md
    date: 2026-01-02
    source: learn
contradicted-by: []
created: 2026-01-02
updated: 2026-01-02
---
`;
const entry = (id, more = {}) => ({ id, scope: "cart", title: "Title", pattern: "Pattern", ...more });
const seen = (path) => ({ source: "recovery", path, date: DAY });
const write = (id, ...more) => [
  "heuristics",
  "write",
  "--id",
  id,
  "--scope",
  "cart",
  "--title",
  "T: x",
  "--pattern",
  "P",
  ...more,
];

describe("the store", () => {
  test("the digest drops punctuation before it collapses spaces", () => {
    expect(causeDigest("Error: cache miss on third-party API")).toBe("3afbd8be");
    expect(causeDigest(" a : b ")).toBe(causeDigest("A b"));
  });

  test("a new entry has the format's keys in the format's order", async () => {
    const repo = new TestRepo();
    const more = { antiPattern: "Anti", tags: ["a", "b"], signature: "recover-1", evidence: [seen("r.md")] };
    await storeHeuristic(repo.root, entry("one", more), DAY);
    expect(repo.read(CART).split("\n")).toEqual([
      ...["---", "id: one", "scope: cart", "title: Title", "pattern: Pattern", "anti-pattern: Anti", "tags: [a, b]"],
      ...["signature: recover-1", "confidence: low", "evidence:", "  - source: recovery", "    path: r.md"],
      ...[`    date: ${DAY}`, "contradicted-by: []", `created: ${DAY}`, `updated: ${DAY}`, "---", ""],
    ]);
  });

  test.each(["utf8", "utf8-bom", "utf16le-bom"])(
    "prose, unknown keys and neighbours survive in %s",
    async (encoding) => {
      const text = `# Notes\n\n---\n\n${block("a")}\nSome prose.\n\n${block("b")}\n---\ntitle: no id\n---`;
      const repo = new TestRepo().write({ [CART]: encode(text.replaceAll("\n", "\r\n"), encoding) });
      await storeHeuristic(repo.root, entry("b", { title: "Money: always in cents" }), DAY);
      await storeHeuristic(repo.root, entry("c"), DAY);
      const updated = block("b")
        .replace(/pattern: .*/, "pattern: Pattern")
        .replace(/updated: .*/, `updated: ${DAY}`);
      const expected = encode(text.replace(block("b"), updated).replaceAll("\n", "\r\n"), encoding);
      expect(readFileSync(join(repo.root, CART)).subarray(0, expected.length)).toEqual(expected);
      expect((await readHeuristics(repo.root)).map(({ id }) => id)).toEqual(["a", "b", "c"]);
    },
  );

  test("distinct evidence files promote, and nothing lowers", async () => {
    const { root } = new TestRepo();
    const levels = [];
    for (const path of ["1.md", "1.md", "2.md", "3.md", "3.md"]) {
      levels.push((await storeHeuristic(root, entry("a", { evidence: [seen(path)] }), DAY)).confidence);
    }
    expect(levels).toEqual(["low", "low", "medium", "high", "high"]);
    expect((await readHeuristics(root))[0].evidence).toHaveLength(3);
  });

  test("a contradiction lowers, and a second one or a low entry archives", async () => {
    const repo = new TestRepo().write({ [CART]: [block("a", "high"), block("b", "low"), block("c")].join("\n") });
    const contradict = (id) => contradictHeuristic(repo.root, { scope: "cart", id }, seen("r.md"));
    expect(await contradict("a")).toBe("lowered");
    expect((await readHeuristics(repo.root))[0]).toMatchObject({
      confidence: "medium",
      contradicted_by: [seen("r.md")],
    });
    expect([await contradict("a"), await contradict("b")]).toEqual(["archived", "archived"]);
    expect(repo.read(CART)).toBe(block("c"));
    expect(repo.read(`${FOLDER}/archive/cart-a.md`)).toContain(
      `archived: ${DAY}\narchived-reason: contradicted\ncreated:`,
    );
    await expect(contradict("a")).rejects.toThrow("has no heuristic a");
    await storeHeuristic(repo.root, entry("b"), DAY);
    await expect(contradict("b")).rejects.toThrow("exists already");
  });

  test("any text stays one value of one entry", async () => {
    const { root } = new TestRepo();
    const pieces = fc.constantFrom("\n---\n", "id: x", "\r", ":", " ", "é", "#", '"', "\u2028", "\0");
    await fc.assert(
      fc.asyncProperty(fc.array(pieces, { maxLength: 8 }), async (parts) => {
        const stored = await storeHeuristic(root, entry("a", { pattern: `P${parts.join("")}` }), DAY);
        expect(await readHeuristics(root)).toEqual([stored]);
      }),
      { numRuns: 40 },
    );
  });

  test("an insertion keeps every byte around it", () => {
    const texts = fc.array(fc.constantFrom("a", "é", "\n", "\r\n")).map((parts) => `${parts.join("")}\n`);
    fc.assert(
      fc.property(texts, fc.nat(5), (text, start) => {
        const after = spliceLines(Buffer.from(text), { start, end: start, lines: ["NEW"] });
        expect(after.toString().replace(/NEW\r?\n/, "")).toBe(text);
        expect(decode(after).split("\n")).toContain("NEW");
      }),
    );
  });
});

describe("lessons for paths", () => {
  const project = (manifest) => async (path) => {
    const text = {
      ".context-index/manifest.yaml": manifest,
      [CART]: [block("guess", "low"), block("cents")].join("\n"),
      [`${FOLDER}/auth.md`]: block("tokens", "high", "auth"),
      [`${FOLDER}/_global.md`]: block("everywhere", "medium", "_global"),
    }[path];
    return text ? Buffer.from(text) : null;
  };
  const list = "modules:\n  - {slug: cart, paths: [src/cart/]}\n  - {slug: auth, paths: ['src/**/auth*.ts']}\n";
  const ids = async (manifest, paths) => (await lessonsFor(project(manifest), paths)).map(({ id }) => id);

  test("the module's and the global ones come, the surest first", async () => {
    expect(await ids(list, ["src/cart/sum.ts"])).toEqual(["cents", "everywhere", "guess"]);
    expect(await ids(list, ["src/cartography.ts"])).toEqual(["everywhere"]);
    expect(await ids(list, ["src/web/auth.ts"])).toEqual(["tokens", "everywhere"]);
    expect(await ids(list, ["src"])).toHaveLength(4);
    expect(await ids("---\nmodules:\n  cart:\n    paths: [src/cart]\n", ["src/cart/a.ts"])).toHaveLength(3);
    expect(await lessonsFor(async () => null, ["a.ts"])).toEqual([]);
  });

  test("the limit holds, and low confidence is marked", async () => {
    expect(await ids(`${list}heuristics: {injection_limit: 1}`, ["src/cart/a.ts"])).toEqual(["cents"]);
    expect(await ids(`${list}heuristics: {injection_limit: 0}`, ["src/cart/a.ts"])).toEqual([]);
    await expect(ids("heuristics: {injection_limit: many}", [])).rejects.toThrow("manifest.yaml:1: injection_limit");
    const prompt = lessonsAsPrompt(await lessonsFor(project(list), ["src/cart/a.ts"]));
    expect(prompt.match(/^- .*/gm).map((line) => line.endsWith("(tentative)"))).toEqual([false, false, true]);
  });
});

describe("signalbox heuristics", () => {
  test("writes, lists and shows", async () => {
    const repo = createRepo({
      ".context-index/manifest.yaml": "modules: [{slug: cart, paths: [src/]}]",
      "src/a.ts": "",
    });
    const evidence = ["--evidence-source", "recovery", "--evidence-path", "r.md", "--evidence-date", DAY];
    expect(await signalbox(repo.root, write("one", ...evidence))).toMatchObject({
      code: 0,
      stdout: "Heuristic written: one (scope: cart, confidence: low)\n",
    });
    const served = await signalbox(join(repo.root, "src"), ["heuristics", "list", "--for", "a.ts", "--json"]);
    expect(served.json().heuristics).toMatchObject([{ id: "one", title: "T: x", tentative: true }]);
    expect((await signalbox(repo.root, ["heuristics", "list", "--for", "docs"])).stdout).toBe("No heuristics.\n");
    expect((await signalbox(repo.root, ["heuristics", "show", "one"])).stdout).toContain("Evidence: r.md (recovery");
    expect((await signalbox(repo.root, ["heuristics", "show", "two"])).code).toBe(1);
  });

  test("bad flags exit 1, and a bad entry warns and exits 0", async () => {
    const repo = createRepo({ "a.txt": "" });
    expect((await signalbox(repo.root, write("a", "--evidence-path", "r.md"))).code).toBe(1);
    expect((await signalbox(repo.root, write("a", "--confidence", "sure"))).code).toBe(1);
    const result = await signalbox(repo.root, write("../Up"));
    expect(result).toMatchObject({ code: 0, stdout: "" });
    expect(result.stderr).toMatch(/^heuristics: extraction skipped — id must match/);
    expect(existsSync(join(repo.root, ".context-index"))).toBe(false);
  });

  test("concurrent writers lose nothing", async () => {
    const repo = createRepo({ [CART]: block("first") });
    const ids = ["a", "b", "c", "d", "e", "f"];
    await Promise.all(ids.map((id) => signalbox(repo.root, write(id))));
    expect((await readHeuristics(repo.root)).map(({ id }) => id).sort()).toEqual([...ids, "first"]);
  });

  test("a link does not lead a write out of the project", async () => {
    const repo = createRepo({ ".context-index/manifest.yaml": "" });
    const outside = tempFolder();
    symlinkSync(outside, join(repo.root, ".context-index/memory"));
    expect((await signalbox(repo.root, write("a"))).stderr).toContain("leads outside");
    expect(existsSync(join(outside, "heuristics"))).toBe(false);
  });
});

describe("signalbox skill-ext load", () => {
  const load = (repo, ...args) => signalbox(repo.root, ["skill-ext", "load", ...args]);
  const EXTENSIONS = ".context-index/skill-extensions";

  test("joins the extensions in order, then the project's own", async () => {
    const repo = createRepo({
      [`${EXTENSIONS}/recover.md`]: "own",
      [`${EXTENSIONS}/_b/recover.md`]: "second",
      [`${EXTENSIONS}/_a/recover.md`]: "first",
      [`${EXTENSIONS}/_c/recover.md`]: "",
    });
    expect((await load(repo, "--skill", "recover")).stdout).toBe("first\n\nsecond\n\nown");
    expect(await load(repo, "--skill", "plan")).toMatchObject({ code: 0, stdout: "__NONE__" });
  });

  test("names each error by its code", async () => {
    const repo = createRepo({ "secret.md": "x" });
    const failure = (code) => ({ code: 1, stdout: "", stderr: expect.stringContaining(code) });
    expect(await load(repo)).toMatchObject(failure("MISSING_SKILL_ARG"));
    expect(await load(repo, "--skill", "../x")).toMatchObject(failure("INVALID_SKILL_NAME"));
    expect(await load(repo, "--skill", "x")).toMatchObject(failure("NO_CONTEXT_INDEX"));
    repo.write({ [`${EXTENSIONS}/other.md`]: "" });
    symlinkSync(join(repo.root, "secret.md"), join(repo.root, EXTENSIONS, "x.md"));
    expect(await load(repo, "--skill", "x")).toMatchObject(failure("READ_ERROR"));
  });
});

test.each(["pattern: >\n  Sum in cents", "pattern:\n  Sum in cents", "patern: Sum in cents"])(
  "a lesson with %j is not served, and gets a warning",
  async (text) => {
    const repo = createRepo({
      [`${FOLDER}/_global.md`]: block("cents", "high", "_global").replace(/^pattern:.*/m, text),
    });
    const warnings = [expect.stringContaining(`The lesson cents in ${FOLDER}/_global.md is not used`)];
    expect(await listHeuristics({ cwd: repo.root, paths: ["a.js"] })).toMatchObject({ heuristics: [], warnings });
    expect(await listHeuristics({ cwd: repo.root })).toMatchObject({ warnings });
  },
);
