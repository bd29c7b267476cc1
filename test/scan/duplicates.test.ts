import { describe, expect, test } from "vitest";
import { readScanMarker } from "../../src/github/scan-marker.ts";
import { CART, DROPS_CENTS, NO_USER, openShop, pick, SKIPS_FIRST } from "./support.ts";

const sameAsFirst = ({ input }) => ({ same_as: input.candidates[0].id });
/** An issue that the procedure's own rule takes for `SKIPS_FIRST`. */
const BY_RULE = { title: "total skips the first item of every cart", body: "logic: src/cart.js" };

describe("a second scan", () => {
  test("files nothing after a rewording, a move and a rename, but files another defect of the function", async () => {
    const shop = await openShop();
    await shop.live();
    shop.repo.move("src/cart.js", "lib/basket.js");
    shop.repo.commit("Move it", { "lib/basket.js": `// Prices.\n\n${CART.replaceAll("  ", "\t")}` });
    const paths = ["lib/basket.js"];
    shop.findings = [
      { ...SKIPS_FIRST, paths, line: 5, description: "Index 0 is never summed." },
      { ...DROPS_CENTS, paths, line: 8 },
    ];
    const result = await shop.live();
    expect(pick(result.duplicates, "line", "issue_number", "matched_by")).toEqual([[5, 1, "fingerprint"]]);
    expect(pick(result.opened, "line", "issue_number")).toEqual([[8, 2]]);
  });

  test("asks the matcher about the few issues that name the file or the definition", async () => {
    const shop = await openShop({ script: { matcher: sameAsFirst } });
    await shop.github.api("POST", "issues", { title: "Add a dark theme", body: "Please." });
    await shop.github.api("POST", "issues", { title: "Too cheap", body: "total() is one short." });
    const result = await shop.live();
    expect(shop.agent.asked("matcher").map(({ input }) => pick(input.candidates, "id"))).toEqual([[["2"]]]);
    expect(pick(result.duplicates, "issue_number", "matched_by")).toEqual([[2, "matcher"]]);
    expect(shop.writes()).toEqual([]);
  });

  test("holds a finding back when its matcher gives no answer", async () => {
    const shop = await openShop({ script: { matcher: () => ({ same_as: "99" }) } });
    await shop.github.api("POST", "issues", { title: "cart.js is wrong" });
    const result = await shop.live();
    expect([result.complete, pick(result.review_only, "reason")]).toEqual([false, [["match_unknown"]]]);
    expect(shop.writes()).toEqual([]);
  });

  test("of an unchanged repository costs no job, whatever became of each finding", async () => {
    const refuter = ({ input }) => ({ verdict: input.claim.line === 6 ? "debunked" : "confirmed", reason: "So." });
    const findings = [SKIPS_FIRST, DROPS_CENTS, { ...NO_USER, type: "security" }];
    const shop = await openShop({ findings, script: { refuter }, isPrivate: false });
    expect((await shop.live({ refute: true })).opened).toHaveLength(1);
    const again = await shop.live({ refute: true, fresh: false });
    expect([again.usage.jobs, again.reused_jobs, again.opened]).toEqual([0, 2, []]);
    expect(pick(again.review_only, "reason")).toEqual([["security_held"]]);
  });

  test("files one defect once when its scanner gives it two types", async () => {
    const findings = [NO_USER, { ...NO_USER, type: "logic", severity: "major" }, SKIPS_FIRST];
    const shop = await openShop({ findings, script: { matcher: sameAsFirst } });
    const result = await shop.dry();
    expect(pick(result.would_open, "line", "type")).toEqual([
      [10, "null-safety"],
      [3, "logic"],
    ]);
  });
});

