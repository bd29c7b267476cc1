import { expect, test } from "vitest";
import { playHost, raw, scriptedAgent } from "../../support/agent.ts";
import { TestRepo } from "../../support/repo.ts";
import { sampleFinding } from "../samples.ts";
import { ABOUT_TWICE, BROKEN, probeOf, proved, reviewed } from "./support.ts";

const MENDED = BROKEN.replace("/ 4", "/ 2");
const statuses = (end) => end.json().fixes.map(({ status }) => status);

/** Each edit is one try, on the fixer's checkout. */
function fixerScript(...edits) {
  return {
    fixer(job) {
      edits.shift()(new TestRepo(job.cwd));
      return { fixed: true, summary: "Divide by two" };
    },
  };
}

async function fix(review, script, ...args) {
  const agent = await scriptedAgent(script);
  return { ...(await review("fix", ...args, ...agent.flags, "--json")), jobs: agent.jobs };
}

test("a proved fix needs no model, keeps later edits, and touches neither the index nor the branch", async () => {
  const { repo, review, stored } = await reviewed([proved()]);
  repo.write({ "half.js": `${BROKEN}// mine\n`, "staged.txt": "x" }).git("add", "staged.txt");
  const before = [repo.git("ls-files", "--stage"), repo.git("for-each-ref")];
  const end = await fix(review, {});

  expect(end.code).toBe(0);
  expect(end.json().fixes).toMatchObject([
    { status: "applied", made_by: "probe", checked_by: ["probe", "tests"], commit: null },
  ]);
  expect(repo.read("half.js")).toBe(`${MENDED}// mine\n`);
  expect([repo.git("ls-files", "--stage"), repo.git("for-each-ref")]).toEqual(before);
  expect(stored().findings[0].fix_applied).toBe(true);
  expect(statuses(await fix(review, {}, "critical-MAJ-1"))).toEqual(["already-fixed"]);
});

test("a fix that breaks the tests, or leaves the probe failing, is dropped and shown to the next fixer", async () => {
  const probe = probeOf("half", 4, 2, { old: "n / 4;", new: "n / 2; Object.freeze(exports);" });
  const { repo, review } = await reviewed([proved({ probe })]);
  const end = await fix(
    review,
    fixerScript(
      (tree) => tree.edit("half.js", "/ 4", "/ 8"),
      (tree) =>
        tree.edit("half.js", "/ 4", "/ 2").write({ "probe.js": "left behind", "test/half.test.js": "// new\n" }),
    ),
  );
  expect(end.jobs[1].input.earlier.map(({ why }) => why)).toEqual([
    "`node test/one.test.js` fails with it",
    "the probe of critical-MAJ-1 fails with it",
  ]);
  expect(end.json().fixes).toMatchObject([{ made_by: "fixer", files: ["half.js", "test/half.test.js"] }]);
  expect(repo.git("status", "--porcelain")).toBe("M half.js\n?? plans/\n?? test/half.test.js");
});

test("tests that were changed or removed to suit do not let a fix through", async () => {
  const { repo, review } = await reviewed([sampleFinding()]);
  const cheat = (content) => (tree) =>
    tree.edit("half.js", "one = 1", "one = 2").write({ "test/one.test.js": content });
  const end = await fix(review, fixerScript(cheat(null), cheat("\n")));
  expect(end.code).toBe(2);
  expect(end.jobs[1].prompt).toContain("it removes the test");
  expect(end.json().fixes[0].reason).toContain("unless it also changes test/one.test.js");
  expect(repo.git("status", "--porcelain")).toBe("?? plans/");
});

test("with tests that fail already, only a new failure counts", async () => {
  const { repo, review } = await reviewed([sampleFinding()], {
    test: "echo 'not ok 9 - old'; node test/one.test.js; exit 1",
  });
  const edits = [(tree) => tree.edit("half.js", "one = 1", "one = 2"), (tree) => tree.edit("half.js", "/ 4", "/ 2")];
  expect((await fix(review, fixerScript(...edits))).jobs[1].prompt).toContain("has new failures");
  expect(repo.read("half.js")).toBe(MENDED);
});

test("a later fix may not undo an earlier one", async () => {
  const { repo, review } = await reviewed([proved(), sampleFinding(ABOUT_TWICE)]);
  const undo = (tree) => tree.write({ "half.js": BROKEN.replace("* 3", "* 2") });
  expect(statuses(await fix(review, fixerScript(undo, undo)))).toEqual(["applied", "failed"]);
  expect(repo.read("half.js")).toBe(MENDED);
});

