import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readScanMarker } from "../../src/github/scan-marker.ts";
import { hang, playHost } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { tempFolder } from "../support/repo.ts";
import { CONSENT, DROPS_CENTS, FILES, NO_USER, openShop, PROBE, pick, SKIPS_FIRST } from "./support.ts";

const PHASES = ["orient", "preflight", "fanout", "aggregate", "dedupe", "open", "report"];
const proves = () => ({ verdict: "confirmed", reason: "A cart of one item costs nothing.", probe: PROBE });

describe("from the command line", () => {
  test("a dry run reports, exits 2 and changes nothing", async () => {
    const shop = await openShop();
    const before = shop.repo.git("for-each-ref") + shop.repo.git("worktree", "list");
    const { code, stdout, stderr } = await shop.cli(["--dry-run", "--delegate", "false"]);

    expect(stderr).toMatch(/^signalbox: REGRESSION-\d{8}T\d{6}Z\n/);
    expect(stdout).toContain("Would open\n- src/cart.js:3 (major, logic, tier 2, confirmed by reading)");
    expect(stdout).toContain("1 raw finding → 1 after the confidence filter → 0 duplicates skipped → 0 promoted");
    expect(code).toBe(2);
    expect(shop.writes()).toEqual([]);
    expect(shop.repo.git("for-each-ref") + shop.repo.git("worktree", "list")).toBe(before);
    expect(shop.repo.git("status", "--porcelain", "--ignored")).toBe("");
  });

  test("a live scan files a proved finding with its probe, and the next one costs no job", async () => {
    const shop = await openShop({ script: { refuter: proves } });
    const first = await shop.cli([...CONSENT, "--json"]);
    expect(first.code).toBe(2);
    expect(first.json().phases.map(({ phase }) => phase)).toEqual(PHASES);
    expect(pick(first.json().opened, "issue_number", "proof", "regression_of")).toEqual([[1, "executed", null]]);
    expect(pick(first.json().handoffs, "issue_number", "status")).toEqual([[1, "pending"]]);

    const [issue, ...others] = await shop.issues();
    expect(others).toEqual([]);
    expect(issue.title).toBe("`total` skips the first item of every cart");
    expect(issue.labels.map(({ name }) => name).sort()).toEqual(["regression", "severity:major", "type:logic"]);
    expect(issue.body).toContain("major — A cart of one item costs nothing.");
    expect(issue.body).toContain("node probe.js");
    expect(issue.body).toContain("-let i = 1\n+let i = 0");
    const commit = shop.repo.git("rev-parse", "HEAD");
    expect(readScanMarker(issue.body)).toMatchObject({
      type: "logic",
      file: "src/cart.js",
      definition: "total",
      commit,
    });

    const asked = shop.agent.jobs.length;
    const second = await shop.cli([...CONSENT, "--json"]);
    expect(pick(second.json().duplicates, "issue_number", "matched_by")).toEqual([[1, "fingerprint"]]);
    expect(second.code).toBe(0);
    expect(shop.agent.jobs).toHaveLength(asked);
  });

  test("the host answers every scanner in one round, and every refuter in the next", async () => {
    const shop = await openShop({ findings: [SKIPS_FIRST, NO_USER] });
    const result = await playHost(shop.repo.root, ["scan"], shop.script);
    expect(result.rounds.map((jobs) => jobs.map(({ role }) => role))).toEqual([
      ["scanner", "scanner"],
      ["refuter", "refuter"],
    ]);
    expect(pick(result.json().would_open, "line", "severity")).toEqual([
      [10, "blocker"],
      [3, "major"],
    ]);
    expect(result.code).toBe(2);
  });

  test("without GitHub, a dry run shows its findings and a live one does not start", async () => {
    const shop = await openShop();
    shop.github.intercept(() => ({ status: 401, body: { message: "Bad credentials" } }));
    const live = await shop.cli(CONSENT);
    expect([live.code, shop.agent.jobs.length]).toEqual([1, 0]);
    expect(live.stderr).toContain("Cannot file issues in me/app");

    const dry = await shop.cli(["--no-refute"]);
    expect(dry.stdout).toContain("`total` skips the first item");
    expect(dry.stdout).toContain("duplicates not checked");
    expect(dry.code).toBe(3);
  });

  test("an area that times out is an open question, and the others go on", async () => {
    const shop = await openShop();
    shop.script.scanner = (job) => (job.input.area === "root" ? hang() : shop.report(job));
    const { code, json } = await shop.cli(["--no-refute", "--job-timeout", "4", "--json"]);
    expect(pick(json().open_questions, "area", "files")).toEqual([["root", ["package.json"]]]);
    expect([code, json().complete, json().would_open.length]).toEqual([3, false, 1]);
  });

  test("an error after the scanners still gives the report, and resumes", async () => {
    const shop = await openShop();
    const save = join(tempFolder(), "shard.json");
    shop.script.scanner = (job) => {
      mkdirSync(join(save, "in-the-way"), { recursive: true });
      return shop.report(job);
    };
    const { code, json } = await shop.cli(["--no-refute", "--save", save, "--json"]);
    expect(json().not_checked).toEqual([
      { what: "the scan, from its aggregate phase", why: expect.stringMatching(/^Cannot write .*signalbox resume/) },
    ]);
    expect([code, json().saved, json().areas.length, json().funnel.raw_findings]).toEqual([3, null, 2, 1]);
    expect(pick(json().review_only, "file", "reason")).toEqual([["src/cart.js", "unverified"]]);

    rmSync(save, { recursive: true });
    const resumed = await signalbox(shop.repo.root, ["resume", json().run_id]);
    expect([resumed.code, resumed.json().saved.candidates]).toEqual([0, 1]);
    expect(shop.agent.asked("scanner")).toHaveLength(2);
  });

  test("a scan that is interrupted among its scanners prints its report", async () => {
    const shop = await openShop();
    shop.script.scanner = () => {
      if (!running.child.killed) running.child.kill("SIGINT");
      return hang();
    };
    const running = shop.cli(["--no-refute"]);
    const { code, stdout } = await running;
    expect(stdout).toMatch(
      /^REGRESSION-.*Open questions\n- root, src: the scan stopped.*0 raw findings.*was interrupted/s,
    );
    expect(code).toBe(130);
  });

  test("a scan that is interrupted in a hand-off reports the issue that it opened", async () => {
    const shop = await openShop();
    const delegate = `sh -c 'kill -INT $PPID; sleep 60'`;
    const consent = ["--live", "--approve-scope", "filesystem,git,github"];
    const { json } = await shop.cli(["--no-refute", ...consent, "--delegate", delegate, "--json"]);
    const { opened, handoffs, complete } = json().result_so_far;
    expect([complete, pick(opened, "issue_number", "file")]).toEqual([false, [[1, "src/cart.js"]]]);
    expect(pick(handoffs, "issue_number", "status")).toEqual([[1, "interrupted"]]);
  });

  test("the jobs that a cap leaves are told in one row", async () => {
    const shop = await openShop({ files: Object.fromEntries([..."abcdefgh"].map((area) => [`${area}/x.js`, "x;\n"])) });
    const { code, stdout } = await shop.cli(["--no-refute", "--max-jobs", "1"]);
    expect(stdout).toMatch(/Open questions\n- (\w, ){4}\w and 2 more: the run reached --max-jobs 1.*\n\n/);
    expect(code).toBe(3);
  });

  test("--fail-on never turns 2 into 0", async () => {
    const shop = await openShop();
    const { code, stdout } = await shop.cli(["--no-refute", "--fail-on", "never", "--format", "markdown"]);
    expect(stdout).toContain("## Would open");
    expect(code).toBe(0);
  });

  test("an interrupted scan says how far it came, and resumes", async () => {
    const shop = await openShop();
    shop.script.refuter = () => {
      running.child.kill("SIGINT");
      return hang();
    };
    const running = shop.cli(["--json"]);
    const stopped = await running;
    const { would_open, review_only, not_checked } = stopped.json().result_so_far;
    expect([would_open, pick(review_only, "reason")]).toEqual([[], [["unverified"]]]);
    expect(not_checked[0].what).toBe("the scan, from its dedupe phase");

    shop.script.refuter = proves;
    const resumed = await signalbox(shop.repo.root, ["resume", stopped.json().run_id]);
    expect(resumed.json().would_open).toHaveLength(1);
    expect(shop.agent.asked("scanner")).toHaveLength(2);
  });
});

