import { z } from "zod";
import { backends } from "../agents/backends.ts";
import { amended, either, flag, group, type OptionsOf } from "../system/options.ts";
import { DEFAULT_LIMITS, DEFAULT_PROBE_TIMEOUT } from "./limits.ts";

const AGENTS = Object.keys(backends);
const { concurrency, jobTimeout, maxJobs, maxCost } = DEFAULT_LIMITS;

/** One value for every role, or values by role, with "*" for the rest. */
function perRole(usage: string, what: string) {
  const choice = z.union([z.string(), z.record(z.string(), z.string())]);
  return flag.of(usage, `${what}, for all roles or for one; may be repeated`, choice, {
    expects: "one name, or ROLE=NAME. Repeat the flag for another role",
    fromText(text, earlier) {
      const [, role = "*", value] = /^(?:([\w-]+)=)?([^\s=-][^\s=]*)$/.exec(text) ?? [];
      // Plain text would pass for a name, so what cannot be read becomes a list.
      return Array.isArray(earlier) ? earlier : value ? { ...(earlier as object), [role]: value } : [text];
    },
  });
}

/** The options of every command that asks a model. None has a default, so that config and earlier choices show through. */
export const agentOptions = group("Agent and limits:", {
  agent: flag.of(
    "--agent <name>",
    `${either(AGENTS)} (default: claude or codex, the first on PATH)`,
    z.string().refine((name) => AGENTS.includes(name)),
    { expects: either(AGENTS) },
  ),
  agentCommand: flag.command(
    "--agent-command <command>",
    "a program that takes each job on stdin and answers on stdout",
  ),
  model: perRole("--model <[role=]model>", "the model"),
  effort: perRole("--effort <[role=]level>", "the reasoning effort"),
  concurrency: flag.whole("--concurrency <n>", `jobs at the same time (default: ${concurrency})`),
  jobTimeout: flag.number("--job-timeout <seconds>", `end a job after this long (default: ${jobTimeout})`, 0.001),
  maxJobs: flag.whole("--max-jobs <n>", `start no more jobs than this (default: ${maxJobs})`, 0),
  maxCost: flag.number(
    "--max-cost <usd>",
    `start no job past this cost, where the agent reports it (default: ${maxCost})`,
  ),
  retryDelay: amended(flag.number("--retry-delay <seconds>", "before the first retry after a passing error"), {
    hidden: true,
  }),
  probeTimeout: flag.number(
    "--probe-timeout <seconds>",
    `end a probe after this long (default: ${DEFAULT_PROBE_TIMEOUT})`,
    0.001,
  ),
  detach: flag.on("--detach", "run in the background; `runs wait RUN` gives the result"),
  sandbox: flag.on("--no-sandbox", "run probes, builds and tests unconfined"),
});

/** What the caller of a run may choose. Whatever is left out comes from the environment or config. */
export type AgentOptions = Omit<OptionsOf<typeof agentOptions>, "cwd">;
