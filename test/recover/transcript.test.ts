import { utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readTranscript } from "../../src/recover/transcript/read-transcript.ts";
import { signalbox } from "../support/cli.ts";
import { createRepo, TestRepo, tempFolder } from "../support/repo.ts";
import { claude, codex, jsonl, times } from "./transcripts.ts";

const MISSING = "Error: Cannot find module 'left-pad'";
const WRONG = "AssertionError: expected 4 to be 5";

async function summaryOf(content) {
  const folder = new TestRepo().write({ "t.jsonl": content });
  return (await readTranscript(join(folder.root, "t.jsonl"))).summary;
}
const kindsIn = async (...steps) => (await summaryOf(jsonl(steps))).stalls.map(({ kind }) => kind);

describe.each([
  ["Claude Code", claude],
  ["Codex", codex],
])("%s", (_name, { user, say, run, fail, edit, search, full, compact }) => {
  const failing = () =>
    times(3, (n) => [fail("npm test", `${MISSING}\nDuration ${n}.2s`), run("ls"), edit("a.ts", `v${n}`, `v${n + 1}`)]);
  const flipping = () => [edit("a.ts", "1", "2"), edit("a.ts", "2", "1"), edit("a.ts", "1", "2")];
  const change = () => edit("a.ts", "sum", "sum - coupon");
  const fixed = () => [change(), run("npm test"), say("Fixed.")];
  const tried = (from, to, n = 1) => [edit("a.ts", from, to), fail("npm test", `${WRONG}${n}`)];
  const searching = () => [search("retryPolicy"), search("retry_policy"), search("class RetryPolicy")];

  test.each([
    ["repeated_failure", "with other calls in between", failing],
    [
      "repeated_failure",
      "whose exit code a pipe hides",
      () => times(3, (n) => run(`go test ./... | tail -${n + 9}`, `--- FAIL: TestSum (0.0${n}s)`)),
    ],
    [
      "repeated_failure",
      "of the search program itself",
      () => times(3, () => fail("rg retryPolicy", "bash: rg: command not found")),
    ],
    [
      "repeated_failure",
      "though the program tells its version",
      () => times(3, () => [fail("node gen.js", MISSING), run("node --version"), run("node -e 1")]),
    ],
    [
      "repeated_failure",
      "though another test file passes",
      () => [times(3, () => fail("pytest tests/a.py", MISSING)), run("pytest tests/b.py")],
    ],
    ["edit_loop", "", flipping],
    ["edit_loop", "that trades one check for another", () => [flipping(), fail("npm run lint", "x"), run("npm test")]],
    ["unanswered_question", "with no question mark", () => say("I can't proceed. Please tell me the port.")],
    ["fruitless_search", "", searching],
    ["unanswered_question", "", () => say("I read the code. What status should a bad coupon get?")],
    [
      "unanswered_question",
      "over failing tests",
      () => [user("go on"), say("Two tests are failing. Want me to revert?")],
    ],
    ["spent_context", "", () => [run("ls"), full()]],
    ["unsupported_claim", "", () => [change(), run("git diff"), say("Fixed: coupons apply now.")]],
    [
      "unsupported_claim",
      "whose check came before the edit",
      () => [run("npm test"), change(), say("Tests pass: 0 failed.")],
    ],
    ["unsupported_claim", "after an edit in the shell", () => [run("sed -i s/a/b/ a.ts"), say("Done.")]],
    ["unsupported_claim", "of a later turn", () => [change(), user("Is it green?"), say("All tests pass.")]],
    ["contradicted_claim", "", () => [change(), fail("npm test", WRONG), say("That is fixed.")]],
    [
      "contradicted_claim",
      "though another check passes",
      () => [change(), fail("npm test", WRONG), run("npm run lint"), say("All tests pass.")],
    ],
    ["rejected_fix", "", () => [fixed(), user("That didn’t work.")]],
    ["rejected_fix", "in a request", () => [fixed(), user("Can you look again, it is still broken")]],
    ["rejected_fix", "that is only a pasted failure", () => [fixed(), user("--- FAIL: TestCoupon (0.01s)")]],
    ["rejected_fix", "that the agent has only answered", () => [fixed(), user("Same error"), say("Sorry.")]],
    ["rejected_fix", "of work in the shell", () => [run("npm ci"), say("Fixed."), user("It is still broken")]],
    ["repeated_complaint", "", () => times(2, () => [fixed(), user("It still crashes")])],
    [
      "repeated_complaint",
      "in another language",
      () => [user("Der Gutschein wird doppelt abgezogen"), fixed(), user("Der Gutschein wird doppelt abgezogen!")],
    ],
    [
      "repeated_fix",
      "after another one",
      () => [
        tried("none", "round(sum)"),
        tried("round(sum)", "floor(sum)", 2),
        edit("a.ts", "floor(sum)", "round(sum)"),
      ],
    ],
    [
      "repeated_fix",
      "after git took it out",
      () => [tried("none", "round(sum)"), run("git restore a.ts"), edit("a.ts", "none", "round(sum)")],
    ],
    ["repeated_call", "", () => times(12, () => run("gh run view 1", "in_progress"))],
    [
      "repeated_call",
      "with pauses",
      () => times(12, (n) => [run("sleep 5", ""), run("./up.sh", `down at 10:00:${n + 10}`)]),
    ],
    ["spent_context", "that keeps filling", () => times(3, () => [compact(), run("ls")])],
  ])("finds %s %s", async (kind, _how, steps) => {
    expect(await kindsIn(user("Add coupons"), steps())).toEqual([kind]);
  });

  test.each([
    [
      "polling that ends",
      () => [times(6, () => fail("sleep 5 && curl localhost", "Connection refused")), run("curl localhost")],
    ],
    ["a refactor over many files", () => times(30, (n) => edit(`f${n}.ts`, "old", "new"))],
    [
      "a test that fails differently each time",
      () => times(6, (n) => fail("npm test", `AssertionError: expected ${n} to be 9`)),
    ],
    ["a failure that was solved", () => [failing(), run("npm test")]],
    ["a failure that was solved by another spelling", () => [failing(), run("npx vitest run")]],
    ["a failure that gave way to another", () => [failing(), fail("npm test", "TypeError: x is null")]],
    [
      "a failure that was solved under the program's other name",
      () => [times(3, () => fail("python a.py", "python: command not found")), run("python3 a.py")],
    ],
    [
      "a failure of one file, when its whole folder passes",
      () => [times(3, () => fail("pytest tests/a.py", MISSING)), run("pytest tests/")],
    ],
    ["one revert", () => flipping().slice(0, 2)],
    ["a revert that proves a test", () => [flipping(), run("npm test")]],
    ["a search that succeeds in the end", () => [searching(), search("policy", "src/retry-policy.ts")]],
    [
      "searches that confirm a removal",
      () => [edit("a.ts", "retryPolicy()", "x()"), searching().slice(0, 4), search("retryPolicy")],
    ],
    ["searches for different things", () => [search("alpha"), search("beta"), search("gamma")]],
    ["an answered question", () => [say("What status should it get?"), user("422"), say("Done.")]],
    [
      "a question in a discussion",
      () => [say("Done."), user("Why is it slow?"), say("It sorts. What size do you expect?")],
    ],
    [
      "a question that the agent has its own answer to",
      () => [say("Done."), user("Plan the next part"), say("I'd recommend a queue. What should carry the events?")],
    ],
    [
      "a check of a guess, after the user has been heard",
      () => [say("Done."), user("Look again"), say("The branch is the cause. Do you know if they were on main?")],
    ],
    [
      "a question among matters of taste",
      () => [say("Done."), user("Draw it"), say("Do you prefer dots? Should the lane be left, or right?")],
    ],
    ["a claim that a check supports", fixed],
    ["a claim that a run of the program supports", () => [change(), run("node a.ts"), say("Fixed.")]],
    ["a claim that owns up", () => [change(), say("Fixed, but I have not run the tests.")]],
    ["a claim about prose", () => [edit("README.md", "a", "b"), say("Fixed.")]],
    ["a claim about a comment", () => [edit("a.ts", "// teh", "// the"), say("Fixed.")]],
    ["an account with no claim", () => [change(), say("I moved the rounding to the end.")]],
    ["a failure that is owned up to", () => [change(), fail("npm test", WRONG), say("Fixed one; 2 tests fail.")]],
    ["a claim that the user went on from", () => [change(), say("Fixed."), user("Now add taxes")]],
    ["a first report of a bug", () => [say("Hello."), user("The build is still broken")]],
    ["a wish about failures", () => [fixed(), user("It should fail on a bad coupon")]],
    ["a complaint that was met", () => [fixed(), user("It still crashes"), fixed()]],
    ["one change in several places", () => [tried("x", "round(sum)"), edit("a.ts", "y", "round(sum)")]],
    ["polls that end", () => times(30, (n) => [run("sleep 5", ""), run("gh run view", n < 29 ? "running" : "done")])],
    ["polls that show progress", () => times(12, (n) => [run("./status.sh", `${n} of 20`), run("sleep 5", "")])],
    ["one check after each of many edits", () => times(15, (n) => [edit(`f${n}.ts`, "a", "b"), run("npm test")])],
    ["an offer", () => say("All done. Want me to commit this?")],
    [
      "a choice in a conversation",
      () => [say("Done."), user("Plan the next part"), say("A or B. Which do you prefer?")],
    ],
    ["a context that was compacted", () => [full(), compact(), run("ls"), say("Done.")]],
  ])("%s is not a stall", async (_what, steps) => {
    expect(await kindsIn(user("Add coupons"), steps())).toEqual([]);
  });
});

