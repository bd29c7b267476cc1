import { rm } from "node:fs/promises";
import { z } from "zod";
import { withCommitFiles } from "../../git/commit-files.ts";
import { GitError } from "../../git/git.ts";
import type { Checkout } from "../../runs/checkout.ts";
import { defineRole } from "../../runs/role.ts";
import type { Run } from "../../runs/run.ts";
import { onError } from "../../system/errors.ts";
import { UnsafePathError } from "../../system/safe-path.ts";
import { blocks, codeBlock, jsonBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { truncate } from "../../text/terminal.ts";
import { type Finding, provingProbe } from "../finding.ts";
import { withDependencies } from "../prepare.ts";
import { applyEdits, BadProbeError, type Edit } from "../probe.ts";
import type { Fix } from "./apply.ts";
import fixerPrompt from "./fixer.md";
import type { Checks, Objection } from "./verify.ts";

/** What fixing needs of a finding. Only a review's has a `side`. */
export type Fixable = Omit<Finding, "stage"> & { reason: string | null; side?: string };

/** An edit that was dropped. */
export type Attempt = Objection & { diff: string };

const fixer = defineRole("fixer", z.object({ fixed: z.boolean(), summary: z.string().trim().min(1) }));

/** The commit that an edit in a fresh checkout makes. Null when it changes nothing, or cannot be made. */
function edited(
  run: Run,
  commit: string,
  input: unknown,
  edit: (checkout: Checkout) => Promise<unknown>,
): Promise<string | null> {
  const make = async (checkout: Checkout) => {
    try {
      await checkout.seal();
      await edit(checkout);
      return (await run.workspace.saveChanges(checkout))?.commit ?? null;
    } catch (error) {
      if (error instanceof BadProbeError || error instanceof UnsafePathError) return null;
      throw error;
    }
  };
  return run.step("edit", () => run.workspace.withCheckout(commit, make), { input: [commit, input] });
}

export function withEdits(run: Run, commit: string, edits: Edit[]): Promise<string | null> {
  return edited(run, commit, edits, (checkout) => applyEdits(checkout, edits));
}

/** `after`, with these files as `before` has them. */
export async function withRestored(run: Run, before: string, after: string, files: string[]): Promise<string> {
  if (files.length === 0) return after;
  const restore = (checkout: Checkout) =>
    withCommitFiles(run.git, before, async (old) => {
      for (const file of files) {
        const bytes = await old.read(file);
        await (bytes ? checkout.write(file, bytes) : rm(await checkout.resolve(file), { force: true }));
      }
    });
  return (await edited(run, after, [before, files], restore)) ?? after;
}

/** `commit`, with what a fix did to its files undone and later edits of them kept. Null when the two overlap. */
export async function withReverted(run: Run, fix: Fix, commit: string): Promise<string | null> {
  if (fix.files.length === 0) return commit;
  const patch = await run.git.run(["diff-tree", "-p", fix.before, fix.after, "--", ...fix.files]);
  const revert = ({ git }: Checkout) =>
    git.run(["apply", "--reverse", "-C1"], patch).catch(onError(GitError, () => {}));
  return edited(run, commit, patch, revert);
}

export type FixerAnswer = { commit: string; summary: string } | { commit: null; why: string };

export async function askFixer(
  run: Run,
  whole: Fixable,
  { commit, checks, earlier }: { commit: string; checks: Checks; earlier: Attempt[] },
): Promise<FixerAnswer> {
  const finding = briefOf(whole);
  const probe = provingProbe(whole);
  const lines = [...checks.commands.build, ...checks.commands.test].map((one) => `\`${one.line}\``);
  const result = await run.ask({
    id: `fixer/${finding.finding_id}`,
    role: fixer,
    access: "write",
    commit,
    prompt: fillTemplate(fixerPrompt, {
      finding: jsonBlock(finding),
      probe: probe
        ? `## Its probe\n\nWith these files added, the command must exit 0.\n\n${jsonBlock({ files: probe.files, command: probe.command })}`
        : "",
      checks: lines.length > 0 ? `These must be no worse than before: ${lines.join(", ")}.` : "",
      earlier: blocks(...earlier.map(describeAttempt)),
    }),
    input: { finding, probe, earlier },
    retries: 1,
    shell: true,
    prepare: withDependencies(run.workspace, checks.commands),
  });
  if (result.status !== "done") return { commit: null, why: `no fixer answered: ${result.why}` };
  const { fixed, summary } = result.answer;
  if (!fixed) return { commit: null, why: `the fixer declined: ${summary}` };
  return result.changes
    ? { commit: result.changes.commit, summary }
    : { commit: null, why: "the fixer changed no file" };
}

export function briefOf({ finding_id, severity, file, line, quote, claim, trigger, reason, fix }: Fixable) {
  return { finding_id, severity, file, line, quote, claim, trigger, reason, fix };
}

export function describeAttempt({ why, diff, output }: Attempt): string {
  return blocks(
    "## An edit that was dropped",
    `It is not in your checkout. It was dropped because ${why}.`,
    codeBlock(truncate(diff, 8000), "diff"),
    output && `That printed:\n\n${codeBlock(output)}`,
  );
}
