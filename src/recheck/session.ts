import { type BaseBranch, fetchBaseBranch } from "../git/base-branch.ts";
import { openRepository, type Repository, requireCommit } from "../git/repository.ts";
import { withView } from "../git/view.ts";
import { findSlug, remoteOf } from "../github/address.ts";
import { connectGitHub, type GitHub } from "../github/client.ts";
import { loadConfig } from "../project/config.ts";
import { readerOf } from "../system/files.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { stepReporter } from "../system/progress.ts";
import { chooseRepository } from "./from-github.ts";
import { type Judged, judgeIssues, type RecheckProgress } from "./judge.ts";
import type { RecheckOptions } from "./options.ts";
import type { Subject } from "./subject.ts";

/** What the steps of one recheck share. */
export interface Session {
  options: RecheckOptions;
  repository: Repository;
  /** Null when the issues come from a file. */
  github: GitHub | null;
  slug: string | null;
  notes: OutcomeNotes;
  /** Also the points at which an abort takes effect. */
  onProgress(progress: RecheckProgress): void;
}

export async function openSession(options: RecheckOptions, slugInUrl: string | undefined): Promise<Session> {
  const { cwd = process.cwd(), from, onWait: announce, signal } = options;
  signal?.throwIfAborted();
  const step = stepReporter(options);
  const repository = await openRepository(cwd);
  const { git } = repository;
  const repo = from === undefined ? await chooseRepository(git, options.repo, slugInUrl) : options.repo;
  const github = from === undefined ? await connectGitHub(git, { repo, announce, signal }) : null;
  return {
    options,
    repository,
    github,
    slug: github?.slug ?? (await findSlug(git, repo, { offline: true })),
    notes: new OutcomeNotes(),
    onProgress: ({ phase, done, total }) => step(phase, done, total),
  };
}

export async function fetchBase({ repository, slug, notes }: Session): Promise<BaseBranch> {
  const config = await loadConfig(readerOf(repository.root), notes.warn);
  const remote = slug ? await remoteOf(repository.git, slug) : undefined;
  return fetchBaseBranch(repository.git, { branch: config.base_branch, remote });
}

/** Against `base`, or without one against what the caller has or named. */
export async function judgeAgainst(base: BaseBranch | null, subjects: Subject[], session: Session): Promise<Judged[]> {
  const { options, repository, notes } = session;
  const since = options.since === undefined ? null : await requireCommit(repository, options.since, "--since");
  return withView(repository, { at: base?.commit ?? options.at, notes }, (view) =>
    judgeIssues(subjects, { ...session, view, since }),
  );
}