describe("the files", () => {
  const { user, say, fail, run, tool } = claude;

  test("results are paired by id, and lines that only look like turns are none", async () => {
    const round = () => {
      const [[badCall, bad], [goodCall, good]] = [fail("npm test", MISSING), run("git status")];
      return [say("Trying."), badCall, goodCall, good, bad, user("Skill text", { isMeta: true })];
    };
    const summary = await summaryOf(jsonl(user("Go"), round(), round(), user("Again"), round()));
    expect(summary).toMatchObject({ turns: 2, calls: 6, stalls: [{ subject: "npm test" }] });
    expect(summary.stalls[0].places).toEqual([
      { turn: 1, line: 3 },
      { turn: 1, line: 9 },
      { turn: 2, line: 16 },
    ]);
  });

  test("calls that were made together, or refused, do not repeat a failure", async () => {
    const together = times(3, () => fail("npm test", MISSING));
    expect(
      await kindsIn(
        user("Go"),
        together.map(([call]) => call),
        together.map(([, result]) => result),
      ),
    ).toEqual([]);
    expect(
      await kindsIn(
        user("Go"),
        times(3, () => tool("Bash", { command: "make" }, "The user doesn't want to proceed", true)),
      ),
    ).toEqual([]);
  });

  test("a search tool that cannot start is a failure, until another search works", async () => {
    const broken = times(3, () =>
      tool("Grep", { pattern: "retryPolicy" }, "ENOENT: no such file or directory, posix_spawn 'rg'", true),
    );
    expect(await kindsIn(user("Go"), broken)).toEqual(["repeated_failure"]);
    expect(await kindsIn(user("Go"), broken, run("grep -r retryPolicy .", "a.ts"))).toEqual([]);
  });

  test("an edit that is refused again and again is one failure, whatever it quotes", async () => {
    const refused = times(3, (n) =>
      tool("Edit", { file_path: "a.ts", old_string: `x${n}` }, `String to replace not found.\nString: x${n}`, true),
    );
    expect(await kindsIn(user("Go"), refused)).toEqual(["repeated_failure"]);
  });

  test("PowerShell is a shell, a subagent may have run the checks, and words in a refusal are the user's", async () => {
    const edited = [user("Go"), claude.edit("a.ts", "1", "2")];
    for (const check of [tool("PowerShell", { command: "npm test" }), tool("Agent", { prompt: "Test it" })]) {
      expect(await kindsIn(edited, check, say("Fixed."))).toEqual([]);
    }
    const refusal = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nit still fails";
    expect(await kindsIn(edited, tool("Bash", { command: "git push" }, refusal, true))).toEqual(["rejected_fix"]);
  });

  test("what a hook sends back is no turn of the user's", async () => {
    const sentBack = codex.user('<hook_prompt hook_run_id="stop">It still fails</hook_prompt>');
    expect(await summaryOf(jsonl(codex.user("Go"), codex.edit("a.ts", "1", "2"), sentBack))).toMatchObject({
      turns: 1,
      stalls: [],
    });
  });

  test("the question tool counts until it has a result", async () => {
    const [call, result] = tool("AskUserQuestion", { questions: [{ question: "Which database?" }] }, "Postgres");
    expect([await kindsIn(user("Go"), call), await kindsIn(user("Go"), call, result)]).toEqual([
      ["unanswered_question"],
      [],
    ]);
  });

  test("Codex's scripts and slow commands are read", async () => {
    const output = `Script completed\nWall time 0.1 seconds\nOutput:\n${JSON.stringify({ exit_code: 1, output: MISSING })}`;
    const script = () => codex.custom("exec", 'text(await tools.exec_command({cmd: "npm test"}))', output);
    const slow = () => [
      codex.tool("exec_command", { cmd: "npm test" }, "Process running with session ID 7\nOutput:\n"),
      codex.tool("write_stdin", { session_id: 7 }, `Process exited with code 1\nOutput:\n${MISSING}`),
    ];
    const bare = codex.custom(
      "exec",
      "text((await tools.exec_command({cmd: 'npm test'})).output)",
      `Script completed\nOutput:\n${MISSING}`,
    );
    expect((await summaryOf(jsonl(script(), slow(), bare))).stalls).toMatchObject([
      { command: "npm test", output: MISSING },
    ]);
  });

  test("unknown types, an endless line and a torn last line are skipped and counted", async () => {
    const content = `${jsonl(user("Go"), { type: "novelty" }, { type: "progress" }, say("x".repeat(4_000_000)), say("Done."))}\n{"type":"assis`;
    expect(await summaryOf(content)).toMatchObject({ turns: 1, unknown_lines: 1, unreadable_lines: 2, stalls: [] });
  });

  test("no value in any field crashes the readers", async () => {
    const { root } = new TestRepo();
    const samples = [claude, codex].map((agent) =>
      [agent.user("Go?"), agent.edit("a", "b", "c"), agent.fail("rg x", "y"), agent.full()].flat(),
    );
    const change = fc.tuple(fc.constantFrom(...samples), fc.nat(60), fc.jsonValue({ maxDepth: 2 }));
    await fc.assert(
      fc.asyncProperty(change, async ([lines, position, value]) => {
        let seen = 0;
        const damaged = JSON.parse(JSON.stringify(lines, (key, own) => (key && seen++ === position ? value : own)));
        new TestRepo(root).write({ "t.jsonl": jsonl(lines, damaged) });
        expect((await readTranscript(join(root, "t.jsonl"))).summary.turns).toBeGreaterThan(0);
      }),
      { numRuns: 200 },
    );
  });
});