test("an edit made since the review, or while the fixer works, is never overwritten", async () => {
  const { repo, review } = await reviewed([sampleFinding()]);
  repo.edit("half.js", "n * 3", "n + n");
  const clobber = (tree) => tree.write({ "half.js": MENDED });
  expect((await fix(review, fixerScript(clobber, clobber))).json().fixes[0].reason).toContain(
    "edited after the review",
  );

  const meanwhile = (tree) => {
    tree.edit("half.js", "/ 4", "/ 2").write({ "also.js": "x" });
    repo.edit("half.js", "n + n", "2 * n");
  };
  expect((await fix(review, fixerScript(meanwhile))).json().fixes).toMatchObject([
    { status: "left", reason: "half.js was edited while the fix was being made" },
  ]);
  expect(repo.read("half.js")).toBe(BROKEN.replace("n * 3", "2 * n"));
  expect(repo.git("status", "--porcelain")).toBe("M half.js\n?? plans/");
});

test("what is a person's is left until they name it, and what came back is never tried again", async () => {
  const { repo, review } = await reviewed([
    proved({ route: "human" }),
    sampleFinding({ ...ABOUT_TWICE, history: "returned" }),
    sampleFinding({ finding_id: "critical-MAJ-3", disposition: "unverified", proof: null }),
    sampleFinding({ finding_id: "critical-MAJ-4", introduced_in: { commit: "a", branch: "lower" } }),
    sampleFinding({ finding_id: "critical-MAJ-5", origin: "preexisting" }),
  ]);
  expect(statuses(await fix(review, {}))).toEqual(["left", "left", "left", "left"]);
  expect(statuses(await fix(review, {}, "critical-MAJ-1", "critical-MAJ-2"))).toEqual(["applied", "left"]);
  expect(repo.read("half.js")).toBe(MENDED);
});

test("--commit makes one commit for each fix, and needs a tree with no other changes", async () => {
  const twice = proved({ ...ABOUT_TWICE, probe: probeOf("twice", 16, 24, { old: "* 3", new: "* 2" }) });
  const { repo, review } = await reviewed([proved(), twice]);
  repo.git("config", "user.name", "Test");
  repo.git("config", "user.email", "test@example.com");
  repo.write({ "notes.txt": "x" });
  expect((await fix(review, {}, "--commit")).stderr).toContain("needs a working tree with no changes");
  repo.write({ "notes.txt": null });
  expect(statuses(await fix(review, {}, "--commit"))).toEqual(["applied", "applied"]);
  expect(repo.git("log", "--format=%s", "main..")).toBe("Fix half.js:3\nFix half\nSpeed up");
  expect(repo.git("status", "--porcelain")).toBe("?? plans/");
});

test("a dead fixer, or tests too slow to compare, leave the run incomplete and the files alone", async () => {
  const { repo, review } = await reviewed([proved({ route: "human" }), sampleFinding(ABOUT_TWICE)]);
  expect((await fix(review, { fixer: () => raw({ exit: 1 }) })).code).toBe(3);
  const slow = await fix(review, {}, "critical-MAJ-1", "--test-command", "sleep 600", "--test-timeout", "0.2");
  expect([slow.code, slow.json().fixes[0].reason]).toEqual([3, expect.stringContaining("too slow")]);
  expect(repo.read("half.js")).toBe(BROKEN);
});

test("a host can be the fixer, after a fix that was applied before the pause", async () => {
  const { repo } = await reviewed([proved(), sampleFinding(ABOUT_TWICE)]);
  const end = await playHost(
    repo.root,
    ["review", "fix"],
    fixerScript((tree) => tree.edit("half.js", "* 3", "* 2")),
  );
  expect(statuses(end)).toEqual(["applied", "applied"]);
  expect(repo.git("diff", "main", "--", "half.js")).toBe("");
});

test("a file that git checks out with CRLF keeps it", async () => {
  const { repo, review } = await reviewed([proved()], { files: { ".gitattributes": "half.js text eol=crlf\n" } });
  repo.write({ "half.js": BROKEN.replaceAll("\n", "\r\n") });
  expect(statuses(await fix(review, {}))).toEqual(["applied"]);
  expect(repo.read("half.js")).toBe(MENDED.replaceAll("\n", "\r\n"));
});
