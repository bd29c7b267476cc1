import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { commandOfWorkflow } from "../../src/commands/table.ts";
import * as library from "../../src/index.ts";
import { check, recheck, recover, resume, review, SignalboxError, scan } from "../../src/index.ts";
import { createProject, REPORTS } from "../recover/project.ts";
import { AGREEABLE, regression } from "../review/round/support.ts";
import { openShop } from "../scan/support.ts";
import { scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { TestRepo, tempFolder } from "../support/repo.ts";
import { ISSUE, renamedRepo } from "./support.ts";

const BUILT = fileURLToPath(new URL("../../dist/index.js", import.meta.url));

/** For each job, options with which it finds something. */
const JOBS = {
  check: async () => ({ cwd: renamedRepo().root }),
  recheck: async () => ({ cwd: renamedRepo().root, from: { name: "issue.json", content: JSON.stringify(ISSUE) } }),
  recover: async () => ({ cwd: createProject().root, task: "1", reportText: REPORTS.context }),
  review: async () => ({
    cwd: regression().root,
    directions: ["critical"],
    lanes: 1,
    ...(await scriptedAgent(AGREEABLE)).options,
  }),
  async scan() {
    const shop = await openShop();
    return { cwd: shop.repo.root, refute: false, ...shop.agent.options };
  },
};

describe.each(Object.entries({ check, recheck, recover, review, scan }))("%s", (job, run) => {
  test("tells its progress, and neither prints nor sets the exit code", async () => {
    const { root } = new TestRepo().write({
      "caller.mjs": `import { ${job} } from ${JSON.stringify(BUILT)};
        const events = [];
        const end = await ${job}({ ...${JSON.stringify(await JOBS[job]())}, onProgress: (event) => events.push(event) });
        console.log(JSON.stringify({ events, complete: (end.result ?? end).complete }));`,
    });
    const ended = await signalbox(root, [], { program: "caller.mjs" });
    expect([ended.code, ended.stderr, ended.json().complete]).toEqual([0, "", true]);
    expect(ended.json().events.length).toBeGreaterThan(0);
    for (const event of ended.json().events)
      expect(event).toMatchObject({ type: expect.any(String), message: expect.any(String) });
  });

  test("stops when its signal is aborted midway", async () => {
    const controller = new AbortController();
    const reason = new Error("enough");
    const controls = { signal: controller.signal, onProgress: () => controller.abort(reason) };
    const end = await run({ ...(await JOBS[job]()), ...controls }).catch((error) => error);
    if (!["scan", "review"].includes(job)) return expect(end).toBe(reason);
    expect(end.status).toBe("interrupted");
    expect(await resume(end.run_id)).toMatchObject({ status: "finished", result: { complete: true } });
  });

  test("rejects with a SignalboxError when it cannot run", async () => {
    await expect(run({ ...(await JOBS[job]()), cwd: tempFolder() })).rejects.toBeInstanceOf(SignalboxError);
  });
});

test("a detached run goes on in the command line's program, and waitForRun gives its end", async () => {
  const { root } = new TestRepo().write({
    "caller.mjs": `import { review, waitForRun } from ${JSON.stringify(BUILT)};
      const { status, run_id } = await review({ ...${JSON.stringify(await JOBS.review())}, detach: true });
      console.log(JSON.stringify([status, (await waitForRun(run_id)).status]));`,
  });
  expect((await signalbox(root, [], { program: "caller.mjs" })).json()).toEqual(["running", "finished"]);
});

const WORKFLOWS = "check-judge specs-build specs-update review review-fix review-loop review-probe scan recover";

test.each(WORKFLOWS.split(" "))("the table has the command that resumes a run of %s", async (name) => {
  expect((await commandOfWorkflow(name)).workflow.name).toBe(name);
});

test.each([
  ["doctor", [{ live: "yes" }], '--live "yes" is not understood. Give true or false.'],
  ["cleanRuns", [{ olderThanDays: "7" }], '--older-than "7" is not understood. Give a number, 0 or more.'],
  ["validateScanConfig", [{ files: 3 }], "files 3 is not understood. Give a list."],
  ["rejectFinding", ["critical-MAJ-1"], "--reason is missing. Give text."],
  ["routeFinding", ["critical-MAJ-1", "bot"], 'route "bot" is not understood. Give human, auto-fix or runner-fix.'],
  ["probeFinding", ["critical-MAJ-1", { round: 0 }], "--round 0 is not understood. Give a whole number, 1 or more."],
  ["postReview", [], "file is missing. Give text."],
  ["runPreflight", [{}], "--spec is missing. Give text."],
  ["listBlockers", [{ days: -1 }], "--days -1 is not understood. Give a number, 0 or more."],
  ["listTranscripts", [{ days: "7" }], '--days "7" is not understood. Give a number, 0 or more.'],
  ["setRecoveryOutcome", ["a", "done"], 'outcome "done" is not understood. Give resolved, escalated or deferred.'],
])("%s checks its options as its command does", async (name, args, message) => {
  const functions: object = library;
  await expect(functions[name](...args)).rejects.toEqual(new SignalboxError(message));
});
