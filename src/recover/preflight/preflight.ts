import { stripVTControlCharacters } from "node:util";
import { coerce, satisfies, validRange } from "semver";
import { findProject, findProjectFile } from "../../project/context-index/folder.ts";
import { type InfraRequirements, type InfraSystem, readInfraRequirements } from "../../project/context-index/infra.ts";
import { SignalboxError } from "../../system/errors.ts";
import { findExecutable } from "../../system/executables.ts";
import { flag, type OptionsOf, required } from "../../system/options.ts";
import { runProcess } from "../../system/process.ts";
import { withoutSecrets } from "../../text/redact.ts";
import { printable } from "../../text/terminal.ts";
import { preflightOptions } from "../options.ts";
import { loadEnvFile } from "./env-file.ts";
import { type PreflightReport, type SystemReport, systemPassed } from "./report.ts";

export const preflightRunOptions = {
  spec: required(flag.text("--spec <path>", "the spec")),
  plan: flag.text("--plan <path>", "its plan, whose declarations win"),
  ...preflightOptions,
};
export type PreflightOptions = OptionsOf<typeof preflightRunOptions> & { signal?: AbortSignal | undefined };

interface Checks extends Pick<PreflightOptions, "timeout" | "signal"> {
  root: string;
  /** Without this, no program that a spec names is started: neither a probe nor a tool's `--version`. */
  mayRun: boolean;
}

export const BYPASSED: PreflightReport = { passed: true, systems: [], skipped: true };

/** Checks the variables, tools and services that a spec and its plan declare. It runs their probes. */
export async function runPreflight(options: PreflightOptions): Promise<PreflightReport> {
  const { cwd = process.cwd(), spec, plan } = options;
  const { root } = await findProject(cwd);
  const paths: string[] = [];
  for (const [name, typed] of Object.entries(plan ? { spec, plan } : { spec })) {
    const path = await findProjectFile(root, cwd, typed);
    if (!path) throw new SignalboxError(`${name} not found: ${typed}. Name a file inside ${root}.`);
    paths.push(path);
  }
  if (options.infra === false) return BYPASSED;
  const requirements = await readInfraRequirements(root, paths);
  if (!requirements) return { passed: true, systems: [], skipped: false };
  return checkRequirements(requirements, { ...options, root, mayRun: true });
}

/** What checking these would start, as the spec spells it. */
export function commandsOf({ systems }: InfraRequirements): string[] {
  return systems
    .filter((system) => system.check_level !== "skip")
    .flatMap(({ cli_tools, probe, check_level }) => [
      ...cli_tools.filter(({ version }) => version).map(({ name }) => `${name} --version`),
      ...(probe && check_level !== "presence-only" ? [probe] : []),
    ]);
}

export async function checkRequirements(requirements: InfraRequirements, checks: Checks): Promise<PreflightReport> {
  const file = await loadEnvFile(checks.root, requirements.envFile);
  const systems: SystemReport[] = [];
  for (const system of requirements.systems) systems.push(await checkSystem(system, file.values, checks));
  return {
    passed: systems.every(systemPassed),
    systems,
    skipped: false,
    env_file: requirements.envFile,
    env_loaded: file.warning === null,
    env_warning: file.warning,
  };
}

const NO_VARIABLES = { env_vars_ok: null, missing_env_vars: null };
const NO_TOOLS = { cli_tools_ok: null, missing_tools: null, version_mismatches: null };
const NO_PROBE = { probe_ok: null, probe_error: null, probe_duration_ms: null };

