import { type Command, Option } from "commander";
import { redact, redactedJson } from "../../text/redact.ts";
import { EXIT, workingFolder } from "../output.ts";
import { numberFrom } from "../run-flags.ts";

interface PreflightFlags {
  spec: string;
  plan?: string;
  timeout: number;
  infra: boolean;
  format: "json" | "text" | "markdown";
}

export function addPreflightCommand(program: Command): void {
  program
    .command("preflight")
    .description("check the infrastructure that a spec declares")
    .addHelpText("after", "\nExample:\n  signalbox preflight run --spec totals.spec.md")
    .command("run")
    .description("check the declared variables and tools, and run the probes")
    .requiredOption("--spec <path>", "the spec")
    .option("--plan <path>", "its plan, whose declarations win")
    .option("--timeout <seconds>", "for a probe whose system sets none", numberFrom(0.001), 10)
    .option("--no-infra", "skip every check (the user's decision, never an agent's)")
    .addOption(new Option("--format <format>", "how to print").choices(["json", "text", "markdown"]).default("json"))
    .addOption(new Option("--json", "short for --format json").implies({ format: "json" }))
    .addHelpText(
      "after",
      "\nExample:\n  signalbox preflight run --spec .context-index/specs/features/cart/totals.spec.md",
    )
    .action(async (flags: PreflightFlags, command: Command) => {
      const { runPreflight } = await import("../../recover/preflight/preflight.ts");
      const { formatPreflight } = await import("../../recover/preflight/report.ts");
      const report = await runPreflight({ ...flags, cwd: workingFolder(command) });
      process.stdout.write(`${flags.format === "json" ? redactedJson(report) : redact(formatPreflight(report))}\n`);
      process.exitCode = report.passed ? EXIT.clean : EXIT.needsAttention;
    });
}
