import { readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { listRuns } from "../src/runs/inspect.ts";
import { REVIEWERS } from "./reports/fixtures.ts";
import { regression } from "./review/round/support.ts";
import { CONSENT, DROPS_CENTS, NO_USER, openShop, pick, SKIPS_FIRST } from "./scan/support.ts";
import { scriptedAgent } from "./support/agent.ts";
import { signalbox } from "./support/cli.ts";
import { createRepo, tempFolder } from "./support/repo.ts";

// Each seed kills one piece of work several times over. KILL_SEEDS=20 searches further.
const SEEDS = Array.from({ length: Number(process.env.KILL_SEEDS ?? 1) }, (_, index) => index + 1);
const KILLS = 4;

const fractions = (seed) => fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: KILLS }).map((one) => one / 1000);

async function killedAt(started, moment) {
  await Promise.race([started, moment]);
  started.child.kill("SIGKILL");
  await started;
}

/** Resolves a moment after the run's nth line of progress, so that a slow machine is killed at the same places. */
function afterLines({ child }, lines, fraction) {
  let seen = 0;
  return new Promise((resolve) =>
    child.stderr.on("data", (chunk) => {
      seen += chunk.split("\n").length - 1;
      if (seen > lines * fraction) resolve(sleep((fraction * 1000) % 60));
    }),
  );
}

/** `open` makes a new world, with `args` to run in its `repo` and `outcome` to tell what became of it. */
async function expectSameEnd(open, seed) {
  const calm = await open();
  const unbroken = await signalbox(calm.repo.root, calm.args);
  const expected = await calm.outcome(unbroken);

  vi.stubEnv("SIGNALBOX_HOME", tempFolder());
  const { repo, args, outcome } = await open();
  const goOn = async () => {
    const [run] = (await listRuns()).runs;
    return run ? ["resume", run.run_id] : args;
  };
  for (const fraction of fractions(seed).sort()) {
    const started = signalbox(repo.root, await goOn());
    // A resumed run says less, since it passes over what is done.
    await killedAt(started, afterLines(started, unbroken.stderr.split("\n").length * 0.7, fraction));
  }
  const end = await signalbox(repo.root, await goOn());
  expect(end.code, end.stderr).toBe(unbroken.code);
  expect(await outcome(end)).toEqual(expected);
  return expected;
}

const untracked = (repo) => repo.git("ls-files", "--others").split("\n");

describe.each(SEEDS)("killed at random moments (seed %i)", (seed) => {
  test("a review ends with the same round, stored once", async () => {
    const { findings } = await expectSameEnd(async () => {
      const [repo, agent] = [regression(), await scriptedAgent(REVIEWERS)];
      const outcome = ({ json }) => ({
        findings: pick(json().findings, "finding_id", "claim", "disposition", "proof"),
        facts: pick([json()], "round", "approved", "not_checked", "warnings"),
        files: untracked(repo),
      });
      return {
        repo,
        outcome,
        args: ["review", "--json", "--no-sandbox", "--directions", "critical", "--lanes", "1", ...agent.flags],
      };
    }, seed);
    expect(findings.flat()).toContain("executed");
  });

  test("a live scan files each issue once", async () => {
    const { issues } = await expectSameEnd(async () => {
      const shop = await openShop({ findings: [SKIPS_FIRST, DROPS_CENTS, NO_USER] });
      const outcome = async ({ json }) => ({
        issues: pick(await shop.issues("all"), "number", "title", "state"),
        opened: pick(json().opened, "issue_number", "title"),
        facts: pick([json()], "funnel", "not_checked", "warnings"),
      });
      return { repo: shop.repo, outcome, args: ["scan", "--json", "--no-sandbox", ...CONSENT, ...shop.agent.flags] };
    }, seed);
    expect(issues).toHaveLength(3);
  });

  test("check --fix leaves every page mended, and nothing else", async () => {
    const pages = Array.from({ length: 24 }, (_, index) => `docs/page-${index}.md`);
    const repo = createRepo({
      "src/config.ts": "export function parseConfig(text) {\n  return JSON.parse(text.trim());\n}\n",
      ...Object.fromEntries(pages.map((page) => [page, "Call `parseConfig()` first.\n"])),
    });
    repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Rename");
    for (const fraction of fractions(seed)) {
      // The writing is over in milliseconds, so the moments are counted in changes to the folder.
      let changes = fraction * 12;
      const watcher = watch(join(repo.root, "docs"));
      const moment = new Promise((resolve) => watcher.on("change", () => --changes < 0 && resolve()));
      await killedAt(signalbox(repo.root, ["check", "--fix"]), moment);
      watcher.close();
      for (const page of pages) expect(repo.read(page)).toMatch(/^Call `(parse|load)Config\(\)` first\.\n$/);
    }
    expect((await signalbox(repo.root, ["check", "--fix"])).code).toBe(0);
    expect(pages.map((page) => repo.read(page))).toEqual(pages.map(() => "Call `loadConfig()` first.\n"));
    expect(readdirSync(join(repo.root, "docs"))).toHaveLength(pages.length);
  });
});
