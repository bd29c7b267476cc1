import type { z } from "zod";
import type { RunControls } from "../runs/drive.ts";
import type { RunEnd, Workflow } from "../runs/workflow.ts";
import { type Conflicts, checkOptions, type OptionShape, type OptionsOf } from "../system/options.ts";
import type { Outcome } from "../system/outcome.ts";
import type { OutputFlags, View } from "../terminal/print.ts";

/** What the command line passes on, beside the options. */
export interface Invocation extends OutputFlags {
  cwd: string;
  /** The flags as they were given. A run stores them, and prints by them when it is resumed. */
  presentation: Partial<OutputFlags>;
}

/** One row of the command table. */
export interface Command<Options = object, Result extends Outcome = Outcome> extends Partial<View<Result, Options>> {
  /** Its words: `specs build`. With a flag after them, `review --plan`, it is what that command does under the flag. */
  name: string;
  /** For a subcommand. That of a top-level command is in the table. */
  summary?: string;
  /** Each follows `signalbox` on a line of the help. */
  examples?: string[];
  options: OptionShape;
  conflicts?(options: Options): Conflicts;
  /** For a row with a flag in its name: the options that mean nothing without that flag. */
  only?: string[];
  /** It acts when its parent is given no subcommand. */
  isDefault?: boolean;
  /** What it prints with `--json`, by the name of the file in schemas/. */
  results?: Record<string, z.ZodType>;
  /** For a command that starts a run: `run` gives a `RunEnd`. The workflow's name starts with the command's first word. */
  workflow?(): Promise<Workflow<never, Result>>;
  /** The work, as the library and MCP call it. It prints nothing. */
  run?(options: Options): Promise<unknown>;
  /** Takes the place of running and printing, where a command asks questions or reads stdin. Gives the exit code. */
  attend?(options: Options & Invocation): Promise<number>;
}

type Work<Options, Result> = (options: Options & Pick<RunControls, "signal">) => Promise<Result | RunEnd<Result>>;

/** Checks a row's parts against each other. Its `run` keeps its own type, which the library exports. */
export function defineCommand<
  Shape extends OptionShape,
  Result extends Outcome,
  Run extends Work<OptionsOf<Shape>, NoInfer<Result>>,
>(row: Omit<Command<OptionsOf<Shape>, Result>, "run"> & { options: Shape; run?: Run }) {
  return row as Omit<Command, "options" | "run"> & { options: Shape; run: Run };
}

/** Checks the options, and then does the command's work. */
export function libraryFunction<Run>(command: Omit<Command, "run"> & { run: Run }): Run {
  return withChecks(command, command.run);
}

/** For a function that is not the row's `run`. `leading` names the row's options that it takes before its own object. */
export function withChecks<Call>(row: Omit<Command, "run" | "name">, call: Call, ...leading: string[]): Call {
  return (async (...args: unknown[]) => {
    const named = Object.fromEntries(leading.map((key, index) => [key, args[index]]));
    const options = await checked(row, { ...(args[leading.length] as object), ...named });
    return (call as (...args: unknown[]) => unknown)(...args.slice(0, leading.length), options);
  }) as Call;
}

/** Refuses all that can be refused without a look at the project. */
export async function checked<Options extends object>(
  command: Omit<Command, "run" | "name">,
  given: Options,
): Promise<Options> {
  const options = checkOptions(command, given) as Options;
  if (command.workflow && ("model" in options || "effort" in options)) {
    const { requireKnownRoles } = await import("../runs/settings.ts");
    requireKnownRoles(options as object, (await command.workflow()).roles);
  }
  return options;
}
