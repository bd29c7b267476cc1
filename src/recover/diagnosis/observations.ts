import { posix } from "node:path";
import { readText } from "../../project/context-index/folder.ts";
import { packageManagerOf, readManifest } from "../../project/manifest.ts";
import type { Passage } from "../evidence/documents.ts";
import type { Evidence } from "../evidence/gather.ts";
import { type FoundAnswer, findAnswer, questionsOf } from "./missing-passage.ts";
import { conflictingRequirements, type VagueCriterion, vagueCriteria } from "./requirements.ts";
import { knownToolProblem, type Tooling, type ToolProblem } from "./tool-errors.ts";

/** What the evidence shows, for every category. The rules weigh these, and the corrections build on them. */
export interface Observations {
  questions: string[];
  answer: FoundAnswer | undefined;
  /** A file whose name is what a transcript's agent searched for in vain. */
  soughtFile: string | undefined;
  vague: VagueCriterion[];
  /** The sides of a conflict, each a line of a document. */
  conflict: Passage[];
  tool: (ToolProblem & { line: string }) | undefined;
  /** As the agent wrote it, for a shell. */
  failedCommand: string | undefined;
}

const RUNNERS =
  /^(cd |[A-Z_]+=|\.\/|(npm|npx|pnpm|yarn|bun|node|deno|python3?|pytest|uv|poetry|tox|go|cargo|make|mise|just|mvn|gradle|dotnet|bundle|rake|composer|docker|tsc|vitest|jest|eslint|prisma|sh|bash)( |$))/;

export async function observe(evidence: Evidence): Promise<Observations> {
  const questions = questionsOf(evidence);
  return {
    questions,
    answer: findAnswer(evidence, questions),
    soughtFile: soughtFile(evidence),
    vague: vagueCriteria(evidence),
    conflict: conflictingRequirements(evidence),
    tool: knownToolProblem(`${evidence.errorOutput}\n${evidence.problem}`, await toolingOf(evidence)),
    failedCommand: failedCommand(evidence),
  };
}

function soughtFile({ transcript, files }: Evidence): string | undefined {
  const sought = transcript?.summary.stalls.find(({ kind }) => kind === "fruitless_search")?.subject;
  const bare = (name: string) =>
    posix
      .parse(name)
      .name.toLowerCase()
      .replace(/[^a-z\d]/g, "");
  return sought ? files.find((path) => bare(path) === bare(sought)) : undefined;
}

async function toolingOf({ root, files }: Evidence): Promise<Tooling> {
  const manifest = readManifest("package.json", (await readText(root, "package.json").catch(() => null)) ?? "");
  return {
    packageManager: packageManagerOf((path) => files.includes(path)),
    dependencies: manifest?.dependencies ?? [],
    files,
  };
}

/** A line behind a `$`, or a code span that runs something. One that is said to fail wins over one that was tried as a cure. */
function failedCommand({ transcript, problem, errorOutput }: Evidence): string | undefined {
  const repeated = transcript?.summary.stalls.find(({ output }) => output !== null);
  if (repeated) return repeated.command ?? undefined;
  const prompted = /^\s*(?:\$|Command:) +`?([^`\n]+)/m.exec(`${problem}\n${errorOutput}`)?.[1];
  const spans = [...problem.matchAll(/(?<!`)`([^`\n]+)`(?=(.{0,30}))/g)];
  const commands = spans.filter(([, span = ""]) => RUNNERS.test(span));
  const failing = commands.find(([, , after = ""]) => /\b(fail|exit|crash|error|die|thr[eo]w)/i.test(after));
  return (failing?.[1] ?? prompted ?? commands[0]?.[1])?.trim();
}
