import { stat } from "node:fs/promises";
import { join } from "node:path";
import { findDrift } from "../../drift/find-drift.ts";
import { dateInPages } from "../../drift/history/dating.ts";
import { readDocument } from "../../drift/reading/document.ts";
import type { Drift } from "../../drift/reference.ts";
import { findTextDrift } from "../../drift/text-drift.ts";
import { FETCH_HISTORY, openRepository } from "../../git/repository.ts";
import { type View, withView } from "../../git/view.ts";
import type { Plan, PlanTask } from "../../project/context-index/plan.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import type { Transcript } from "../transcript/session.ts";
import type { Subject } from "./detect.ts";

/** Something that the task names, which the code had when the task was written and does not have now. */
export interface StaleName {
  name: string;
  /** Such as "is now `sumLines`". */
  fate: string;
  /** Null for a change that is not committed. */
  commit: string | null;
  where: string;
}

/** How far back a name that an agent sought is traced. */
const RECENT_COMMITS = 500;

type Found = { name: string; where: string; drift: Drift };

export async function findStaleNames(
  { root, plan, task, transcript }: Subject,
  notes: OutcomeNotes,
): Promise<StaleName[]> {
  if (!task && !transcript?.summary.stalls.length) return [];
  const repository = await openRepository(root).catch((error) => {
    if (!(error instanceof SignalboxError)) throw error;
    notes.skipped("drift", "there is no git history to check the task against");
    return null;
  });
  if (!repository) return [];
  if (repository.shallowEdge.size > 0) notes.notChecked("drift in the task's text", FETCH_HISTORY);
  return withView(repository, { notes }, async (view) => {
    const found =
      plan && task ? await inTask(view, root, plan, task, notes) : await inRequests(view, transcript, notes);
    const names = found.map(({ name, where, drift }) => ({
      name,
      where,
      fate: fateOf(drift),
      commit: drift.commit === view.history.tip && drift.commit !== view.head ? null : drift.commit,
    }));
    const distinct = names.filter(({ name }, index) => names.findIndex((other) => other.name === name) === index);
    // A request often names what it wants removed, so in a transcript only what the agent tripped over counts.
    return task
      ? distinct
      : distinct.filter((stale) => isRaised({ transcript, problem: "", need: "", errorOutput: "" }, stale));
  });
}

/** A committed plan is dated line by line from its history. One that git does not have is as old as its file. */
async function inTask(view: View, root: string, plan: Plan, task: PlanTask, notes: OutcomeNotes): Promise<Found[]> {
  const { history, repository, head } = view;
  const home = repository.prefix + plan.path;
  const { lines } = plan.outline;
  const own = new Set(`${task.text}\n${task.context ?? ""}`.split("\n"));
  const page = lines.join("\n");
  const citations = readDocument(page, { dialect: "markdown", withPast: true })
    .filter(({ line }) => own.has(lines[line - 1] ?? ""))
    .map((placed) => ({ ...placed, home, page }));
  const isCommitted = (await history.snapshot(head)).file(home) && history.files.has(home);
  const saved = isCommitted ? undefined : writtenAt(view, (await stat(join(root, plan.path))).mtimeMs);
  const date = async (suspects: typeof citations) =>
    saved ? new Map(suspects.map((one) => [one, { commit: saved, home }])) : dateInPages(history, suspects);
  const { drifts } = await findDrift(history, citations, date, notes);
  return [...drifts].map(([{ reference, line }, drift]) => ({
    name: reference.text,
    where: `${plan.path}:${line}`,
    drift,
  }));
}

async function inRequests(view: View, transcript: Transcript | null, notes: OutcomeNotes): Promise<Found[]> {
  if (!transcript) return [];
  const check = (text: string, commit: string) => findTextDrift(view.history, text, { commit, home: null }, notes);
  const started = writtenAt(view, Date.parse(transcript.summary.started ?? "") || Date.now());
  const drifts = await check(transcript.requests.join("\n\n"), started);
  const sought = transcript.summary.stalls.find(({ kind }) => kind === "fruitless_search")?.subject;
  if (sought) drifts.push(...(await check(`\`${sought}\``, (await lastSeenAt(view, sought)) ?? started)));
  return drifts.map((drift) => ({ name: drift.reference, where: "The session", drift }));
}

/** An agent often looks for a name that was gone before it started. This is the commit before its latest removal. */
async function lastSeenAt({ repository, history, head }: View, name: string): Promise<string | undefined> {
  const oldest = history.mainline[RECENT_COMMITS]?.id;
  const log = ["log", "-1", "--first-parent", "--no-textconv", "--format=%P", oldest ? `${oldest}..${head}` : head];
  const isFile = /\.[a-z]{1,4}$/.test(name);
  const files = ["--no-renames", "--diff-filter=D", "--", `:(top,glob)**/${name}`];
  const parents = await repository.git
    .with({ GIT_LITERAL_PATHSPECS: "0" })
    .ask([...log, ...(isFile ? files : [`-S${name}`, "--"])]);
  return parents?.match(/^\w+/)?.[0];
}

/** The last real commit at that time, else the first there is. */
function writtenAt({ history, head }: View, milliseconds: number): string {
  const commits = history.mainline.slice(history.tip === head ? 0 : 1);
  return (commits.find(({ time }) => time * 1000 <= milliseconds) ?? commits.at(-1))?.id ?? head;
}

function fateOf({ successor, movedTo, value }: Drift): string {
  if (successor) return `is now \`${successor.text}\``;
  if (movedTo) return `is now in \`${movedTo}\``;
  return value ? `is now ${value}` : "no longer exists";
}

export function describeStale({ name, fate, commit, where }: StaleName): string {
  return `${where} names \`${name}\`, which ${fate} (${commit ? `commit ${commit.slice(0, 10)}` : "not committed yet"}).`;
}

interface Said extends Pick<Subject, "transcript"> {
  problem: string;
  need: string;
  errorOutput: string;
}

/** Whether the agent tripped over this name, and did not just have it in its task. */
export function isRaised({ problem, need, errorOutput, transcript }: Said, { name }: StaleName): boolean {
  const stalls = transcript?.summary.stalls.map(({ summary }) => summary) ?? [];
  const said = [problem, need, errorOutput, ...stalls].join("\n");
  const bare = name.replace(/\/$|\(.*|:\d.*/g, "").replace(/^.*\//, "");
  const stem = bare.replace(/\.[a-z]{1,4}$/, "");
  const words: string[] = said.match(/[\w$-]+/g) ?? [];
  // A file's stem alone is often an ordinary word, so it counts only as the end of a path.
  return stem === bare
    ? words.includes(bare.split(".").at(-1) ?? bare)
    : said.includes(bare) || said.includes(`/${stem}'`) || said.includes(`/${stem}"`);
}
