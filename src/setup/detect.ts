import { z } from "zod";
import { detectCommands } from "../findings/commands.ts";
import { lastFetchedBaseBranch } from "../git/base-branch.ts";
import { withCommitFiles } from "../git/commit-files.ts";
import type { Repository } from "../git/repository.ts";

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
