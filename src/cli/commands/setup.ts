import type { Command } from "commander";
import type { DoctorOptions } from "../../setup/doctor.ts";
import type { SkillHost } from "../../setup/skills.ts";
import {
  addFailOnOption,
  addFormatOptions,
  exitCodeFor,
  type OutputFlags,
  printResult,
  workingFolder,
} from "../output.ts";

const INIT_EXAMPLES = `
Examples:
  signalbox init
  signalbox init --hooks
  signalbox init --skills claude --dry-run`;

const DOCTOR_EXAMPLES = `
Examples:
  signalbox doctor
  signalbox doctor --agent codex --repo owner/name`;

const HOOK_EXAMPLES = `
Examples:
  signalbox init --hooks    has Claude Code and Codex call it
  echo '{"hook_event_name": "Stop"}' | signalbox hook`;

const loadViews = () => import("../../report/setup.ts");

export function addInitCommand(program: Command): void {
  const command = program
    .command("init")
    .description("write a short config, and install the skills; replaces nothing")
    .option("--skills <agents>", "claude, codex, both with a comma, or none (default: both)", hostsIn)
    .option("--hooks", "also add `signalbox hook` to Claude Code's and Codex's project settings")
    .option("--remove-hooks", "take it out of them again, and do nothing else")
    .option("--dry-run", "only say what would be written")
    .addHelpText("after", INIT_EXAMPLES);
  addFormatOptions(command).action(async (flags: OutputFlags & { skills?: SkillHost[]; dryRun?: boolean }) => {
    const [{ init }, { initViews }] = await Promise.all([import("../../setup/init.ts"), loadViews()]);
    const result = await init({ ...flags, cwd: workingFolder(command) });
    printResult(result, initViews, flags);
    process.exitCode = exitCodeFor(result, false, flags);
  });
}

export function addHookCommand(program: Command): void {
  program
    .command("hook")
    .description("guard an agent at work; reads its hook's event on stdin")
    .addHelpText("after", HOOK_EXAMPLES)
    .action(async () => (await import("../../hooks/hook.ts")).runHook());
}

function hostsIn(list: string, earlier: string[] = []): string[] {
  const names = list.toLowerCase().trim();
  return names === "none" ? [] : [...earlier, ...names.replace("both", "claude,codex").split(/[\s,]+/)];
}

export function addDoctorCommand(program: Command): void {
  const command = program
    .command("doctor")
    .description("check git, config, agent, sandbox and GitHub, with remedies")
    .option("--agent <name>", "check this agent in place of the default one")
    .option("--agent-command <command>", "check this program as the agent")
    .option("--repo <owner/name>", "the repository on GitHub")
    .addHelpText("after", DOCTOR_EXAMPLES);
  addFailOnOption(addFormatOptions(command)).action(async (flags: OutputFlags & DoctorOptions) => {
    const [{ doctor }, { doctorViews }] = await Promise.all([import("../../setup/doctor.ts"), loadViews()]);
    const result = await doctor({ ...flags, cwd: workingFolder(command) });
    printResult(result, doctorViews, flags);
    process.exitCode = exitCodeFor(
      result,
      result.checks.some(({ status }) => status === "problem"),
      flags,
    );
  });
}
