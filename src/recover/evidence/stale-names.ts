import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Drift } from "../../drift/claim.ts";
import { type Stale, withEngine } from "../../drift/engine.ts";
import { readSince } from "../../drift/since.ts";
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
  const id = (await history.objects.idAt(head, home)) && history.files.get(home)?.id;
  const found = id
    ? await withEngine(view, { notes }, async (engine) =>
        engine.judge(await engine.readDocs([{ path: home, id, unnamedPath: "" }])),
      )
    : await judgeText(
        view,
        lines.join("\n"),
        await writtenAt(view, (await stat(join(root, plan.path))).mtimeMs),
        home,
        notes,
      );
  const placed = await Promise.all(
    found.filter(isStale).map(async ({ claim: { page, offset, reference }, drift }) => {
      const line = (await page.contents()).lineAt(offset);
      return own.has(lines[line - 1] ?? "") ? [{ name: reference.text, where: `${plan.path}:${line}`, drift }] : [];
    }),
  );
  return placed.flat();
}

const isStale = ({ outcome, drift }: Stale) => outcome === "stale" && drift.kind !== "deprecated";

async function judgeText(view: View, text: string, commit: string, home: string | null, notes: OutcomeNotes) {
  const since = await readSince(view.history, commit);
  return withEngine(view, { notes, since }, (engine) => engine.judge([engine.readText(text, commit, home)]));
}

async function inRequests(view: View, transcript: Transcript | null, notes: OutcomeNotes): Promise<Found[]> {
  if (!transcript) return [];
  const check = (text: string, commit: string) => judgeText(view, text, commit, null, notes);
  const started = await writtenAt(view, Date.parse(transcript.summary.started ?? "") || Date.now());
  const drifts = await check(transcript.requests.join("\n\n"), started);
  const sought = transcript.summary.stalls.find(({ kind }) => kind === "fruitless_search")?.subject;
  if (sought) drifts.push(...(await check(`\`${sought}\``, (await lastSeenAt(view, sought)) ?? started)));
  return drifts
    .filter(isStale)
    .map(({ claim, drift }) => ({ name: claim.reference.text, where: "The session", drift }));
}

/** An agent often looks for a name that was gone before it started. This is the commit before its latest removal. */
async function lastSeenAt({ repository, history, head }: View, name: string): Promise<string | undefined> {
  const oldest = (await history.mainline())[RECENT_COMMITS]?.id;
  const log = ["log", "-1", "--first-parent", "--no-textconv", "--format=%P", oldest ? `${oldest}..${head}` : head];
  const isFile = /\.[a-z]{1,4}$/.test(name);
  const files = ["--no-renames", "--diff-filter=D", "--", `:(top,glob)**/${name}`];
  const parents = await repository.git
    .with({ GIT_LITERAL_PATHSPECS: "0" })
    .ask([...log, ...(isFile ? files : [`-S${name}`, "--"])]);
  return parents?.match(/^\w+/)?.[0];
}

/** The last real commit at that time, else the first there is. */
async function writtenAt({ history, head }: View, milliseconds: number): Promise<string> {
  const commits = (await history.mainline()).slice(history.tip === head ? 0 : 1);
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
