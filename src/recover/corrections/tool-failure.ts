import { isAbsolute, resolve } from "node:path";
import { projectPath } from "../../project/context-index/folder.ts";
import { causeDigest } from "../../project/context-index/heuristic-store.ts";
import { joinWords, splitWords } from "../../text/words.ts";
import type { ToolProblem } from "../diagnosis/tool-errors.ts";
import type { Evidence } from "../evidence/gather.ts";
import { failureHeadline, withoutIncidentals } from "../failure-text.ts";
import { problemsOf } from "../preflight/report.ts";
import { coreCommand, programOf } from "../transcript/commands.ts";
import { gist, type Proposal, type Situation } from "./proposal.ts";

/** Names the fix, and the command that will show whether it worked. */
export function fixTool({ evidence, observations, answer, fixCommand, verifyCommand }: Situation): Proposal {
  const { failedCommand } = observations;
  const problem = observations.tool ?? preflightProblem(evidence) ?? unknownProblem(evidence, failedCommand);
  const command = fixCommand ?? problem.fix;
  const verify = verifyCommand ? { command: verifyCommand, folder: "" } : withoutShell(failedCommand ?? "", evidence);
  const run = command && `Run \`${joinWords(command)}\`.`;
  const advice = [answer ?? (fixCommand ? null : problem.advice), run].filter(Boolean).join(" ");
  const known = {
    action: advice || "Find out why the tool fails, mend it, and dispatch the task again.",
    details:
      failedCommand && !verify
        ? [`\`${failedCommand}\` cannot be run again without a shell. Give --verify-command.`]
        : [],
    cause: problem.cause,
    prevention: "Check this before dispatch: add it to the project's set-up, or to the spec's infra_requirements.",
    fix: { command, verify: verify?.command ?? null, folder: verify?.folder ?? "" },
  };
  if (!advice)
    return { ...known, question: "What mends the tool? Describe it, or give the command with --fix-command." };
  return {
    ...known,
    guidance: `The last attempt failed because of the tooling, not the code: ${problem.cause}. The remedy: ${advice}`,
    lesson: {
      summary: problem.cause,
      pattern: `Before dispatch: ${gist(advice)}`,
      antiPattern: `Starting a task while ${problem.cause}`,
    },
  };
}

function preflightProblem({ preflight }: Evidence): ToolProblem | undefined {
  const system = preflight?.systems.find((one) => problemsOf(one).length > 0);
  if (!system) return undefined;
  const advice = `Make the preflight of ${system.name} pass: ${problemsOf(system).join(", ")}.`;
  return { cause: `the system ${system.name} is not available`, advice, fix: null };
}

/** The error's own words may hold anything, so only their digest names it. */
function unknownProblem({ errorOutput, problem }: Evidence, failedCommand: string | undefined): ToolProblem {
  const headline = withoutIncidentals(failureHeadline(errorOutput || problem)).replace(/\S*[\\/]|\d+/g, "");
  return {
    cause: `${programOf(failedCommand ?? "") || "a tool"} fails with error ${causeDigest(headline)}`,
    advice: null,
    fix: null,
  };
}

/** The agent's text never reaches a shell. A leading `cd` within the project is understood, and nothing else of a shell's. */
function withoutShell(line: string, { root, transcript }: Evidence): { command: string[]; folder: string } | null {
  const [, target = ".", rest = ""] = /^(?:cd ([^\s&;]+) ?&& ?)?(.*)/.exec(coreCommand(line)) ?? [];
  const worked = transcript?.summary.cwd;
  const start = worked && isAbsolute(worked) && projectPath(root, worked) !== null ? worked : root;
  const folder = projectPath(root, resolve(start, target));
  const words = /[|&;<>$`*\n]/.test(rest.replace(/'[^']*'|"[^"$`]*"/g, "")) ? null : splitWords(rest);
  if (folder === null || !words?.[0]) return null;
  return { command: /^\w+=/.test(words[0]) ? ["env", ...words] : words, folder };
}
