import fc from "fast-check";
import { expect, test } from "vitest";
import { checkCitation, findQuote } from "../../src/findings/citation.ts";
import { fingerprintOf, isNearby, isSameFingerprint, renamesBetween } from "../../src/findings/fingerprint.ts";
import { withCommitFiles } from "../../src/git/commit-files.ts";
import { Git } from "../../src/git/git.ts";
import { rejectedInReviews } from "../../src/project/review-ledger.ts";
import { createRepo } from "../support/repo.ts";

const OVEN =
  "class Oven {\n  heat(to) {\n    this.wait();\n    return to / 2;\n  }\n  cool() {\n    this.wait();\n  }\n}\n";

test.each([
  ["return to / 2;", 1, [4, 4]],
  ["this.wait();", 8, [7, 7]],
  ["heat(to) { this.wait();", 2, [2, 3]],
  ["3:     this.wait();\n4:     return to / 2;", 3, [3, 4]],
  ["-    return to;\n+    return to / 2;", 4, [4, 4]],
  ["```js\nreturn to / 2;\n```", 4, [4, 4]],
  ["heat(to) { ... return to / 2;", 2, [2, 4]],
  ["return to / 3;", 4, null],
  ["...", 4, null],
  ["cool() { ... return to / 2;", 4, null],
])("the quote %j near line %i", (quote, near, lines) => {
  expect(findQuote(OVEN, quote, near)).toEqual(lines && { line: lines[0], end_line: lines[1] });
});

test("any line of a file is found where it stands", () => {
  const lines = fc.array(fc.string({ minLength: 1 }), { minLength: 1 });
  const property = fc.property(lines, fc.nat(), (all, pick) => {
    const index = pick % all.length;
    fc.pre(all[index].trim() !== "");
    const found = findQuote(all.join("\n"), all[index], index + 1);
    return found.line <= index + 1 && index + 1 <= found.end_line;
  });
  fc.assert(property, { seed: 1 });
});

test("a citation is placed in the head, in removed code or in a requirement, or is invented", async () => {
  const repo = createRepo({ "old.js": `${OVEN}guard();\n` });
  const baseCommit = repo.git("rev-parse", "HEAD");
  const headCommit = repo.commit("Move", { "old.js": null, "öfen/new.js": OVEN });
  const git = new Git(repo.root);
  expect(await renamesBetween(git, baseCommit, headCommit)).toEqual(new Map([["old.js", "öfen/new.js"]]));
  await withCommitFiles(git, baseCommit, (base) =>
    withCommitFiles(git, headCommit, async (head) => {
      const sources = { head, base, oldNames: new Map([["öfen/new.js", "old.js"]]), requirements: ["It must beep."] };
      const check = (file, line, quote) => checkCitation({ file, line, quote }, sources);
      expect(await check("b/öfen/new.js", 90, "to / 2")).toEqual({
        file: "öfen/new.js",
        line: 4,
        end_line: 4,
        side: "head",
      });
      expect(await check("old.js", 1, "guard();")).toMatchObject({ file: "öfen/new.js", line: 10, side: "base" });
      expect(await check("beep.js", null, "must beep")).toMatchObject({ line: null, side: "requirement" });
      expect(await check("beep.js", 1, "must beep")).toEqual({ invented: "there is no file beep.js" });
      expect(await check("../x", null, "must beep")).toHaveProperty("invented");
      expect(await check("öfen/new.js", null, "must sing")).toEqual({ invented: "its quote is not in öfen/new.js" });
    }),
  );
});

test("a fingerprint survives moved lines, formatting and a rename, and tells other code apart", async () => {
  const at = (file, line, text) => fingerprintOf("logic", { file, line, end_line: line }, text);
  const first = await at("a.js", 3, OVEN);
  expect(first.definition).toBe("Oven.heat");
  const moved = await at("b.js", 5, `\n\n${OVEN.replaceAll(";", "")}`);
  expect(isSameFingerprint(first, moved, { exists: () => false })).toBe(true);
  expect(isSameFingerprint(first, moved, { exists: () => true })).toBe(false);
  for (const other of [await at("a.js", 4, OVEN), await at("a.js", 7, OVEN)]) {
    expect(isSameFingerprint(first, other, { exists: () => true })).toBe(false);
    expect(isNearby(first, other, { exists: () => true })).toBe(true);
  }
});

test("ledgers give what was rejected, and leave out what was deferred", async () => {
  const rows = [
    { finding_id: "a", reason: "Meant", round: 1 },
    { finding_id: "b", reason: "Later", deferred: true },
  ];
  const read = async () => Buffer.from(JSON.stringify(rows));
  const entries = await rejectedInReviews(read, ["plans/x/reviews/rejected.json", "rejected.json"]);
  expect(entries).toMatchObject([{ finding_id: "a", file: null, ledger: "plans/x/reviews/rejected.json" }]);
  await expect(rejectedInReviews(async () => Buffer.from("{}"), ["plans/x/reviews/rejected.json"])).rejects.toThrow(
    "plans/x/reviews/rejected.json:1: expected a list",
  );
});
