import fc from "fast-check";
import { expect, test } from "vitest";
import { lostWords } from "../../src/drift/facts/lost-words.ts";
import { readOffers } from "../../src/drift/facts/offers/offers.ts";
import { Tally } from "../../src/drift/facts/tally.ts";
import { hashOf, WORDS, WordIndex } from "../../src/drift/facts/words.ts";
import { isLocalInPython } from "../../src/drift/may-define.ts";

const VOCABULARY = ["alpha", "beta_two", "gammaThree", "délta", "dry-run", "--dry-run", "x9"];
const line = fc
  .array(fc.constantFrom(...VOCABULARY, "filler".repeat(8)), { maxLength: 4 })
  .map((words) => words.join(", "));
const lines = fc.array(line, { maxLength: 40, size: "max" });

test("an edit loses exactly the words of which it leaves fewer, wherever its lines differ", () => {
  const edit = fc.array(fc.tuple(fc.nat(40), fc.nat(3), fc.array(line, { maxLength: 3 })), { maxLength: 4 });
  const losesThem = (before, edits, lastEnd) => {
    const after = edits.reduce((all, [at, removed, added]) => all.toSpliced(at, removed, ...added), before);
    const times = (text, word) =>
      text
        .join(", ")
        .split(", ")
        .filter((one) => one === word || one === `--${word}`).length;
    const lost = lostWords("a.js", Buffer.from(before.join("\n") + lastEnd), Buffer.from(after.join("\n")));
    for (const word of VOCABULARY)
      expect(lost.includes(hashOf(word)), word).toBe(times(after, word) < times(before, word));
  };
  fc.assert(fc.property(lines, edit, fc.constantFrom("", "\n"), losesThem), { numRuns: 500 });
});

test("the index gives exactly the texts that spell a word", () => {
  const findsThem = (texts) => {
    const index = new WordIndex(texts.map((text) => WORDS.make(text, "a.js")));
    for (const word of VOCABULARY) {
      expect(index.find(word)).toEqual([...texts.keys()].filter((place) => texts[place].includes(word)));
    }
  };
  fc.assert(fc.property(fc.array(line, { maxLength: 12 }), findsThem));
});

test("a tally keeps what was added more often than subtracted, at any size, and is empty once taken", () => {
  const tally = new Tally();
  const hashes = fc.array(
    fc.oneof(
      fc.integer(),
      fc.nat(20).map((n) => n << 28),
    ),
    { maxLength: 6000, size: "max" },
  );
  const countsThem = (added, share) => {
    const subtracted = added.filter((_, place) => place % share === 0);
    const left = new Map<number, number>();
    for (const hash of added) left.set(hash, (left.get(hash) ?? 0) + 1);
    for (const hash of subtracted) left.set(hash, (left.get(hash) ?? 0) - 1);
    added.forEach(tally.add);
    subtracted.forEach(tally.subtract);
    expect([...tally.take()]).toEqual([...left].filter(([, count]) => count > 0).map(([hash]) => hash >>> 0));
  };
  fc.assert(fc.property(hashes, fc.integer({ min: 1, max: 4 }), countsThem), { numRuns: 30 });
});

test.each([
  ["def run():\n    total = 1\n    return other.total + total\n", true],
  ["class Cart:\n    def run(\n        self,\n    ) -> int:\n        total = 1\n", true],
  ["total = 1\n", false],
  ["class Cart:\n    def run(self):\n        pass\n    total = 1\n", false],
  ["def run(\n    total,\n):\n    pass\n", false],
  ["class Cart:\n    def run(self):\n        self.total: int = 1\n", false],
  ["def run():\n    def total():\n        pass\n", false],
  ["def run():\n    return settings.get('total')\n", false],
])("whether %j has its word only as a local is told with no parsing", async (code, isLocal) => {
  expect(isLocalInPython(code, "total")).toBe(isLocal);
  expect((await readOffers("a.py", code)).offers.some(({ name }) => name === "total")).toBe(!isLocal);
});
