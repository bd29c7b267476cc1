import { expect, test } from "vitest";
import { fixFindings } from "../../../src/index.ts";
import { scriptedAgent } from "../../support/agent.ts";
import { TestRepo } from "../../support/repo.ts";
import { sampleFinding } from "../samples.ts";
import { BROKEN, proved, reviewed } from "./support.ts";

const MENDED = BROKEN.replace("/ 4", "/ 2");
const SUITE = { test: 'for file in test/*.test.js; do node "$file" || exit; done' };
const wants = (input, result) =>
  `if (require("../half.js").half(${input}) !== ${result}) { console.log("not ok 1 - half"); process.exit(1); }\n`;

/** Each try writes its files in the job's checkout. */
const writing =
  (...tries) =>
  (job) => {
    new TestRepo(job.cwd).write(tries.shift());
    return job.role === "fixer" ? { fixed: true, summary: "Divide by two" } : { written: true, summary: "Halves" };
  };

async function fix({ repo }, script, options = {}) {
  const agent = await scriptedAgent(script);
  const { result } = await fixFindings({ cwd: repo.root, keepTest: true, ...agent.options, ...options });
  return { ...result.fixes[0], dropped: agent.jobs.at(-1).input.earlier.map(({ why }) => why), jobs: agent.jobs };
}

test("a test is kept once it fails without the fix and passes with it", async () => {
  const review = await reviewed([proved()], SUITE);
  const tester = writing({ "test/zero.test.js": wants(0, 0) }, { "test/half.test.js": wants(8, 4) });
  review.repo.git("config", "user.name", "Test");
  review.repo.git("config", "user.email", "test@example.com");
  expect(await fix(review, { tester }, { commit: true })).toMatchObject({
    status: "applied",
    test: { status: "kept", files: ["test/half.test.js"] },
    dropped: [expect.stringContaining("it passes without the fix too")],
  });
  expect(review.repo.git("show", "--name-only", "--format=")).toBe("half.js\ntest/half.test.js");
});

test("without a test that stands, the fix is applied alone, and that needs attention", async () => {
  const { repo, review } = await reviewed([proved()], SUITE);
  const tester = writing({ "test/one.test.js": wants(8, 4) }, { "test/half.test.js": wants(8, 5) });
  const agent = await scriptedAgent({ tester });
  const { code, stdout } = await review("fix", "--keep-test", ...agent.flags);
  expect(agent.jobs[1].input.earlier[0].why).toBe("it changes what test/one.test.js had, and may only add");
  expect([code, stdout]).toEqual([2, expect.stringMatching(/applied.*no test was kept: .*fails with it/s)]);
  expect([repo.read("half.js"), repo.git("status", "--porcelain", "test")]).toEqual([MENDED, ""]);
});

test("a fixer's own test costs no second job", async () => {
  const review = await reviewed([sampleFinding({ route: "auto-fix" })], SUITE);
  const fixer = writing({ "half.js": MENDED, "test/half.test.js": wants(8, 4) });
  const { test: kept, jobs } = await fix(review, { fixer });
  expect([kept.files, jobs.length]).toEqual([["test/half.test.js"], 1]);
});

test("a test may share a file with its fix, as in Rust", async () => {
  const source = "let half = 8 / 4;\n\n\n\n// tests\n";
  const finding = sampleFinding({ file: "lib.rs", line: 1, quote: "8 / 4", route: "auto-fix" });
  const review = await reviewed([finding], { test: "node lib.rs", files: { "lib.rs": source } });
  const mended = source.replace("/ 4", "/ 2");
  const tested = `${mended}if (half !== 4) process.exit(1);\n`;
  const { test: kept } = await fix(review, writing({ "lib.rs": mended }, { "lib.rs": tested }));
  expect([kept.status, review.repo.read("lib.rs")]).toEqual(["kept", tested]);
});

test("it is refused where no test could be run", async () => {
  await expect(fix(await reviewed([proved()]), {}, { testCommand: "" })).rejects.toThrow("--keep-test needs");
});
