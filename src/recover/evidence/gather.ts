import { open } from "node:fs/promises";
import { join } from "node:path";
import { Git } from "../../git/git.ts";
import { parseAccount } from "../../project/context-index/blocker.ts";
import { categoryIn } from "../../project/context-index/categories.ts";
import { assertInside, CONTEXT_INDEX, findProjectFile } from "../../project/context-index/folder.ts";
import { pathsIn } from "../../project/context-index/plan.ts";
import { loadSkillExtensions } from "../../project/context-index/skill-extensions.ts";
import type { Criterion } from "../../project/context-index/spec.ts";
import { unique } from "../../system/collections.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { decode } from "../../text/decode.ts";
import { withoutSecrets } from "../../text/redact.ts";
import { count } from "../../text/terminal.ts";
import type { PreflightReport } from "../preflight/report.ts";
import { sharedTerms } from "../terms.ts";
import { clip } from "../transcript/text.ts";
import { FROM_USER, type Subject } from "./detect.ts";
import { type Documents, readDocuments, repositoryFiles } from "./documents.ts";
import { findPacket, type Packet } from "./packet.ts";
import { findStaleNames, type StaleName } from "./stale-names.ts";

export interface Evidence extends Subject {
  packet: Packet;
  /** The spec's criteria that belong to the task. */
  criteria: Criterion[];
  /** What the agent said went wrong and said it needs, from all its accounts. */
  problem: string;
  need: string;
  /** Output of tools: code blocks in the accounts, the logs that they name, a transcript's failure. */
  errorOutput: string;
  /** The agent's uncommitted work. Null outside a git repository. */
  changes: { files: string[]; diff: string } | null;
  files: string[];
  documents: Documents;
  staleNames: StaleName[];
  preflight: PreflightReport | null;
  /** The project's standing instructions for recoveries. */
  extensions: string | null;
}

const LOG_TAIL_BYTES = 16_000;

export async function gather(
  subject: Subject,
  preflight: PreflightReport | null,
  notes: OutcomeNotes,
  asksModel: boolean,
): Promise<Evidence> {
  const { root, accounts, transcript } = subject;
  const joined = (parts: string[]) => withoutSecrets(parts.filter(Boolean).join("\n\n"));
  const problem = joined(accounts.map((account) => clip(account.problem, 20_000)));
  const blocks = [...problem.matchAll(/```.*\n([\s\S]*?)```/g)].map(([, block = ""]) => block);
  const errorLines =
    problem.replace(/```[\s\S]*?```/g, "").match(/^.*(\w*Error: |\bERR!|\bE[A-Z]{4,}\b|Cannot find|not found).*/gm) ??
    [];
  const failures = transcript?.summary.stalls.map(({ output }) => output ?? "") ?? [];
  const logs = await namedLogs(root, accounts.map(({ text }) => text).join("\n"));
  const files = await repositoryFiles(root);
  // The rules give a transcript with no stall no diagnosis, so it needs no documents.
  const isQuiet = transcript?.summary.stalls.length === 0 && accounts.length === 0 && !asksModel;
  noteSkippedLines(subject, notes);
  return {
    ...subject,
    packet: await findPacket(subject),
    criteria: criteriaOf(subject),
    problem,
    need: joined(accounts.map((account) => clip(account.need, 5000))),
    errorOutput: joined([...blocks, errorLines.join("\n"), ...logs, ...failures]),
    changes: await uncommittedWork(root, notes),
    files,
    documents: await readDocuments(
      root,
      isQuiet ? [] : files,
      accounts.map(({ source }) => source),
    ),
    staleNames: await findStaleNames(subject, notes),
    preflight,
    extensions: subject.hasIndex ? await loadSkillExtensions(root, "recover") : null,
  };
}

/** Adds what the user says about the stall, to be weighed like the agent's own account. */
export function withRemark(evidence: Evidence, remark: string): Evidence {
  const said = withoutSecrets(remark);
  const account = { ...parseAccount(FROM_USER, said), category: categoryIn(said) };
  return {
    ...evidence,
    accounts: [...evidence.accounts, account],
    need: `${said}\n\n${evidence.need}`,
    problem: `${said}\n\n${evidence.problem}`,
  };
}

