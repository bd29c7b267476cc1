import { stringify } from "yaml";
import { z } from "zod";
import { detectCommands } from "../findings/commands.ts";
import { lastFetchedBaseBranch } from "../git/base-branch.ts";
import { withCommitFiles } from "../git/commit-files.ts";
import type { Repository } from "../git/repository.ts";
import type { Config } from "../project/config-schema.ts";
import { DEFAULT_LIMITS } from "../runs/limits.ts";

/** What a repository shows of itself, with no network and no config. */
export const detectedSchema = z.object({
  base_branch: z.string().nullable(),
  commands: z.object({ build: z.string().nullable(), test: z.string().nullable() }),
});
export type Detected = z.infer<typeof detectedSchema>;

export async function detectProject({ git, root, head }: Repository): Promise<Detected> {
  const branches = (await git.run(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])).match(/.+/g) ?? [];
  // A clone of one branch may be of any branch, so only a repository with no remote is taken at its word.
  const onlyBranch = branches.length === 1 && !(await git.ask(["remote"])) ? branches[0] : undefined;
  const base = (await lastFetchedBaseBranch(git))?.branch ?? onlyBranch;
  const { build, test } = await withCommitFiles(git, head, (files) =>
    detectCommands({ root, config: {}, files }, true),
  );
  return { base_branch: base ?? null, commands: { build: build ?? null, test: test ?? null } };
}

/** A first `signalbox.yaml`. A key that keel's project file sets is left to it, and one that is unknown is a comment. */
export function configText({ base_branch, commands }: Detected, keel: Config, schemaPath: string | null): string {
  const setting = (key: string, value: string | null, example: string, fromKeel?: unknown) => {
    if (fromKeel) return `# ${key}: taken from .keel/project.yaml`;
    return value === null ? `# ${key}: ${example}` : stringify({ [key]: value }, { lineWidth: 0 }).trimEnd();
  };
  return `${schemaPath ? `# yaml-language-server: $schema=${schemaPath}\n` : ""}# Settings of signalbox. Every key is optional, and flags outrank them.

# Changes are reviewed against this branch, and scans read it.
${setting("base_branch", base_branch, "main", keel.base_branch)}

# Reviews and probes run these in a sandboxed checkout, with no network.
commands:
  ${setting("build", commands.build, "make")}
  ${setting("test", commands.test, "make test", keel.commands?.test)}
  # Without a set-up, the checkout borrows the dependencies that you have installed.
  # setup: make deps

# Docs that \`signalbox check\` leaves out.
# check:
#   ignore: ["docs/archive/**"]

# The US dollars after which a run starts no more jobs.
# limits:
#   max_cost: ${DEFAULT_LIMITS.maxCost}
`;
}
