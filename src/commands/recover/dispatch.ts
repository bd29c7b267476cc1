import spawn from "cross-spawn";
import { findProject } from "../../project/context-index/folder.ts";
import { SignalboxError } from "../../system/errors.ts";
import { EXIT, fails, printWarning } from "../../terminal/print.ts";
import type { Invocation } from "../command.ts";

/** The prompt takes the place of a `{prompt}` argument, which leaves the terminal to the agent, or else goes to its stdin. */
export async function dispatchTo(
  [program = "", ...args]: string[],
  prompt: string,
  flags: Invocation,
): Promise<number> {
  const isArgument = args.includes("{prompt}");
  const child = spawn(
    program,
    args.map((word) => (word === "{prompt}" ? prompt : word)),
    {
      cwd: (await findProject(flags.cwd)).root,
      stdio: [isArgument ? "inherit" : "pipe", flags.format === "text" ? "inherit" : process.stderr, "inherit"],
    },
  );
  child.stdin?.on("error", () => {}).end(prompt);
  const code = await new Promise<number | null>((resolve, reject) => {
    child.on("close", resolve);
    child.on("error", (cause) =>
      reject(new SignalboxError(`--dispatch could not start ${program}: ${cause.message}. The recovery is saved.`)),
    );
  });
  if (code === 0) return EXIT.clean;
  printWarning(`${program} ended with ${code === null ? "a signal" : `exit code ${code}`}.`);
  return fails(true, flags) ? EXIT.needsAttention : EXIT.clean;
}
