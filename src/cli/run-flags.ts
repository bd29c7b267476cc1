import { type Command, InvalidArgumentError } from "commander";
import { DEFAULT_LIMITS } from "../runs/limits.ts";
import type { AgentOptions } from "../runs/settings.ts";
import type { OutputFlags } from "./output.ts";

export interface RunFlags extends AgentOptions, OutputFlags {
  detach?: boolean;
}

/** The flags of every command that asks a model. None has a default here, so that config and earlier choices show through. */
export function addRunOptions(command: Command): Command {
  const { concurrency, jobTimeout, maxJobs, maxCost } = DEFAULT_LIMITS;
  return command
    .optionsGroup("Agent and limits:")
    .option("--agent <name>", "claude, codex, api, command or host (default: claude or codex, the first on PATH)")
    .option("--agent-command <command>", "a program that takes each job on stdin and answers on stdout")
    .option("--model <[role=]model>", "the model, for all roles or for one; may be repeated", addPerRole)
    .option("--effort <[role=]level>", "the reasoning effort, for all roles or for one; may be repeated", addPerRole)
    .option("--concurrency <n>", `jobs at the same time (default: ${concurrency})`, numberFrom(1, true))
    .option("--job-timeout <seconds>", `end a job after this long (default: ${jobTimeout})`, numberFrom(0.001))
    .option("--max-jobs <n>", `start no more jobs than this (default: ${maxJobs})`, numberFrom(0, true))
    .option(
      "--max-cost <usd>",
      `start no job past this cost, where the agent reports it (default: ${maxCost})`,
      numberFrom(0),
    )
    .option("--detach", "run in the background; `runs wait RUN` gives the result")
    .option("--no-sandbox", "run probes, builds and tests unconfined")
    .optionsGroup("Options:");
}

/** What the flags choose. Commander sets `sandbox` to true when the flag is absent, which is no choice. */
export function agentOptionsOf(flags: RunFlags): AgentOptions {
  const { agent, agentCommand, model, effort, concurrency, jobTimeout, maxJobs, maxCost } = flags;
  const sandbox = flags.sandbox === false ? false : undefined;
  return { agent, agentCommand, model, effort, concurrency, jobTimeout, maxJobs, maxCost, sandbox };
}

export function numberFrom(least: number, whole = false): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if ((whole ? /^\d+$/ : /^(\d+\.?\d*|\.\d+)$/).test(text) && value >= least) return value;
    throw new InvalidArgumentError(`Give a ${whole ? "whole " : ""}number, ${least} or more.`);
  };
}

function addPerRole(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, role = "*", value] = /^(?:([\w-]+)=)?([^\s=-][^\s=]*)$/.exec(text) ?? [];
  if (!value) throw new InvalidArgumentError("Give one name, or ROLE=NAME. Repeat the flag for another role.");
  return { ...earlier, [role]: value };
}
