import { type ProjectCommand, type ProjectCommands, resolveCommands } from "../../findings/commands.ts";
import type { CommitFiles } from "../../git/commit-files.ts";
import type { Config } from "../../project/config-schema.ts";
import { isUnder } from "../../text/paths.ts";
import type { ReviewChoices } from "../options.ts";
import type { Sides } from "./changes.ts";

interface Sources {
  root: string;
  config: Config;
  sides: Sides;
  paths: string[];
  /** Someone else's change is held to the commands that its base has. */
  isForeign: boolean;
}

/** A change that adds the first tests, or a new package, must not make its base look red for lacking them. */
export async function chooseCommands(
  choices: ReviewChoices,
  { sides, isForeign, ...sources }: Sources,
): Promise<Record<keyof Sides, ProjectCommands>> {
  const at = (files: CommitFiles) => resolveCommands({ ...sources, files }, choices);
  const within = ({ entries }: CommitFiles, commands: ProjectCommands): ProjectCommands => {
    const paths = [...entries.keys()];
    const possible = (list: ProjectCommand[]) =>
      list.filter(({ folder }) => paths.some((path) => isUnder(folder, path)));
    return {
      ...commands,
      setup: possible(commands.setup),
      build: possible(commands.build),
      test: possible(commands.test),
    };
  };
  const base = await at(sides.base);
  return { base: within(sides.base, base), head: within(sides.head, isForeign ? base : await at(sides.head)) };
}
