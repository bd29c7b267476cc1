import type { AffectedSection } from "../check/prose/result.ts";
import type { CheckResult, DocFinding, SpecDrift } from "../check/result.ts";
import { Git } from "../git/git.ts";
import { findCommit, openRepository, type Repository } from "../git/repository.ts";
import { withView } from "../git/view.ts";
import { uncommittedPaths } from "../git/working-tree.ts";
import { logHookFault } from "../system/hook-log.ts";
import { OutcomeNotes } from "../system/outcome.ts";

/** Each costs the agent a read, so it hears of few, and only of those that are closely tied to its changes. */
const MOST_SECTIONS = 3;
const LEAST_SCORE = 0.8;

/** The repository as the conversation found it. */
export interface Start {
  head: string;
  /** How many entries HEAD's reflog had. */
  moves: number;
  /** The identities of the drift that uncommitted work had already caused. */
  drift: string[];
}

export interface OwnDrift {
  since: string;
  docs: DocFinding[];
  specs: SpecDrift[];
  /** Sections whose code changed, and that nobody has edited since. They may well still be true. */
  sections: AffectedSection[];
}

export async function readStart(root: string): Promise<Start> {
  const repository = await openRepository(root);
  const [changed, moves] = await Promise.all([uncommittedPaths(repository), movesOfHead(repository.git)]);
  const found = changed.length > 0 ? await checkSince(repository, repository.head) : null;
  const specs = found?.specs?.drifts.flatMap((drift) => drift.changes.map((change) => specIdentity(drift, change)));
  return {
    head: repository.head,
    moves: moves.length,
    drift: [
      ...(found?.docs.map(docIdentity) ?? []),
      ...(specs ?? []),
      ...(found?.sections.flatMap(sectionIdentities) ?? []),
    ],
  };
}

/** The drift that the conversation has caused, less that for whose identity `isNew` says no. It is asked once for each. */
export async function ownDrift(
  root: string,
  start: Start | null,
  isNew: (identity: string) => boolean,
): Promise<OwnDrift> {
  const git = new Git(root);
  const [repository, started] = await Promise.all([openRepository(root), start && findCommit(git, start.head)]);
  const since = started ?? "HEAD";
  const { docs, specs, sections } = await checkSince(repository, since);
  const causes = [
    ...docs,
    ...(specs?.drifts.flatMap(({ changes }) => changes) ?? []),
    ...sections.flatMap(({ commits }) => commits),
  ];
  const isOwn = start && causes.some(({ commit }) => commit) ? await ownCommits(git, start) : () => true;
  const answers = new Map(start?.drift.map((identity) => [identity, false]));
  const counts = (identity: string, commit: string | null) => {
    if (commit && !isOwn(commit)) return false;
    if (!answers.has(identity)) answers.set(identity, isNew(identity));
    return answers.get(identity);
  };
  const isUnreported = ({ file, line, end_line }: AffectedSection) =>
    !docs.some((finding) => finding.file === file && finding.line >= line && finding.line <= end_line);
  const isTheAgents = (section: AffectedSection) =>
    section.commits.some(({ commit }) => !commit || isOwn(commit)) &&
    sectionIdentities(section).some((identity) => !start?.drift.includes(identity));
  // The best are taken before those already told of are dropped, or each stop would bring up the next few.
  const best = sections.filter(isTheAgents).slice(0, MOST_SECTIONS);
  return {
    since,
    sections: best.filter(
      (one) => !one.edited && isUnreported(one) && counts(`section ${one.file} ${one.heading}`, null),
    ),
    docs: docs.filter((finding) => counts(docIdentity(finding), finding.commit)),
    specs: (specs?.drifts ?? []).filter(
      (drift) => drift.changes.filter((change) => counts(specIdentity(drift, change), change.commit)).length > 0,
    ),
  };
}

async function checkSince(
  repository: Repository,
  since: string,
): Promise<Pick<CheckResult, "docs" | "specs"> & Pick<OwnDrift, "sections">> {
  const notes = new OutcomeNotes();
  // They load while git records the working tree.
  const loading = Promise.all([import("../check/check-view.ts"), import("../check/prose/affected.ts")]);
  const [result, { sections }] = await withView(repository, { notes }, async (view) => {
    const [{ checkView }, { affectedInView }] = await loading;
    return Promise.all([checkView(view, { since }, notes), affectedInView(view, { since }, new OutcomeNotes())]);
  });
  for (const { what, why } of notes.outcome().not_checked)
    logHookFault(repository.root, `Not checked: ${what}: ${why}.`);
  return { ...result, sections: sections.filter(({ score }) => score >= LEAST_SCORE) };
}

/** Without the line and the commit, which change as the work goes on. */
function docIdentity({ file, reference }: DocFinding): string {
  return `doc ${file} ${reference}`;
}

function sectionIdentities({ file, heading, changes }: AffectedSection): string[] {
  return changes.map((change) => `section ${file} ${heading} ${change.file} ${change.definition}`);
}

function specIdentity({ spec_id }: SpecDrift, { file, definition }: SpecDrift["changes"][number]): string {
  return `spec ${spec_id} ${file} ${definition}`;
}

/** Newest first: the time at which the commit that HEAD moved to was first written, and what moved it. */
async function movesOfHead(git: Git): Promise<string[]> {
  return (await git.ask(["log", "--walk-reflogs", "--format=%at %ae %gs", "HEAD", "--"]))?.match(/.+/g) ?? [];
}

/**
 * A pull, a merge or a change of branch brings in commits that are not the agent's. The reflog tells which were made
 * here since the start, and their author and time outlast a rebase. With no reflog, every commit counts.
 */
async function ownCommits(git: Git, start: Start): Promise<(commit: string) => boolean> {
  const [moves, range] = await Promise.all([
    movesOfHead(git),
    git.run(["log", "--format=%H %at %ae", `${start.head}..HEAD`, "--"]),
  ]);
  if (moves.length <= start.moves) return () => true;
  const made = moves
    .slice(0, moves.length - start.moves)
    .flatMap((move) => /^\d+ \S*(?= (commit|commit \(amend\)|revert):)/.exec(move)?.[0] ?? []);
  const own = [...range.matchAll(/^(\w+) (.*)$/gm)].filter(([, , authorship = ""]) => made.includes(authorship));
  return (commit) => own.some(([, id]) => id?.startsWith(commit));
}
