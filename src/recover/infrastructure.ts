import { readInfraRequirements } from "../project/context-index/infra.ts";
import { SignalboxError } from "../system/errors.ts";
import type { Context } from "./context.ts";
import type { Subject } from "./evidence/detect.ts";
import { BYPASSED, checkRequirements, commandsOf } from "./preflight/preflight.ts";
import type { PreflightReport } from "./preflight/report.ts";

export interface Infrastructure {
  report: PreflightReport | null;
  /** Why it is not known whether the infrastructure is up. */
  unknown: string | null;
  /** Checks again with the same consent, as after a fix. */
  recheck(): Promise<PreflightReport | null>;
}

/** The preflight of the subject's spec and plan. The commands in them are shown, and run only when confirmed. */
export async function checkInfrastructure({ root, spec, plan }: Subject, context: Context): Promise<Infrastructure> {
  const { options, dialogue, signal, inform } = context;
  const fixed = (report: PreflightReport | null, unknown: string | null = null) => ({
    report,
    unknown,
    recheck: async () => report,
  });
  if (options.infra === false) return fixed(BYPASSED);
  try {
    const requirements = await readInfraRequirements(
      root,
      [spec?.path, plan?.path].filter((path) => path !== undefined),
    );
    if (!requirements) return fixed(null);
    const commands = commandsOf(requirements);
    const question = "Run these commands from the spec, to check its infrastructure?";
    const mayRun = commands.length === 0 || !!options.yes || !!(await dialogue?.confirm(question, commands.join("\n")));
    if (options.yes) for (const command of commands) inform?.(`Preflight runs: ${command}`);
    const recheck = () => checkRequirements(requirements, { root, mayRun, timeout: options.timeout, signal });
    const unknown = mayRun ? null : `these commands were not confirmed: ${commands.join("; ")}. Pass --yes to run them`;
    return { report: await recheck(), unknown, recheck };
  } catch (error) {
    if (!(error instanceof SignalboxError)) throw error;
    return fixed(null, error.message.replace(/\.$/, ""));
  }
}