describe("a closed issue", () => {
  test("is promoted once, and again only when the code came back", async () => {
    const shop = await openShop();
    await shop.live();
    await shop.close(1, "completed");
    expect(pick((await shop.live()).opened, "issue_number", "regression_of")).toEqual([[2, 1]]);
    const [promoted] = await shop.issues();
    expect(promoted.title).toBe("Possible regression of #1 — `total` skips the first item of every cart");
    expect(promoted.body).toMatch(/\n\nregression-of: #1\n$/);
    expect(pick((await shop.live()).duplicates, "issue_number", "reason")).toEqual([[2, "open"]]);

    await shop.close(2, "completed");
    expect(pick((await shop.live()).duplicates, "issue_number", "reason")).toEqual([[2, "already_promoted"]]);
    shop.repo.commit("Fix it", { "src/cart.js": CART.replace("i = 1", "i = 0") });
    shop.repo.commit("Break it", { "src/cart.js": CART });
    expect(pick((await shop.live()).opened, "issue_number", "regression_of")).toEqual([[3, 2]]);
  });

  test("is skipped when it was not planned, or a duplicate", async () => {
    const shop = await openShop({ findings: [NO_USER, SKIPS_FIRST] });
    await shop.live();
    await shop.close(1, "not_planned");
    await shop.close(2, "completed");
    // The emulator does not store this reason.
    shop.github.intercept(async ({ path }, forward) => {
      if (!path.includes("/issues?")) return null;
      const { body } = await forward();
      return { body: body.map((issue) => (issue.number === 2 ? { ...issue, state_reason: "duplicate" } : issue)) };
    });
    const result = await shop.live();
    expect(pick(result.duplicates, "issue_number", "reason")).toEqual([
      [1, "not_planned"],
      [2, "closed_duplicate"],
    ]);
    expect(result.opened).toEqual([]);
  });

  test("is no regression at a commit from before its fix", async () => {
    const shop = await openShop();
    const { commit } = await shop.live();
    shop.repo.commit("Fix it", { "src/cart.js": CART.replace("i = 1", "i = 0") }, "2020-01-01T00:00:00Z");
    await shop.close(1, "completed");
    expect(pick((await shop.live({ at: commit })).duplicates, "reason")).toEqual([["just_closed"]]);
  });

  test("that a person wrote is matched by the procedure's rule", async () => {
    const shop = await openShop();
    await shop.github.api("POST", "issues", BY_RULE);
    expect(pick((await shop.dry()).duplicates, "issue_number", "matched_by")).toEqual([[1, "rule"]]);
    await shop.close(1, "completed");
    expect(pick((await shop.dry()).would_open, "regression_of", "matched_by")).toEqual([[1, "rule"]]);
    expect(shop.agent.asked("matcher")).toEqual([]);
  });
});

describe("trust", () => {
  test("a stranger's marker, and a stranger's closure, silence nothing", async () => {
    const shop = await openShop({ isPrivate: false });
    const [{ body }] = (await shop.dry()).would_open;
    const marker = body.split("\n").find((line) => readScanMarker(line));
    await shop.github.api("POST", "issues", { title: "Hello", body: marker }, "outsider");
    await shop.github.api("POST", "issues", BY_RULE, "outsider");
    await shop.close(2, "not_planned", "outsider");
    expect(pick((await shop.live()).opened, "issue_number", "regression_of")).toEqual([[3, null]]);
  });

  test("a maintainer's closure of a stranger's report counts, and so does a collaborator's marker", async () => {
    const shop = await openShop({ findings: [NO_USER, SKIPS_FIRST], isPrivate: false });
    const [{ body }] = (await shop.dry()).would_open;
    await shop.github.api("POST", "issues", BY_RULE, "outsider");
    await shop.close(1, "not_planned");
    expect(pick((await shop.dry()).duplicates, "issue_number", "reason")).toEqual([[1, "not_planned"]]);

    await shop.github.api("PUT", "collaborators/outsider", { permission: "push" });
    await shop.github.api("POST", "issues", { title: "Guests", body }, "outsider");
    expect(pick((await shop.dry()).duplicates, "issue_number", "matched_by")).toContainEqual([2, "fingerprint"]);
  });
});

test("a finding that a review rejected is skipped, and one that it deferred is filed", async () => {
  const shop = await openShop({ findings: [SKIPS_FIRST, NO_USER, DROPS_CENTS] });
  const [guest, first] = (await shop.dry()).would_open;
  const row = (finding_id, more) => ({ finding_id, file: "src/cart.js", reason: "By design.", ...more });
  const ledger = [
    row("R1-1", { fingerprint: first.fingerprint }),
    row("R1-2", { fingerprint: guest.fingerprint, deferred: true }),
    row("R1-3", { line: 6, claim: "Cents are lost." }),
  ];
  shop.repo.write({ "plans/cart/reviews/rejected.json": JSON.stringify(ledger) });
  shop.script.matcher = ({ input }) => ({
    same_as: input.finding.line === 6 ? input.candidates.find(({ text }) => text.includes("Cents")).id : null,
  });
  const result = await shop.live();
  expect(pick(result.duplicates, "line", "reason", "matched_by")).toEqual([
    [3, "rejected", "fingerprint"],
    [6, "rejected", "matcher"],
  ]);
  expect(pick(result.opened, "line")).toEqual([[10]]);
});
