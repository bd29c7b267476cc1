import fc from "fast-check";
import { expect, test } from "vitest";
import { compareFailures } from "../../../src/findings/failures.ts";
import { overwritesEdit } from "../../../src/findings/fix/later-edits.ts";

test.each([
  ["not ok 1 - a", "not ok 2 - a", "no-worse"],
  ["not ok 1 - a", "not ok 1 - b", "worse"],
  ["--- FAIL: TestA (0.01s)\nFAIL\tpkg\t0.2s", "--- FAIL: TestA (0.30s)\nFAIL\tpkg\t1.4s", "no-worse"],
  ["FAIL: test_a\nFAIL: test_b\nFAILED (failures=2)", "FAIL: test_b\nFAILED (failures=1)", "no-worse"],
  ["FAILED t.py::test_a", "FAILED t.py::test_a\nFAILED t.py::test_b", "worse"],
  ["a.ts(3,1): error TS1: x", "a.ts(9,1): error TS1: x", "no-worse"],
  ["not ok 1 - a", "Segmentation fault", "unknown"],
])("%j, then %j, is %s", (before, after, verdict) => {
  expect(compareFailures(before, after)).toBe(verdict);
});

test("a fix overwrites an edit exactly when it changes the edited line", () => {
  const index = fc.nat(7);
  const lines = [..."abcdefgh"];
  fc.assert(
    fc.property(index, index, (edited, fixed) => {
      const now = lines.with(edited, "mine");
      const texts = [lines, now, now.with(fixed, "theirs")].map((one) => one.join("\n"));
      expect(overwritesEdit(...texts)).toBe(edited === fixed);
    }),
  );
});

test("putting back a line or a file that was removed overwrites that edit", () => {
  expect(overwritesEdit("a\nb\nc", "a\nc", "a\nb\nc")).toBe(true);
  expect(overwritesEdit("a", null, "a")).toBe(true);
  expect(overwritesEdit(null, null, "a")).toBe(false);
});