function noteSkippedLines({ transcript }: Subject, notes: OutcomeNotes): void {
  const { unknown_lines = 0, unreadable_lines = 0, path = "", turns, calls } = transcript?.summary ?? {};
  if (turns === 0 && calls === 0 && unknown_lines + unreadable_lines > 0) {
    notes.notChecked(path, "none of its turns could be read. Describe the stall with --problem");
  }
  if (transcript?.damagedLine) {
    const why = "it is torn, too long or not JSON, and may decide the result. If the agent is at work, run this again";
    notes.notChecked(`${path}:${transcript.damagedLine}`, why);
  }
  if (unknown_lines > 0) notes.skipped(path, `${count(unknown_lines, "line")} of an unknown type`);
  if (unreadable_lines > 0) notes.skipped(path, `${count(unreadable_lines, "line")} torn, too long or not JSON`);
}

/** Those that the task cites by number; failing that, those that share its words. */
function criteriaOf({ spec, task, plan }: Subject): Criterion[] {
  if (!spec || !task) return spec?.criteria ?? [];
  const own = numbersCitedIn(task.text);
  const cited = own.size > 0 ? own : numbersCitedIn(task.context ?? "");
  if (cited.size > 0) return spec.criteria.filter(({ id }) => cited.has(Number(id.slice(3))));
  if (plan?.tasks.length === 1 || /\ball (acceptance )?criteria/i.test(`${task.text} ${task.context}`))
    return spec.criteria;
  return spec.criteria.filter(({ text }) => sharedTerms(text, task.text) >= 2 || sharedTerms(text, task.title) >= 1);
}

/** `criteria 1-3, 5` and `AC-4`. */
export function numbersCitedIn(text: string): Set<number> {
  const lists = text.match(/\b(?:criteri(?:a|on)|ACs?)[ :#-]*\d+(?:\s*(?:[,–-]|to|and)\s*(?:AC-?)?\d+)*/gi) ?? [];
  const ranges = lists.flatMap((list) => [
    ...list.replace(/AC-?/gi, "").matchAll(/(\d{1,3})(?:\s*(?:[–-]|to)\s*(\d{1,3}))?/g),
  ]);
  return new Set(
    ranges.flatMap(([, first, last = first]) =>
      Array.from({ length: Number(last) - Number(first) + 1 }, (_, step) => Number(first) + step),
    ),
  );
}

/** The ends of the project's log files that the text names. */
async function namedLogs(root: string, text: string): Promise<string[]> {
  const names = pathsIn(text.replace(/[`()"']/g, " ")).filter((name) =>
    /\.(log|out|err)$|(log|output|error)s?\.txt$/i.test(name),
  );
  const logs: string[] = [];
  for (const name of unique(names).slice(0, 5)) {
    const path = await findProjectFile(root, root, name);
    if (path) logs.push(await tailOf(root, path).catch(() => ""));
  }
  return logs;
}

async function tailOf(root: string, path: string): Promise<string> {
  await assertInside(root, path);
  const file = await open(join(root, path));
  try {
    const position = Math.max(0, (await file.stat()).size - LOG_TAIL_BYTES);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(LOG_TAIL_BYTES), 0, LOG_TAIL_BYTES, position);
    return decode(buffer.subarray(0, bytesRead)) ?? "";
  } finally {
    await file.close();
  }
}

async function uncommittedWork(root: string, notes: OutcomeNotes): Promise<Evidence["changes"]> {
  const git = new Git(root);
  const untracked = await git.ask(["ls-files", "-z", "--others", "--exclude-standard"]);
  if (untracked === null) {
    notes.skipped("git state", "this folder is not in a git repository");
    return null;
  }
  // `git diff` would refresh the index, which is the user's.
  const diff = ["-c", "diff.autoRefreshIndex=false", "diff", "--no-ext-diff", "--no-textconv", "--relative"];
  const counted = (await git.ask([...diff, "--numstat", "--no-renames", "-z", "HEAD"])) ?? "";
  const tracked = counted.split("\0").flatMap((row) => (row.startsWith("0\t0\t") ? [] : row.split("\t").slice(2)));
  const isWork = (path: string) => path !== "" && !path.startsWith(`${CONTEXT_INDEX}/`);
  const shown = tracked.filter(isWork).slice(0, 30);
  const patch = shown.length > 0 ? await git.ask([...diff, "HEAD", "--", ...shown]) : null;
  return {
    files: [...tracked, ...untracked.split("\0")].filter(isWork).sort(),
    diff: clip(withoutSecrets(patch ?? ""), 8000),
  };
}
