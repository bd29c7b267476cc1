import { expect, test } from "vitest";
import { fixScanFindings, rejectScanFinding } from "../../src/index.ts";
import { signalbox } from "../support/cli.ts";
import { TestRepo } from "../support/repo.ts";
import { CART, DROPS_CENTS, NO_USER, openShop, PROBE, pick, SKIPS_FIRST } from "./support.ts";

const refuter = ({ input }) => ({ verdict: "confirmed", reason: "Yes.", probe: input.claim.line === 3 ? PROBE : null });

test("one finding is rejected for every later scan, and the other is fixed with a test", async () => {
  const tester = ({ cwd }) => {
    new TestRepo(cwd).write({ "cart.test.js": PROBE.files[0].content });
    return { written: true, summary: "Counts the first item" };
  };
  const shop = await openShop({ findings: [SKIPS_FIRST, DROPS_CENTS], script: { refuter, tester } });
  const [real, harmless] = (await shop.dry({ refute: true })).would_open.map(({ finding_id }) => finding_id);
  const run = (...args) => signalbox(shop.repo.root, ["scan", ...args]);

  const rejected = await run("reject", harmless.slice(0, 6), "--reason", "Prices are whole.");
  expect([rejected.code, rejected.stdout]).toEqual([0, expect.stringContaining("plans/scan/reviews/rejected.json")]);
  const suite = "test ! -f cart.test.js || node cart.test.js";
  const fixed = await run("fix", "--keep-test", "--test-command", suite, "--json", ...shop.agent.flags);
  expect([fixed.code, fixed.json().fixes]).toMatchObject([
    0,
    [{ finding_id: real, status: "applied", made_by: "probe", test: { files: ["cart.test.js"] } }],
  ]);
  expect(shop.repo.read("src/cart.js")).toBe(CART.replace("i = 1", "i = 0"));
  expect(pick((await shop.dry()).duplicates, "finding_id", "reason")).toEqual([[harmless, "rejected"]]);
  expect(shop.writes()).toEqual([]);
});

test("a saved scan serves too, what nobody confirmed is left, and mistakes are named", async () => {
  const shop = await openShop({ findings: [NO_USER] });
  const options = { cwd: shop.repo.root, ...shop.agent.options };
  await expect(fixScanFindings(options)).rejects.toThrow("no finished scan");
  const scan = await shop.dry();
  shop.repo.write({
    "scan.json": `\ufeff${JSON.stringify(scan, null, 2).replaceAll("\n", "\r\n")}`,
    "other.json": "{}",
  });
  const { result } = await fixScanFindings({ ...options, from: "scan.json" });
  expect(pick(result.fixes, "status", "reason")).toEqual([["left", "no refuter has confirmed it"]]);
  await expect(fixScanFindings({ ...options, from: "other.json" })).rejects.toThrow(/other\.json:1: .* is missing/);
  await expect(fixScanFindings({ ...options, from: "gone" })).rejects.toThrow("neither a file nor a finished scan");
  await expect(rejectScanFinding({ cwd: shop.repo.root, id: "zz", reason: "No." })).rejects.toThrow(
    `no finding zz. It has ${scan.would_open[0].finding_id}.`,
  );
});
