import { rm } from "node:fs/promises";
import { z } from "zod";
import { withDependencies } from "../../findings/prepare.ts";
import { applyEdits, BadProbeError, type Edit } from "../../findings/probe.ts";
import { withCommitFiles } from "../../git/commit-files.ts";
import type { Checkout } from "../../runs/checkout.ts";
import { defineRole } from "../../runs/role.ts";
import type { Run } from "../../runs/run.ts";
import { UnsafePathError } from "../../system/safe-path.ts";
import { blocks, codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { truncate } from "../../text/terminal.ts";
import type { Finding } from "../finding.ts";
import { provingProbe } from "../finding.ts";
import fixerPrompt from "./fixer.md";
import type { Checks, Objection } from "./verify.ts";

/** An edit that was dropped. */
export type Attempt = Objection & { diff: string };

const fixer = defineRole("fixer", z.object({ fixed: z.boolean(), summary: z.string().trim().min(1) }));

/** The commit that an edit in a fresh checkout makes. Null when it changes nothing, or cannot be made. */
function edited(
  run: Run,
  commit: string,
  input: unknown,
  edit: (checkout: Checkout) => Promise<void>,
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

export type FixerAnswer = { commit: string; summary: string } | { commit: null; why: string };

export async function askFixer(
  run: Run,
  whole: Finding,
  { commit, checks, earlier }: { commit: string; checks: Checks; earlier: Attempt[] },
): Promise<FixerAnswer> {
  const { finding_id, severity, file, line, quote, claim, trigger, reason, fix } = whole;
  const finding = { finding_id, severity, file, line, quote, claim, trigger, reason, fix };
  const probe = provingProbe(whole);
  const json = (value: unknown) => codeBlock(JSON.stringify(value, null, 2), "json");
  const lines = [...checks.commands.build, ...checks.commands.test].map((one) => `\`${one.line}\``);
  const result = await run.ask({
    id: `fixer/${finding_id}`,
    role: fixer,
    access: "write",
    commit,
    prompt: fillTemplate(fixerPrompt, {
      finding: json(finding),
      probe: probe
        ? `## Its probe\n\nWith these files added, the command must exit 0.\n\n${json({ files: probe.files, command: probe.command })}`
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

function describeAttempt({ why, diff, output }: Attempt): string {
  return blocks(
    "## An edit that was dropped",
    `It is not in your checkout. It was dropped because ${why}.`,
    codeBlock(truncate(diff, 8000), "diff"),
    output && `That printed:\n\n${codeBlock(output)}`,
  );
}
