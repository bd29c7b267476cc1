import { z } from "zod";
import { oneLine } from "../../text/terminal.ts";

/** A field is null when there was nothing of its kind to check. */
const systemReportSchema = z.object({
  name: z.string(),
  skipped: z.boolean(),
  env_vars_ok: z.boolean().nullable(),
  missing_env_vars: z.array(z.string()).nullable(),
  cli_tools_ok: z.boolean().nullable(),
  missing_tools: z.array(z.string()).nullable(),
  version_mismatches: z.array(z.object({ tool: z.string(), required: z.string(), found: z.string() })).nullable(),
  warnings: z
    .array(z.object({ code: z.string(), message: z.string() }))
    .nullable()
    .optional(),
  probe_ok: z.boolean().nullable(),
  probe_error: z.string().nullable(),
  probe_duration_ms: z.number().nullable(),
  notes: z.string().nullable(),
});
export type SystemReport = z.infer<typeof systemReportSchema>;

/** The last three fields are absent when the preflight was bypassed or nothing is declared. */
export const preflightReportSchema = z.object({
  passed: z.boolean(),
  systems: z.array(systemReportSchema),
  skipped: z.boolean(),
  env_file: z.string().optional(),
  env_loaded: z.boolean().optional(),
  env_warning: z.string().nullable().optional(),
});
export type PreflightReport = z.infer<typeof preflightReportSchema>;

export function systemPassed(system: SystemReport): boolean {
  return system.env_vars_ok !== false && system.cli_tools_ok !== false && system.probe_ok !== false;
}

/** What is wrong with a system, by name alone: no value and no output. */
export function problemsOf(system: SystemReport): string[] {
  return [
    ...(system.missing_env_vars ?? []).map((name) => `${name} is not set`),
    ...(system.missing_tools ?? []).map((name) => `${name} is not on PATH`),
    ...(system.version_mismatches ?? []).map(({ tool, required }) => `${tool} is not version ${required}`),
    ...(system.warnings?.length ? ["its list of tools has a mistake"] : []),
    ...(system.probe_ok === false ? ["its probe fails"] : []),
  ];
}

/** The report as Markdown, in the layout that adev's skills expect. It also goes into prompts. */
export function formatPreflight(report: PreflightReport): string {
  if (report.skipped) return "Infrastructure preflight skipped (--no-infra).";
  return [
    "## Infrastructure Preflight Report",
    ...(report.env_warning ? [`> **Warning:** ${oneLine(report.env_warning)}`] : []),
    ...(report.systems.length === 0 ? ["No infrastructure requirements declared."] : []),
    ...report.systems.flatMap((system) => [
      `### ${mark(system.skipped ? null : systemPassed(system))} ${oneLine(system.name)}`,
      system.skipped ? "_Skipped (check_level: skip)_" : checksOf(system).map(oneLine).join("\n"),
    ]),
    `**Infrastructure Preflight: ${report.passed ? "PASSED" : "FAILED"}**`,
  ].join("\n\n");
}

function checksOf(system: SystemReport): string[] {
  const { env_vars_ok, cli_tools_ok, probe_ok, probe_error, probe_duration_ms, notes } = system;
  const missing = (names: string[] | null) => (names?.length ? [`  - Missing: ${names.join(", ")}`] : []);
  const lines: string[] = [];
  if (env_vars_ok !== null) lines.push(`- **Env vars:** ${mark(env_vars_ok)}`, ...missing(system.missing_env_vars));
  if (cli_tools_ok !== null) lines.push(`- **CLI tools:** ${mark(cli_tools_ok)}`, ...missing(system.missing_tools));
  for (const { tool, required, found } of system.version_mismatches ?? []) {
    lines.push(`  - ${tool}: requires ${required}, found ${found}`);
  }
  for (const { message } of system.warnings ?? []) lines.push(`  - Warning: ${message}`);
  if (probe_ok !== null) lines.push(`- **Probe:** ${mark(probe_ok)} (${probe_duration_ms}ms)`);
  if (probe_error) lines.push(probe_ok === null ? `- **Probe:** — ${probe_error}` : `  - Error: ${probe_error}`);
  if (notes) lines.push(`- _${notes}_`);
  return lines;
}

function mark(passed: boolean | null): string {
  if (passed === null) return "—";
  return passed ? "✓" : "✗";
}
