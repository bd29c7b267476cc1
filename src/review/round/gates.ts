import { endingOf, withDependencies } from "../../findings/prepare.ts";
import { RULE_ENVIRONMENT } from "../../findings/rule-probe.ts";
import { excerpt } from "../../findings/run-probe.ts";
import { findExecutable } from "../../system/executables.ts";
import { codeBlock } from "../../text/markdown.ts";
import { fillTemplate } from "../../text/template.ts";
import { joinWords } from "../../text/words.ts";
import type { Round } from "./context.ts";
import ruleProbe from "./rule-probe.md";
import { section } from "./sections.ts";

/** What starts the project's ACDSL, or null. */
function acdslCommand({ prepared, head }: Round): string[] | null {
  if (!prepared.acdsl) return null;
  if (head.entries.has("bin/acdsl")) return ["bin/acdsl"];
  if (findExecutable("go") && [...head.entries.keys()].some((path) => path.startsWith("cmd/acdsl/"))) {
    return ["go", "run", "./cmd/acdsl"];
  }
  return findExecutable("acdsl") ? ["acdsl"] : null;
}

/** What `acdsl check` says of the head. Null where the project has no such gates, or they cannot be run. */
export async function runGates(round: Round): Promise<string | null> {
  const { run, prepared } = round;
  if (!prepared.acdsl) return null;
  const command = acdslCommand(round);
  const obstacle = command ? await run.workspace.sandboxProblem() : "there is no bin/acdsl, and no acdsl on PATH";
  if (!command || obstacle) {
    run.notes.skipped("the ACDSL gates", obstacle ?? "");
    return null;
  }
  const words = [...command, "check"];
  const options = { env: RULE_ENVIRONMENT, timeoutSeconds: prepared.test_timeout };
  const { status, code, output } = await run.step("gates", () =>
    run.workspace.withCheckout(
      run.commit,
      async (checkout) => {
        const ending = endingOf(joinWords(words), await run.workspace.exec(checkout, words, options), checkout);
        return { ...ending, output: excerpt(ending.output) };
      },
      withDependencies(run.workspace, prepared.plan.commands),
    ),
  );
  if (status === "timeout")
    run.notes.skipped("the ACDSL gates", `they took longer than ${prepared.test_timeout} seconds`);
  else if (code === 0 || code === 1) return `\`${joinWords(words)}\` exits ${code}:\n${output}`;
  else
    run.notes.notChecked(
      "the ACDSL gates",
      `${joinWords(words)} broke down (${output.slice(-300)}). Mend it, and review again`,
    );
  return null;
}

export function gatesSection(report: string | null): string {
  const rule =
    "Do not spend effort on what these gates enforce. Cite a rule's id where it bears on a claim. A probe that is an ACDSL rule reads source text by design.";
  return section("The project's ACDSL gates", rule, report ? codeBlock(report) : "");
}

export function ruleProbeSection(round: Round): string {
  const command = acdslCommand(round);
  return command ? fillTemplate(ruleProbe, { command: JSON.stringify([...command, "check", "-rule", "PROBE-1"]) }) : "";
}
