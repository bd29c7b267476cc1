import { resolve } from "node:path";
import { z } from "zod";
import { openRepository } from "../git/repository.ts";
import { loadConfig, type ReadFile } from "../project/config.ts";
import { loadUserConfig } from "../project/user-config.ts";
import type { AgentOptions } from "../runs/options.ts";
import { agentOptions } from "../runs/options.ts";
import { resolveSettings } from "../runs/settings.ts";
import { onError, SignalboxError } from "../system/errors.ts";
import { readInside } from "../system/files.ts";
import { amended, flag, type OptionsOf, repo } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { type Checkup, checkupSchema, ok, problemFrom } from "./checkup.ts";
import { checkHooks } from "./hooks.ts";
import { checkLive } from "./live-check.ts";
import { checkAgent, checkGit, checkState } from "./machine-checks.ts";
import {
  checkBaseBranch,
  checkCommands,
  checkConfig,
  checkGitHub,
  checkHistory,
  checkSkills,
} from "./project-checks.ts";
import { checkPrograms, checkSandbox } from "./sandbox-checks.ts";

export const doctorOptions = {
  // What is wrong with these is one of its findings, so any text passes.
  agent: flag.text("--agent <name>", "check this agent in place of the default one"),
  agentCommand: flag.of(
    "--agent-command <command>",
    "check this program as the agent",
    z.string().or(z.array(z.string())),
    { expects: "a command" },
  ),
  live: flag.on("--live", "also send one tiny job through the agent, to try its login, model and tools"),
  model: amended(agentOptions.model, { usage: "--model <name>", help: "the model for that job", group: undefined }),
  repo,
};
export type DoctorOptions = OptionsOf<typeof doctorOptions>;

const doctorCheckSchema = checkupSchema.extend({
  name: z.string(),
  needed_by: z.string().describe("The commands that a problem here stands in the way of."),
});
export type DoctorCheck = z.infer<typeof doctorCheckSchema>;

export const doctorResultSchema = outcomeSchema.extend({
  checks: z.array(doctorCheckSchema),
});
export type DoctorResult = z.infer<typeof doctorResultSchema>;

/** Looks at all that the commands depend on. It asks a model only with `live`, and runs no build or test. */
export async function doctor(options: DoctorOptions = {}): Promise<DoctorResult> {
  const cwd = resolve(options.cwd ?? ".");
  const notes = new OutcomeNotes();
  const checks: DoctorCheck[] = [];
  const failed = new Set<string>();
  const examine = async (name: string, needed_by: string, needs: string[], look: () => Checkup | Promise<Checkup>) => {
    const lacking = needs.find((need) => failed.has(need));
    if (lacking) {
      failed.add(name);
      return notes.notChecked(name, `mend ${lacking} first`);
    }
    const checkup = await Promise.resolve().then(look).catch(asProblem);
    if (checkup.status === "problem") failed.add(name);
    checks.push({ name, ...checkup, needed_by });
  };

  const opening = openRepository(cwd);
  const root = await opening.then((repository) => repository.root).catch(() => null);
  const read: ReadFile = async (path) => (root ? readInside(root, path) : null);
  const config = await loadConfig(read, () => {}).catch(() => ({}));
  const settings = (chosen: AgentOptions) => resolveSettings(chosen, config, cwd, () => {});
  const withSettings = await loadUserConfig(() => {}).then(
    () => [],
    () => ["config"],
  );
  const inRepository = ["git", "repository"];
  const configured = [...inRepository, "config"];

  await examine("git", "every command", [], checkGit);
  await examine("repository", "every command", ["git"], async () => ok((await opening).root));
  await examine("history", "check, recheck and review", inRepository, async () => checkHistory(await opening));
  await examine("config", "every command", [], () => checkConfig(read));
  await examine("base branch", "review and scan", configured, async () => checkBaseBranch(await opening, config));
  await examine("commands", "review", configured, async () => checkCommands(await opening, config));
  await examine("state", "review, scan and specs", [], checkState);
  await examine("agent", "review, scan and specs", withSettings, async () => checkAgent(await settings(options)));
  if (options.live)
    await examine("live job", "review, scan and specs", ["git", "agent"], async () =>
      checkLive(await settings(options)),
    );
  await examine("sandbox", "review and scan", withSettings, async () => checkSandbox(await settings({})));
  await examine("programs", "review and scan", configured, async () =>
    checkPrograms(await opening, config, !failed.has("sandbox") && (await settings({})).sandbox),
  );
  await examine("GitHub", "recheck, scan and review --pr", inRepository, async () =>
    checkGitHub(await opening, options.repo),
  );
  await examine("skills", "slash commands", inRepository, async () => checkSkills(await opening));
  await examine("hooks", "guarding an agent at work", [], () => checkHooks(root));
  return { ...notes.outcome(), checks };
}

const asProblem = onError(SignalboxError, ({ message }) => problemFrom(message));
