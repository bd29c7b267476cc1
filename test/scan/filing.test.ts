import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hang } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { rateLimited } from "../support/github.ts";
import { tempFolder } from "../support/repo.ts";
import { CONSENT, DROPS_CENTS, FILES, NO_USER, openShop, PROBE, pick, SKIPS_FIRST } from "./support.ts";

const LIVE = [...CONSENT, "--no-refute", "--json"];
const isCreate = ({ method, path }) => method === "POST" && path.endsWith("/issues");
const isList = ({ method, path }) => method === "GET" && path.includes("/issues?");
const pageOf = ({ path }) => Number(/[?&]page=(\d+)/.exec(path)?.[1] ?? 1);

/** Resolves for each caller once `count` have called. */
function meeting(count) {
  const waiting = [];
  return () =>
    new Promise((resolve) => {
      if (waiting.push(resolve) >= count) for (const release of waiting) release();
    });
}

test("among 1,000 issues, a rate limit on page 2 files nothing, and resuming finds the match on the last page", async () => {
  const shop = await openShop({ findings: [NO_USER] });
  const wish = (index) => shop.github.api("POST", "issues", { title: `Wish ${index}`, body: "About cart.js." });
  for (let done = 0; done < 999; done += 37) await Promise.all(Array.from({ length: 37 }, (_, i) => wish(done + i)));
  expect(pick((await shop.live()).opened, "issue_number")).toEqual([[1000]]);
  expect(shop.agent.asked("matcher").map(({ input }) => input.candidates.length)).toEqual([8]);

  shop.findings = [NO_USER, SKIPS_FIRST];
  shop.github.requests.length = 0;
  let isLimited = true;
  shop.github.intercept((request) =>
    isLimited && isList(request) && pageOf(request) === 2 ? rateLimited(3600) : null,
  );
  const limited = await shop.cli([...LIVE, "--fresh"]);
  expect([limited.code, limited.json().duplicates_checked, shop.writes()]).toEqual([3, false, []]);
  expect(limited.json().not_checked).toEqual([{ what: "duplicates", why: expect.stringContaining("rate limit") }]);

  isLimited = false;
  const resumed = await signalbox(shop.repo.root, ["resume", limited.json().run_id]);
  expect(pick(resumed.json().duplicates, "issue_number")).toEqual([[1000]]);
  expect([resumed.code, pick(resumed.json().opened, "issue_number")]).toEqual([2, [[1001]]]);
  expect(shop.github.requests.filter(({ path }) => path.includes("search"))).toEqual([]);
}, 180_000);

