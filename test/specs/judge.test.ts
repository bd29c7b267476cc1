import { expect, test } from "vitest";
import { checkAndJudge } from "../../src/index.ts";
import { playHost, scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { CENTS, centsSpec, spec, specRepo } from "./support.ts";

const answer = (verdict, quote, file = "src/money.ts") => ({ verdict, reason: `It is ${verdict}.`, file, quote });

test("specs that hold leave the list and are counted, and the others stay with the reason", async () => {
  const others = [spec("b/intent/broken", "src/money.ts"), spec("b/intent/unclear", "src/money.ts")];
  const repo = specRepo([centsSpec(), ...others, spec("b/intent/gone", "src/tax.ts")]);
  repo.edit("src/money.ts", "round", "floor").write({ "src/tax.ts": null });
  const status = repo.git("status", "--porcelain");
  const agent = await scriptedAgent(({ input, prompt }) => {
    expect(prompt).toContain("+  return Math.floor(amount * SCALE);");
    if (input.spec.spec_id === CENTS) return answer("holds", "Math.floor(amount * SCALE)");
    return input.spec.spec_id.endsWith("broken")
      ? answer("broken", "Math.round(amount")
      : answer("unclear", null, null);
  });
  const { code, stdout } = await signalbox(repo.root, ["check", "--judge", ...agent.flags]);
  expect([code, agent.jobs.length]).toEqual([2, 3]);
  expect(stdout).toContain("Specs affected: 3 (0 high, 3 medium, 0 low)");
  expect(stdout).toContain("broken: It is broken. (removed from src/money.ts: Math.round(amount)");
  expect(stdout).toContain("unclear: It is unclear.");
  expect(stdout).toContain("Judged to hold: 1 spec");
  expect(stdout).toContain("signalbox specs update");
  expect(repo.git("status", "--porcelain")).toBe(status);
});

test.each([
  ["invented", answer("holds", "Math.ceil(amount * SCALE)")],
  ["of removed code", answer("holds", "Math.round(amount * SCALE)")],
  ["too short", answer("holds", "}")],
  ["of the spec itself", answer("holds", "The reason for", ".shadowrepo/specs.json")],
])("a quote that is %s clears nothing", async (_name, given) => {
  const agent = await scriptedAgent(() => given);
  const repo = specRepo().edit("src/money.ts", "round", "floor");
  const { result } = await checkAndJudge({ cwd: repo.root, ...agent.options });
  expect(agent.jobs).toHaveLength(2);
  expect(result).toMatchObject({ complete: false, specs: { held: [], drifts: [{ spec_id: CENTS, judgement: null }] } });
});

test("the host judges a commit, and all specs holding exits 0", async () => {
  const repo = specRepo();
  const at = repo.edit("src/money.ts", "round", "floor").commit("Round down");
  repo.edit("src/money.ts", "floor", "ceil");
  const end = await playHost(repo.root, ["check", "--judge", "--at", at], () => answer("holds", "Math.floor(amount"));
  expect(end.code).toBe(0);
  expect(end.json().specs.held).toMatchObject([{ judgement: { evidence: { file: "src/money.ts", line: 4 } } }]);
});
