import { doctor, doctorOptions, doctorResultSchema } from "../setup/doctor.ts";
import { init, initOptions, initResultSchema } from "../setup/init.ts";
import { doctorReport, initReport } from "../setup/report.ts";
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

export const doctorCommand = defineCommand({
  name: "doctor",
  examples: ["doctor", "doctor --live", "doctor --agent codex --repo owner/name"],
  options: doctorOptions,
  results: { doctor: doctorResultSchema },
  report: doctorReport,
  needsAttention: ({ checks }) => checks.some(({ status }) => status === "problem"),
  run: doctor,
});

export const commands = [initCommand, doctorCommand];