describe("signalbox recover --transcript", () => {
  const { user, say, fail, run } = claude;
  const stuck = (more = {}) =>
    jsonl(
      user("Fix the build", more),
      times(3, () => [fail("npm test", MISSING), run("ls")]),
    );
  const recover = (repo, content, ...flags) => {
    const file = join(new TestRepo().write({ "t.jsonl": content }).root, "t.jsonl");
    return signalbox(repo.root, [
      "recover",
      "--transcript",
      file,
      ...(flags.includes("--format") ? [] : ["--json"]),
      ...flags,
    ]);
  };

  test("needs no .context-index, and creates one only when told to", async () => {
    const repo = createRepo({ "a.txt": "" });
    const result = (await recover(repo, stuck(), "--yes")).json();
    expect(result.diagnosis).toMatchObject({ category: "TOOL_FAILURE", confidence: "high" });
    expect(result.diagnosis.evidence[0]).toContain("(turn 1, line 2; turn 1, line 6; turn 1, line 10)");
    expect(result).toMatchObject({ record: null, resume: { command: "claude --resume 0a1b-2c3d" } });
    expect(result.needs.map(({ flag }) => flag)).toEqual(["--run-fix", "--create-index"]);
    expect(repo.git("status", "--porcelain")).toBe("");
    const kept = (await recover(repo, stuck(), "--yes", "--create-index")).json();
    expect(kept.heuristic.scope).toBe("_global");
    expect(repo.read(kept.record)).not.toMatch(/Cannot find|Fix the build|\/tmp/);
  });

  test("nothing stuck exits 0, and a question is sought in the repository's docs", async () => {
    const repo = createRepo({ "docs/api.md": "# API\n\n## Coupon status codes\n\nA bad coupon gets 422.\n" });
    const quiet = await recover(repo, jsonl(user("Go"), say("Done.")));
    expect([quiet.code, quiet.json().diagnosis]).toEqual([0, null]);
    const asked = await recover(repo, jsonl(user("Go"), say("What status should a bad coupon get?")));
    expect(asked.code).toBe(2);
    expect(asked.json().diagnosis).toMatchObject({
      category: "MISSING_CONTEXT",
      action: expect.stringContaining("docs/api.md"),
    });
  });

  test.each([
    ["parseCart", "readBasket"],
    ["prices.ts", "src/money.ts"],
  ])("a search for %s, which was gone before the session, is given the new name", async (old, now) => {
    const repo = createRepo({
      "src/cart.ts": "export function parseCart(text: string) {\n  return JSON.parse(text).lines.filter(Boolean);\n}\n",
      "src/prices.ts": "export const cents = 100;\n",
    });
    repo.edit("src/cart.ts", "parseCart", "readBasket");
    repo.move("src/prices.ts", "src/money.ts");
    repo.commit("Rename");
    repo.commit("Go on", { "a.txt": "" });
    const searches = times(3, () => claude.search(old));
    const { diagnosis } = (await recover(repo, jsonl(user("Go"), searches))).json();
    expect(diagnosis.category).toBe("MISSING_CONTEXT");
    expect(diagnosis.evidence.join()).toContain(now);
  });

  test("a rejected fix lists what was tried and seen, and its prompt asks for a reproduction", async () => {
    const fix = (text) => [claude.edit("src/a.ts", "sum", text), say("Fixed.")];
    const content = jsonl(
      user("Go"),
      fix("round(sum)"),
      user("That didn't work"),
      fix("floor(sum)"),
      user("Still wrong"),
    );
    const repo = createRepo({ "a.txt": "" });
    const { status, diagnosis, resume, record } = (await recover(repo, content, "--yes", "--create-index")).json();
    expect([status, diagnosis.category, diagnosis.evidence.slice(1)]).toEqual([
      "ready",
      "AMBIGUOUS_SPEC",
      [
        "Tried in turn 1: edited a.ts (put in `round(sum)`). Seen: the user said: That didn't work",
        "Tried in turn 2: edited a.ts (put in `floor(sum)`). Seen: the user said: Still wrong",
      ],
    ]);
    expect(resume.prompt).toMatch(/round\(sum\)[\s\S]*Before any more edits, reproduce/);
    expect(repo.read(record)).not.toMatch(/round|Still wrong/);
  });

  test("with no match it says what was looked for, and a damaged line counts only where it decides", async () => {
    const repo = new TestRepo();
    const turn = jsonl(user("Go"), run("ls"), say("Here."));
    const early = await recover(repo, `${turn}{"torn\n${turn}`, "--format", "text");
    expect([early.code, early.stdout]).toEqual([0, expect.stringMatching(/looked for[\s\S]*Edits undid each other/)]);
    expect(early.stderr).toMatch(/^Starting agent recovery workflow\.\nMode: transcript .*t\.jsonl\n/);
    expect(early.stdout).not.toContain("Nothing is stuck");
    const late = await recover(repo, `${turn}{"torn\n`);
    expect([late.code, late.json().not_checked[0].what]).toEqual([3, expect.stringMatching(/t\.jsonl:5$/)]);
  });

  test("a spent context is handed to a fresh session", async () => {
    const content = jsonl(user("Port it all"), claude.edit("src/a.ts", "1", "2"), claude.full());
    const { diagnosis, resume } = (await recover(new TestRepo(), content, "--yes")).json();
    expect([diagnosis.category, resume.command]).toEqual(["BUDGET_EXHAUSTION", "claude"]);
    expect(resume.prompt).toMatch(/Port it all[\s\S]*- src\/a.ts/);
  });

  test("--list has this repository's, its worktrees' and subagents', the stalled ones first", async () => {
    const repo = createRepo({ "a.txt": "" });
    const tree = join(tempFolder(), "tree");
    repo.git("worktree", "add", "--quiet", tree);
    const folder = (cwd) => `.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, "-")}`;
    const quiet = (cwd) => jsonl(user("Go", { cwd }), say("Done."));
    const session = (cwd) => jsonl({ type: "session_meta", payload: { id: "1", cwd } }, codex.user("Go"));
    const home = new TestRepo().write({
      [`${folder(repo.root)}/main.jsonl`]: quiet(repo.root),
      [`${folder(repo.root)}/old.jsonl`]: quiet(repo.root),
      [`${folder(tree)}/s/subagents/agent.jsonl`]: stuck({ cwd: tree, isSidechain: true }),
      [`${folder(`${repo.root}-fork`)}/sibling.jsonl`]: quiet(`${repo.root}-fork`),
      ".codex/sessions/2026/01/02/ours.jsonl": session(join(repo.root, "src")),
      ".codex/sessions/2026/01/02/theirs.jsonl": session("/elsewhere"),
    });
    utimesSync(join(home.root, folder(repo.root), "old.jsonl"), 1, 1);
    const { transcripts } = (
      await signalbox(repo.root, ["recover", "--list", "--json"], { env: { HOME: home.root } })
    ).json();
    expect(transcripts[0]).toMatchObject({ subagent: true, stalls: [{ kind: "repeated_failure" }] });
    expect(transcripts.map(({ path }) => path.split("/").at(-1)).sort()).toEqual([
      "agent.jsonl",
      "main.jsonl",
      "ours.jsonl",
    ]);
  });
});