describe("what is filed", () => {
  test("only high confidence, or medium in security, and never a nit", async () => {
    const shop = await openShop({
      findings: [
        { ...SKIPS_FIRST, confidence: "medium" },
        { ...SKIPS_FIRST, type: "performance", confidence: "low" },
        { ...SKIPS_FIRST, type: "concurrency", severity: "low-confidence" },
        { ...DROPS_CENTS, severity: "nit" },
        { ...NO_USER, type: "security", confidence: "medium" },
      ],
    });
    const result = await shop.dry();
    expect(pick(result.would_open, "type", "severity")).toEqual([["security", "major"]]);
    expect(result.review_only.map(({ reason }) => reason)).toEqual(["confidence", "confidence", "confidence"]);
    expect(pick(result.dropped, "line", "reason")).toEqual([[6, "nit"]]);
    expect(result.funnel).toMatchObject({ raw_findings: 5, after_confidence_filter: 1 });
  });

  test("an invented quote is dropped, a wrong line is corrected, and a repeat counts once", async () => {
    const shop = await openShop({
      findings: [
        { ...SKIPS_FIRST, line: "40-41" },
        { ...SKIPS_FIRST, description: "The loop starts at 1.", severity: "minor" },
        { ...NO_USER, quote: "return cart.owner.id;" },
      ],
    });
    const result = await shop.dry();
    expect(pick(result.would_open, "line", "severity")).toEqual([[3, "major"]]);
    expect(result.dropped.map(({ reason }) => reason)).toEqual(["citation", "repeat"]);
  });

  test("a debunked finding is dropped, and an unverified one is review-only", async () => {
    const verdicts = { 3: "confirmed", 6: "debunked", 10: "unverified" };
    const refuter = ({ input }) => ({ verdict: verdicts[input.claim.line], reason: "So it is.", probe: null });
    const shop = await openShop({ findings: [SKIPS_FIRST, DROPS_CENTS, NO_USER], script: { refuter } });
    const result = await shop.live({ refute: true });
    expect(pick(result.opened, "line", "proof")).toEqual([[3, "read"]]);
    expect(pick(result.dropped, "line", "reason")).toEqual([[6, "debunked"]]);
    expect(pick(result.review_only, "line", "reason")).toEqual([[10, "unverified"]]);
    expect(await shop.issues()).toHaveLength(1);
  });

  test("a file that its scanner did not read leaves the scan incomplete", async () => {
    const shop = await openShop({ script: { scanner: () => ({ files_reviewed: ["package.json"], findings: [] }) } });
    const result = await shop.dry();
    expect([result.complete, pick(result.not_checked, "what")]).toEqual([false, [["src/cart.js"]]]);
  });

  test("a defect that two areas report from its two ends is filed once", async () => {
    const shop = await openShop({
      files: { ...FILES, "web/page.js": "export const label = (cart) => total(cart.items);\n" },
      findings: [
        { ...SKIPS_FIRST, paths: ["src/cart.js;web/page.js"] },
        { ...SKIPS_FIRST, paths: ["web/page.js", "src/cart.js"], line: 1, quote: "total(cart.items)" },
      ],
      script: { matcher: ({ input }) => ({ same_as: input.candidates[0].id }) },
    });
    const result = await shop.dry();
    expect(pick(result.would_open, "paths")).toEqual([[["src/cart.js", "web/page.js"]]]);
    expect(pick(result.dropped, "file", "reason")).toEqual([["web/page.js", "repeat"]]);
  });
});

describe("reuse", () => {
  test("asks again only where the files, the model or the user say so", async () => {
    const shop = await openShop();
    const areasAsked = async (options = {}) => {
      shop.agent.jobs.length = 0;
      expect((await shop.dry({ fresh: false, refute: true, ...options })).would_open).toHaveLength(1);
      return shop.agent.jobs.map(({ role, input }) => input.area ?? role).sort();
    };
    expect(await areasAsked()).toEqual(["refuter", "root", "src"]);
    expect(await areasAsked()).toEqual([]);
    shop.repo.commit("Name it", { "package.json": '{"name":"shop","type":"module"}\n' });
    expect(await areasAsked()).toEqual(["refuter", "root"]);
    expect(await areasAsked({ model: { scanner: "another" } })).toEqual(["root", "src"]);
    expect(await areasAsked({ fresh: true })).toEqual(["refuter", "root", "src"]);
  });
});
