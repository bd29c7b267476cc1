import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import type { AgentSettings } from "../agents/agent.ts";
import { type BackendName, backends, defaultBackend, isBackendName } from "../agents/backends.ts";
import type { Config } from "../project/config-schema.ts";
import type { UserConfig } from "../project/run-config-schema.ts";
import { loadUserConfig } from "../project/user-config.ts";
import { attempt, SignalboxError } from "../system/errors.ts";
import type { SandboxAccess } from "../system/sandbox.ts";
import { splitWords } from "../text/words.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import type { AgentOptions } from "./options.ts";

export interface Settings extends Limits, AgentSettings {
  backend: BackendName | null;
  models: Record<string, string>;
  efforts: Record<string, string>;
  sandbox: boolean;
  /** A run of release 0.1 has neither of these two. */
  access?: SandboxAccess;
  probeTimeout?: number;
  /** Somebody set `maxCost`, and so has to be told where it cannot hold. */
  maxCostChosen: boolean;
  /** Globs of ignored files that every checkout gets. */
  copy: string[];
}

/** Flags outrank the environment, then the user's config, then the repository's: the user is the one who pays. */
export async function resolveSettings(
  options: AgentOptions,
  config: Config,
  folder: string,
  warn: (message: string) => void,
): Promise<Settings> {
  const user = await loadUserConfig(warn);
  const defaults: Settings = {
    ...DEFAULT_LIMITS,
    backend: defaultBackend(),
    command: null,
    api: user.api ?? {},
    models: {},
    efforts: {},
    sandbox: true,
    access: accessIn(user),
    maxCostChosen: false,
    copy: [config.checkout?.copy ?? []].flat(),
  };
  const sandbox = typeof user.sandbox === "boolean" ? user.sandbox : null;
  const usersProgram = { agent: user.agent?.backend, agentCommand: user.agent?.command, sandbox };
  const layers = [sharedKeys(config), { ...sharedKeys(user), ...given(usersProgram) }, fromEnvironment(), options];
  return layers.reduce((settings, layer) => override(settings, layer, folder), defaults);
}

/** The settings of a run that is resumed: its own, with new options over them, and a login that may have been mended. */
export async function resumedSettings(settings: Settings, options: AgentOptions, folder: string): Promise<Settings> {
  const user = await loadUserConfig(() => {});
  const latest = { backend: settings.backend ?? defaultBackend(), api: user.api ?? {}, access: accessIn(user) };
  return override({ ...settings, ...latest }, options, folder);
}

function accessIn({ sandbox }: UserConfig): SandboxAccess {
  return typeof sandbox === "object" && sandbox ? { variables: sandbox.variables, readable: sandbox.readable } : {};
}

export function requireKnownRoles({ model, effort }: AgentOptions, roles: string[] | undefined): void {
  const named = [model, effort].flatMap((choice) => (typeof choice === "object" ? Object.keys(choice) : []));
  const unknown = roles && named.find((role) => role !== "*" && !roles.includes(role));
  if (unknown) throw new SignalboxError(`This command has no role ${unknown}. Its roles are ${roles.join(", ")}.`);
}

function override(settings: Settings, options: AgentOptions, folder: string): Settings {
  const { agent, agentCommand, model, effort, sandbox, concurrency, jobTimeout, maxJobs, maxCost, retryDelay } =
    options;
  const backend = agent ?? (agentCommand === undefined ? settings.backend : "command");
  if (backend !== null && !isBackendName(backend)) {
    throw new SignalboxError(`There is no agent named ${backend}. Choose one of ${Object.keys(backends).join(", ")}.`);
  }
  const limits = given({ concurrency, jobTimeout, maxJobs, maxCost, retryDelay, probeTimeout: options.probeTimeout });
  return {
    ...settings,
    ...limits,
    backend,
    command: agentCommand === undefined ? settings.command : commandWords(agentCommand, folder),
    models: overrideRoles(settings.models, model),
    efforts: overrideRoles(settings.efforts, effort),
    sandbox: sandbox ?? settings.sandbox,
    maxCostChosen: settings.maxCostChosen || maxCost !== undefined,
  };
}

export function forRole(values: Record<string, string>, role: string): string | null {
  return values[role] ?? values["*"] ?? null;
}

/** A value for every role replaces the lower layer whole, so that `--model` means what it says. */
function overrideRoles(lower: Record<string, string>, higher: AgentOptions["model"] = {}): Record<string, string> {
  const values = typeof higher === "string" ? { "*": higher } : higher;
  return "*" in values ? values : { ...lower, ...values };
}

function sharedKeys({ agent, limits }: Config | UserConfig): AgentOptions {
  const byRole = (key: "model" | "effort") => {
    const roles = Object.entries(agent?.roles ?? {}).map(([role, choice]) => [role, choice[key]]);
    return given({ "*": agent?.[key], ...Object.fromEntries(roles) }) as Record<string, string>;
  };
  return given({
    model: byRole("model"),
    effort: byRole("effort"),
    concurrency: limits?.concurrency,
    jobTimeout: limits?.job_timeout,
    probeTimeout: limits?.probe_timeout,
    maxJobs: limits?.max_jobs,
    maxCost: limits?.max_cost,
    retryDelay: limits?.retry_delay,
  });
}

function fromEnvironment(): AgentOptions {
  const { env } = process;
  return given({
    agent: env.SIGNALBOX_AGENT || null,
    agentCommand: env.SIGNALBOX_AGENT_COMMAND || null,
    model: env.SIGNALBOX_MODEL || null,
    effort: env.SIGNALBOX_EFFORT || null,
    sandbox: env.SIGNALBOX_NO_SANDBOX === "1" ? false : null,
  });
}

function given<T extends object>(values: T): { [K in keyof T]?: NonNullable<T[K]> } {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value != null)) as never;
}

/**
 * The program runs in a checkout, where `./agent.sh` would be missing, or be the version under review. So words that
 * name a file in the current folder, or in `folder`, are made absolute.
 */
function commandWords(command: string | string[], folder: string): string[] {
  const words = typeof command === "string" ? splitWords(command) : command;
  if (!words) throw new SignalboxError("--agent-command has a quote that is not closed.");
  return words.map((word, index) => {
    const looksLikePath = (index === 0 ? /[\\/]/ : /[\\/.]/).test(word);
    if (!looksLikePath || isAbsolute(word)) return word;
    return [resolve(word), resolve(folder, word)].find((path) => attempt(() => statSync(path).isFile())) ?? word;
  });
}
