import { z } from "zod";
import { roleOf } from "../../project/file-roles.ts";
import { defineRole } from "../../runs/role.ts";
import type { Run } from "../../runs/run.ts";
import { blocks, codeBlock, jsonBlock } from "../../text/markdown.ts";
import { baseName, extensionOf } from "../../text/paths.ts";
import { fillTemplate } from "../../text/template.ts";
import { truncate } from "../../text/terminal.ts";
import { compareFailures, compilerErrorsIn } from "../failures.ts";
import { provingProbe } from "../finding.ts";
import { withDependencies } from "../prepare.ts";
import { excerpt } from "../run-probe.ts";
import type { Fix } from "./apply.ts";
import { type Attempt, briefOf, describeAttempt, type Fixable, withRestored, withReverted } from "./candidates.ts";
import { RUNNER_FILE, type Setting, withoutStrays } from "./fix-one.ts";
import testerPrompt from "./tester.md";
import { buildAndTest, type Checks, type Objection, objectionTo } from "./verify.ts";

export const keptTestSchema = z.object({
  status: z
    .enum(["kept", "none"])
    .describe("`kept` was seen to fail without the fix and to pass with it, under the project's test command."),
  files: z.array(z.string()),
  reason: z.string().nullable().describe("Why there is none."),
});
export type KeptTest = z.infer<typeof keptTestSchema>;

const tester = defineRole("tester", z.object({ written: z.boolean(), summary: z.string().trim().min(1) }));

const TESTER_TRIES = 2;
/** Adding a test may change these lines of an existing file, and no other. */
const IMPORT_LINE = /^\s*(?:(?:import|from|use|using)\b|(?:const|let|var) [^=]*= require\([^()]*\);?\s*$|$)/;

const isTest = (file: string) => roleOf(file) === "test";

/** The fix with a regression test, or as it was if no test stands the trial. */
export async function withTest(
  run: Run,
  finding: Fixable,
  setting: Setting,
  fix: Fix,
): Promise<{ fix: Fix; test: KeptTest }> {
  const kept = (whole: Fix, files: string[]) => ({
    fix: whole,
    test: { status: "kept" as const, files, reason: null },
  });
  const none = (reason: string) => ({ fix, test: { status: "none" as const, files: [], reason } });
  // The finding's own file is what was mended, even where that is a test.
  const fixersOwn = fix.files.filter((file) => isTest(file) && file !== finding.file);
  const mended = fix.files.filter((file) => !fixersOwn.includes(file));
  const trial = async (after: string, shared: string[]) => {
    const apart = mended.filter((file) => !shared.includes(file));
    const restored = await withRestored(run, fix.before, after, apart);
    const unfixed = await withReverted(
      run,
      { ...fix, files: mended.filter((file) => shared.includes(file)) },
      restored,
    );
    return unfixed ? whyNoProof(run, setting.checks, fix.before, unfixed) : { why: "it is entangled with the fix" };
  };
  if (fixersOwn.length > 0 && !(await trial(fix.after, []))) return kept(fix, fixersOwn);

  const earlier: Attempt[] = [];
  while (earlier.length < TESTER_TRIES && !earlier.at(-1)?.isUnknown) {
    const answer = await askTester(run, finding, setting.checks, fix, [...earlier]);
    if (answer.commit === null) return none(answer.why);
    // A test may well take the name of the probe's file.
    const test = await withoutStrays(run, { ...setting, current: fix.after }, answer.commit, []);
    const objection =
      (await whyNoTest(run, test)) ??
      (await objectionTo(run, { ...setting.checks, probes: [] }, fix.after, test.after)) ??
      (await trial(test.after, test.files));
    const files = [...new Set([...fix.files, ...test.files])];
    if (!objection) return kept({ before: fix.before, after: test.after, files }, test.files);
    earlier.push({ ...objection, diff: await run.git.run(["diff-tree", "-p", test.before, test.after]) });
  }
  return none(`every test was dropped, the last because ${earlier.at(-1)?.why}`);
}

async function askTester(run: Run, whole: Fixable, { commands }: Checks, fix: Fix, earlier: Attempt[]) {
  const [finding, probe] = [briefOf(whole), provingProbe(whole)];
  const diff = await run.git.run(["diff-tree", "-p", fix.before, fix.after]);
  const shown = probe && jsonBlock({ files: probe.files, command: probe.command });
  const result = await run.ask({
    id: `tester/${finding.finding_id}`,
    role: tester,
    access: "write",
    commit: fix.after,
    prompt: fillTemplate(testerPrompt, {
      finding: jsonBlock(finding),
      fix: codeBlock(truncate(diff, 8000), "diff"),
      probe: shown ? `## The probe that proved it\n\nIt has the input, but not the project's style.\n\n${shown}` : "",
      commands: commands.test.map(({ line }) => `\`${line}\``).join(" and "),
      earlier: blocks(...earlier.map(describeAttempt)),
    }),
    input: { finding, probe, diff, earlier },
    retries: 1,
    shell: true,
    prepare: withDependencies(run.workspace, commands),
  });
  if (result.status !== "done") return { commit: null, why: `no tester answered: ${result.why}` };
  if (!result.answer.written) return { commit: null, why: `the tester declined: ${result.answer.summary}` };
  return result.changes ? { commit: result.changes.commit } : { commit: null, why: "the tester changed no file" };
}

/** An edit that breaks an old test, or the runner, would also fail without the fix. */
async function whyNoTest(run: Run, { before, after, files }: Fix): Promise<Objection | null> {
  if (files.length === 0) return { why: "it changes none of the project's files" };
  for (const file of files) {
    // Rust keeps a module's tests in the module.
    if (RUNNER_FILE.test(baseName(file)) || !(isTest(file) || extensionOf(file) === "rs"))
      return { why: `it changes ${file}, which is no test` };
    const diff = await run.git.run([
      "diff-tree",
      "-p",
      "--unified=0",
      "--ignore-space-at-eol",
      before,
      after,
      "--",
      file,
    ]);
    const removed =
      diff
        .split(/^@@/m)
        .slice(1)
        .join("")
        .match(/(?<=^-).*/gm) ?? [];
    if (removed.some((line) => !IMPORT_LINE.test(line)))
      return { why: `it changes what ${file} had, and may only add` };
  }
  return null;
}

/** Null when the tests fail in a new way at `unfixed`, which is `before` with the test alone. */
async function whyNoProof(run: Run, checks: Checks, before: string, unfixed: string): Promise<Objection | null> {
  const [old, now] = [await buildAndTest(run, checks, before), await buildAndTest(run, checks, unfixed)];
  const verdicts = now.map((ending, index) => {
    const was = old[index] ?? ending;
    if (ending.status === "passed") return "same";
    if (was.status === "timeout") return "unknown";
    const isBuild = index < checks.commands.build.length;
    if (compilerErrorsIn(ending.output) > compilerErrorsIn(was.output)) return "broken";
    const change =
      was.status === "passed" || ending.status === "timeout" ? "worse" : compareFailures(was.output, ending.output);
    return ({ worse: isBuild ? "broken" : "fails", "no-worse": "same", unknown: "unknown" } as const)[change];
  });
  const broken = now[verdicts.indexOf("broken")];
  if (broken)
    return { why: "without the fix it does not build, and so shows no defect", output: excerpt(broken.output) };
  if (verdicts.includes("fails")) return null;
  if (verdicts.includes("unknown"))
    return { why: "the tests fail with and without it, in ways that cannot be compared", isUnknown: true };
  return { why: "it passes without the fix too, or the test command does not run it" };
}
