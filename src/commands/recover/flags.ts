import { listOptions } from "../../recover/candidates.ts";
import { recoverOptions, STUCK } from "../../recover/options.ts";
import { agentOptions } from "../../runs/options.ts";
import { amended, type Conflicts, flag, group, type OptionsOf } from "../../system/options.ts";
import type { Invocation } from "../command.ts";

/** The library's options, and those that only the command line has. */
export const recoverFlags = {
  ...recoverOptions,
  ...group(STUCK, {
    list: flag.on("--list", "this repository's recent transcripts, stalled ones first"),
    ...listOptions,
  }),
  dispatch: flag.text(
    "--dispatch <command>",
    "start this program with the prompt, on stdin or as its {prompt} argument",
  ),
  ...agentOptions,
  agent: amended(agentOptions.agent, { help: "claude, codex, api, command or host (default: none, rules alone)" }),
  sandbox: amended(agentOptions.sandbox, { hidden: true }),
};

export type RecoverFlags = OptionsOf<typeof recoverFlags> & Invocation;

export function flagConflicts(given: OptionsOf<typeof recoverFlags>): Conflicts {
  const { list, detach, dispatch, agent, agentCommand } = given;
  const subject = (["transcript", "task", "blocker"] as const).find((name) => given[name] !== undefined);
  return [
    list && subject && `--list cannot be used with --${subject}. Leave one out.`,
    detach && !agent && !agentCommand && "--detach is for a run with a model. Add --agent, or leave it out.",
    dispatch && (agent === "host" || detach) && "--dispatch cannot wait for --agent host or --detach. Leave one out.",
  ];
}
