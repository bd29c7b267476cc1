import { type CommitFiles, withCommitFiles } from "../../git/commit-files.ts";
import { openRepository, type Repository } from "../../git/repository.ts";
import { loadConfig } from "../../project/config.ts";
import { resolveSettings } from "../../runs/settings.ts";
import type { RunRequest } from "../../runs/start.ts";
import { readerOf } from "../../system/files.ts";
import { withScratchFolder } from "../../system/folders.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import type { ReviewOptions } from "../options.ts";
import { fetchPullRequest } from "../pull-request/fetch.ts";
import { requirePostable } from "../pull-request/post.ts";
import { findRounds } from "../rounds.ts";
import { parseArguments } from "./arguments.ts";
import { assemble } from "./assemble.ts";
import type { PreparedReview } from "./prepared.ts";
import { localRange, pullRange, recordTest } from "./range.ts";
import { commitRules, workingTreeRules } from "./rules.ts";

/**
 * Settles all that comes before the first lane, apart from the health of the base, and calls no agent. The request is
 * ready for `launch` or `startRun`. A snapshot's objects last as long as `use`, and a run keeps its own copy.
 */
export async function withPreparedReview<T>(
  options: ReviewOptions,
  use: (request: RunRequest<PreparedReview>) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (folder) => {
    const repository = await openRepository(options.cwd ?? ".");
    const { prepared, extraObjects } = await prepare(repository, options, folder);
    const { config, warnings, head_commit, base_commit, rounds, plan, lanes, spec, focus } = prepared;
    const identity = [base_commit, head_commit, rounds.folder, plan, lanes, spec, focus];
    return use({ repository, config, options: prepared, commit: head_commit, extraObjects, identity, warnings });
  });
}

async function prepare(repository: Repository, options: ReviewOptions, folder: string) {
  const { root, git } = repository;
  const given = parseArguments(options);
  if (options.post) await requirePostable(git, options);
  const notes = new OutcomeNotes();
  const { warn } = notes;
  const rounds = await findRounds(repository, options);
  const pull =
    options.pr === undefined
      ? null
      : await fetchPullRequest(git, options.pr, { repo: options.repo, signal: options.signal, warn });
  const rulesCommit = pull?.base_tip ?? (repository.bare ? repository.head : null);

  const withRulesFiles = <T>(use: (files: CommitFiles | null) => Promise<T>) =>
    rulesCommit ? withCommitFiles(git, rulesCommit, use) : use(null);
  return withRulesFiles(async (rulesFiles) => {
    const committed = rulesFiles && commitRules(git, rulesFiles);
    const config = await loadConfig(committed?.read ?? readerOf(root), warn);
    const isRecord = recordTest(rounds);
    const choice = {
      scope: given.scope,
      baseBranch: config.base_branch ?? null,
      isRecord,
      folder: () => folder,
      notes,
    };
    const range = await (pull ? pullRange(repository, pull, choice) : localRange(repository, choice));
    const assembled = await withCommitFiles(range.repository.git, range.base.forkPoint, (base) =>
      withCommitFiles(range.repository.git, range.head, (head) => {
        const rules = committed ?? workingTreeRules(root, head.entries.keys(), notes);
        return assemble({ options, given, range, sides: { base, head }, rules, config, rounds, pull, isRecord, notes });
      }),
    );

    const { maxJobs } = await resolveSettings({ maxJobs: options.maxJobs }, config, root, warn);
    const { jobs } = assembled.plan;
    if (jobs > maxJobs)
      warn(
        `The ${jobs} lanes are more than --max-jobs allows (${maxJobs}). Raise it, or narrow the review with --paths.`,
      );
    const { warnings, skipped, not_checked } = notes.outcome();
    const prepared: PreparedReview = {
      ...assembled,
      post: options.post ?? false,
      warnings,
      skipped,
      not_checked,
    };
    return { prepared, extraObjects: range.objectDirectory ?? undefined };
  });
}
