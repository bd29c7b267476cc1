import type { CommandOptions, ProjectCommands } from "../../findings/commands.ts";
import { type TreeRequest, withTreeRequest } from "../../findings/fix/request.ts";
import { isAncestor } from "../../git/repository.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OpenRound, StoredRound } from "./stored-round.ts";

/** A round's file may have come from elsewhere, so only the caller can allow the network. */
export function commandsFor({ round }: Pick<OpenRound, "round">, options: CommandOptions): ProjectCommands {
  const chosen = (line: string | undefined) => {
    if (line === undefined) return null;
    return line ? [{ line, folder: "", source: "flag" as const }] : [];
  };
  const { setup, build, test } = round.plan.commands;
  return {
    setup: chosen(options.setupCommand) ?? setup,
    build: chosen(options.buildCommand) ?? build,
    test: chosen(options.testCommand) ?? test,
    setup_network: options.setupNetwork ?? false,
  };
}

/** Lends the makings of a run on the working tree as it is now, for the length of `use`. */
export async function withWorkingTree<T>(
  { repository, rounds, round }: Omit<OpenRound, "round"> & { round?: StoredRound },
  use: (request: TreeRequest) => Promise<T>,
): Promise<T> {
  const pull = round?.pull_request?.number;
  if (pull && !(await isAncestor(repository.git, round.head_commit, repository.head))) {
    throw new SignalboxError(
      `The working tree is not that of pull request ${pull}. Check it out first: gh pr checkout ${pull}`,
    );
  }
  return withTreeRequest(repository, rounds.path, use);
}