async function checkSystem(system: InfraSystem, loaded: Record<string, string>, checks: Checks): Promise<SystemReport> {
  const { name, env_vars, cli_tools, probe, check_level, notes = null } = system;
  if (check_level === "skip") return { name, skipped: true, ...NO_VARIABLES, ...NO_TOOLS, ...NO_PROBE, notes };
  const missing = env_vars.filter((variable) => !(loaded[variable] ?? process.env[variable]));
  const report: SystemReport = {
    name,
    skipped: false,
    ...(env_vars.length > 0 ? { env_vars_ok: missing.length === 0, missing_env_vars: missing } : NO_VARIABLES),
    ...(cli_tools.length > 0 ? await checkTools(cli_tools, checks) : { ...NO_TOOLS, warnings: null }),
    ...NO_PROBE,
    notes,
  };
  if (!probe) return report;
  if (check_level === "presence-only") return { ...report, probe_error: "skipped (presence-only)" };
  if (!systemPassed(report)) return { ...report, probe_error: "prerequisites failed" };
  if (!checks.mayRun) return { ...report, probe_error: "skipped (not confirmed)" };
  return { ...report, ...(await runProbe(probe, system, loaded, checks)) };
}

async function checkTools(tools: InfraSystem["cli_tools"], { root, mayRun, signal }: Checks) {
  const missing_tools: string[] = [];
  const version_mismatches: { tool: string; required: string; found: string }[] = [];
  const warnings: { code: string; message: string }[] = [];
  for (const { name, version: required } of tools) {
    const isValid = /^[\w.-]+$/.test(name);
    const path = isValid ? findExecutable(name)?.path : undefined;
    if (!isValid) {
      warnings.push({ code: "PREFLIGHT_INVALID_TOOL", message: `Invalid tool name: ${name}` });
    } else if (!path) {
      missing_tools.push(name);
    } else if (required && !validRange(required)) {
      warnings.push({ code: "PREFLIGHT_INVALID_VERSION", message: `Invalid version range for ${name}: ${required}` });
    } else if (required && mayRun) {
      const found = await versionOf(path, root, signal);
      const version = coerce(found, { loose: true });
      if (!version || !satisfies(version, required)) version_mismatches.push({ tool: name, required, found });
    }
  }
  const cli_tools_ok = missing_tools.length + version_mismatches.length + warnings.length === 0;
  return { cli_tools_ok, missing_tools, version_mismatches, warnings };
}

/** Some tools answer on stderr, and Go only to `go version`. */
async function versionOf(program: string, cwd: string, signal: AbortSignal | undefined): Promise<string> {
  const flag = /[\\/]go(\.exe)?$/.test(program) ? "version" : "--version";
  const { code, stdout, stderr } = await runProcess([program, flag], { cwd, timeoutSeconds: 5, signal });
  return (code === 0 ? /\d+\.\d+(\.\d+)?/.exec(`${stdout}\n${stderr}`)?.[0] : undefined) ?? "unknown";
}

/** The probe is split before its variables are filled in, so that a value can never become a second argument. */
async function runProbe(probe: string, system: InfraSystem, loaded: Record<string, string>, checks: Checks) {
  const env = { ...process.env, ...loaded };
  const variable = /\$([A-Z_][A-Z\d_]*)/g;
  const words = probe.trim().split(/\s+/);
  const command = words.map((word) => word.replace(variable, (_, name: string) => env[name] ?? ""));
  const timeoutSeconds = system.timeout ?? checks.timeout ?? 10;
  const started = performance.now();
  const { status, code, stderr } = await runProcess(command, {
    cwd: checks.root,
    env,
    timeoutSeconds,
    signal: checks.signal,
  });
  checks.signal?.throwIfAborted();
  const probe_duration_ms = Math.round(performance.now() - started);
  if (code === 0) return { probe_ok: true, probe_error: null, probe_duration_ms };

  const names = [
    ...system.env_vars,
    ...Object.keys(loaded),
    ...[...probe.matchAll(variable)].map(([, name = ""]) => name),
  ];
  const secrets = names.map((name) => env[name]);
  // Redacted before it is cut, since half a secret has no known shape.
  const said = printable(withoutSecrets(stripVTControlCharacters(stderr), secrets))
    .replaceAll("\ufffd", "")
    .trim();
  const errors = {
    timeout: `Probe timed out after ${timeoutSeconds}s`,
    unstartable: `Command not found: ${words[0]}`,
    aborted: "Probe was interrupted",
    exited: said.length > 200 ? `${said.slice(0, 200)}...` : said || withoutSecrets(`Command failed: ${probe}`),
  };
  return { probe_ok: false, probe_error: errors[status], probe_duration_ms };
}