describe("never two open issues", () => {
  test("from two scans on one machine", async () => {
    const shop = await openShop({ findings: [NO_USER, SKIPS_FIRST] });
    const bothHaveListed = meeting(2);
    shop.github.intercept(async (request, forward) => {
      if (!isList(request)) return null;
      const answer = await forward();
      await bothHaveListed();
      return answer;
    });
    const results = (await Promise.all([shop.cli(LIVE), shop.cli(LIVE)])).sort((a, b) => a.code - b.code);
    expect(results.map(({ code, json }) => [code, json().opened.length, json().duplicates.length])).toEqual([
      [0, 0, 2],
      [2, 2, 0],
    ]);
    expect(shop.github.requests.filter(isCreate)).toHaveLength(2);
  });

  test.each([
    ["the same lines", SKIPS_FIRST],
    ["other lines", { ...SKIPS_FIRST, line: 4, quote: "sum += items[i].price;" }],
  ])("from two machines that quote %s", async (_name, theirs) => {
    const shop = await openShop({ script: { matcher: ({ input }) => ({ same_as: input.candidates[0].id }) } });
    const reports = [SKIPS_FIRST, theirs];
    shop.script.scanner = ({ input }) => ({ files_reviewed: input.files, findings: [reports.pop()] });
    const bothCreate = meeting(2);
    shop.github.intercept((request) => (isCreate(request) ? bothCreate() : null));
    // As GitHub does.
    shop.github.intercept(({ path }) => (path.includes("since=1970") ? { body: [] } : null));
    const onAMachine = () => shop.cli([...LIVE, "--area", "src"], { env: { SIGNALBOX_HOME: tempFolder() } });
    const [loser, winner] = (await Promise.all([onAMachine(), onAMachine()])).sort((a, b) => a.code - b.code);

    expect(pick(await shop.issues("all"), "number", "state", "state_reason")).toEqual([
      [1, "open", null],
      [2, "closed", "not_planned"],
    ]);
    expect(pick(winner.json().handoffs, "issue_number")).toEqual([[1]]);
    expect(pick(loser.json().duplicates, "issue_number", "reason")).toEqual([[1, "twin"]]);
    expect([loser.code, loser.json().handoffs]).toEqual([0, []]);
  });

  test("after a scan died and left its twin, and the closed twin does not hide a regression", async () => {
    const shop = await openShop();
    const [{ title, body }] = (await shop.live()).opened;
    await shop.github.api("POST", "issues", { title, body });
    // A server that does not know the newer reason.
    shop.github.intercept(({ body }) => (body?.state_reason === "duplicate" ? { status: 422 } : null));
    expect((await shop.live()).warnings).toEqual(["Closed #2, a twin of #1 that another scan left open."]);
    await shop.close(1, "completed");
    expect(pick((await shop.live()).opened, "regression_of")).toEqual([[1]]);
  });

  test.each(["resume", "scan"])("after a kill between two creates, and a %s", async (way) => {
    const shop = await openShop({ findings: [NO_USER, SKIPS_FIRST, DROPS_CENTS] });
    let creates = 0;
    shop.github.intercept(async (request, forward) => {
      if (!isCreate(request) || ++creates !== 2) return null;
      await forward();
      killed.child.kill("SIGKILL");
      return hang();
    });
    const killed = shop.cli(LIVE);
    const [, run] = /run (\S+) started/.exec((await killed).stderr);

    // With the same flags, a scan would take up the killed run.
    const goOn = way === "resume" ? signalbox(shop.repo.root, ["resume", run]) : shop.cli([...LIVE, "--fresh"]);
    const { code, json } = await goOn;
    expect([code, pick(json().opened, "issue_number").flat()]).toEqual([2, way === "resume" ? [1, 2, 3] : [3]]);
    expect([creates, (await shop.issues("all")).length]).toEqual([3, 3]);
  });

  test("when the reply to a create is lost", async () => {
    const shop = await openShop({ findings: [NO_USER, SKIPS_FIRST] });
    shop.github.intercept((request, forward) => (isCreate(request) ? forward().then(() => "drop") : null));
    const result = await shop.live();
    expect([result.complete, pick(result.opened, "issue_number")]).toEqual([true, [[1], [2]]]);
    expect(await shop.issues("all")).toHaveLength(2);
  });

  test("when a create fails: the report is partial, no write follows, and resuming files the rest", async () => {
    const shop = await openShop({ findings: [NO_USER, SKIPS_FIRST, DROPS_CENTS] });
    let creates = 0;
    shop.github.intercept((request) => (isCreate(request) && ++creates === 2 ? { status: 502 } : null));
    const { code, json } = await shop.cli(LIVE);
    expect([code, json().opened.length, json().would_open.length, creates]).toEqual([3, 1, 2, 2]);
    const resumed = await signalbox(shop.repo.root, ["resume", json().run_id]);
    expect([resumed.code, resumed.json().opened.length, (await shop.issues("all")).length]).toEqual([2, 3, 3]);
  });
});

