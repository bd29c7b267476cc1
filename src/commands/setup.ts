import { doctor, doctorResultSchema } from "../setup/doctor.ts";
import { init, initOptions, initResultSchema } from "../setup/init.ts";
import { doctorReport, initReport } from "../setup/report.ts";
import { flag, repo } from "../system/options.ts";
import { defineCommand } from "./command.ts";

export const initCommand = defineCommand({
  name: "init",
  examples: ["init", "init --hooks", "init --skills claude --dry-run"],
  options: initOptions,
  conflicts: ({ hooks, removeHooks }) => [
    hooks && removeHooks && "--hooks and --remove-hooks undo each other. Leave one out.",
  ],
  results: { init: initResultSchema },
  report: initReport,
  run: init,
});

const doctorCommand = defineCommand({
  name: "doctor",
  examples: ["doctor", "doctor --live", "doctor --agent codex --repo owner/name"],
  // What is wrong with these is one of its findings, so they are taken as text.
  options: {
    agent: flag.text("--agent <name>", "check this agent in place of the default one"),
    agentCommand: flag.text("--agent-command <command>", "check this program as the agent"),
    live: flag.on("--live", "also send one tiny job through the agent, to try its login, model and tools"),
    model: flag.text("--model <name>", "the model for that job"),
    repo,
  },
  results: { doctor: doctorResultSchema },
  report: doctorReport,
  needsAttention: ({ checks }) => checks.some(({ status }) => status === "problem"),
  run: doctor,
});

export const commands = [initCommand, doctorCommand];