describe("what is held back", () => {
  test("--max-issues takes the most severe, and the next scan takes the next", async () => {
    const shop = await openShop({ findings: [DROPS_CENTS, SKIPS_FIRST, NO_USER] });
    const first = await shop.live({ maxIssues: 2 });
    expect(pick(first.opened, "severity")).toEqual([["blocker"], ["major"]]);
    expect(pick(first.review_only, "severity", "reason")).toEqual([["minor", "max_issues"]]);
    expect(pick((await shop.live({ maxIssues: 2 })).opened, "severity")).toEqual([["minor"]]);
  });

  test("a security finding in a public repository, until --publish-security", async () => {
    const shop = await openShop({ findings: [{ ...NO_USER, type: "security" }], isPrivate: false });
    const held = await shop.cli(LIVE);
    expect([held.code, pick(held.json().review_only, "reason"), shop.writes()]).toEqual([2, [["security_held"]], []]);
    expect((await shop.live({ publishSecurity: true })).opened).toHaveLength(1);
  });

  test("a secret, whoever repeats it", async () => {
    const [token, password, unnamed] = [`ghp_${"a1".repeat(18)}`, "correct-horse", "tr0ub4dor"];
    const lines = [`const github = "${token}";`, `const dbPassword = "${password}";`, `connect("root", "${unnamed}");`];
    const finding = (line, type, description) => ({
      ...SKIPS_FIRST,
      paths: ["src/db.js"],
      line,
      quote: lines[line - 1],
      type,
      description,
      suggested_fix: `Replace ${lines[line - 1]}`,
    });
    const probe = { ...PROBE, files: [{ ...PROBE.files[0], content: `// ${lines}\n${PROBE.files[0].content}` }] };
    const shop = await openShop({
      files: { ...FILES, "src/db.js": `${lines.join("\n")}\n` },
      findings: [
        finding(1, "security", `The token ${token} is committed.`),
        finding(2, "misconfiguration", `Staging does not use ${password}.`),
        finding(3, "security", `The password ${unnamed} is hard-coded.`),
        finding(3, "concurrency", "The connection is never closed."),
      ],
      script: {
        refuter: ({ input }) => ({
          verdict: "confirmed",
          reason: `${lines}`,
          probe: input.claim.line === 2 ? probe : null,
        }),
      },
    });
    const { stdout, stderr, json } = await shop.cli([...CONSENT, "--json"]);
    expect(pick(json().opened, "proof").flat().sort()).toEqual(["executed", "read", "read", "read"]);
    const shown = stdout + stderr + JSON.stringify(shop.writes());
    for (const secret of [token, password, unnamed]) expect(shown).not.toContain(secret);
    expect((await shop.issues()).map(({ body }) => body).join()).toContain('const dbPassword = "[redacted]";');
  });
});

test("labels are created once, and one that exists keeps its look", async () => {
  const config = "scan: {labels: [from-scan], tier3_globs: [src/**]}\n";
  const shop = await openShop({ files: { ...FILES, "signalbox.yaml": config } });
  await shop.github.api("POST", "labels", { name: "regression", color: "000000" });
  await shop.live();
  shop.findings = [{ ...DROPS_CENTS, severity: "major" }];
  await shop.live();
  const created = shop.writes().flatMap(({ path, body }) => (path.includes("/labels") ? body.name : []));
  expect(created).toEqual(["severity:major", "type:logic", "tier-3", "from-scan"]);
  expect((await shop.issues()).map(({ labels }) => labels.length)).toEqual([5, 5]);
});

describe("the delegate", () => {
  test("runs once for each opened issue, with its number, the scopes and the probe", async () => {
    const refuter = ({ input }) => ({
      verdict: "confirmed",
      reason: "So.",
      probe: input.claim.line === 3 ? PROBE : null,
    });
    const shop = await openShop({ findings: [NO_USER, SKIPS_FIRST], script: { refuter } });
    const folder = tempFolder();
    const keep = `cat >> ${folder}/$0.json; test "$0 $SIGNALBOX_APPROVED_SCOPES" = "2 filesystem,git,github"`;
    const result = await shop.live({
      refute: true,
      approveScope: ["filesystem,git,github,release"],
      delegate: ["sh", "-c", keep],
    });
    expect(pick(result.handoffs, "issue_number", "status")).toEqual([
      [1, "failed"],
      [2, "done"],
    ]);
    expect(pick(result.not_checked, "what")).toEqual([["the hand-off of #1"]]);
    await signalbox(shop.repo.root, ["resume", result.run_id]);
    const given = (number) => JSON.parse(readFileSync(join(folder, `${number}.json`), "utf8"));
    expect(given(1)).toMatchObject({ issue_number: 1, probe: null });
    expect(given(2)).toMatchObject({ probe: PROBE, approved_mutation_scopes: ["filesystem", "git", "github"] });
  });

  test("is not run by a dry run, which takes no lock either", async () => {
    const shop = await openShop();
    const trace = join(tempFolder(), "ran");
    expect((await shop.dry({ delegate: ["touch", trace] })).handoffs).toEqual([]);
    expect([trace, join(process.env.SIGNALBOX_HOME, "locks")].filter(existsSync)).toEqual([]);
  });
});
