import { realpath } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { openRepository, type Repository } from "../../git/repository.ts";
import { findSlug, remoteOf } from "../../github/address.ts";
import { type Consent, resolveConsent } from "../../project/keel/consent.ts";
import { SignalboxError } from "../../system/errors.ts";
import { readerOf } from "../../system/files.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { joinInside } from "../../text/paths.ts";
import { type PlanOptions, parseShard, type Shard } from "../options.ts";
import type { Selection } from "./jobs.ts";
import { loadProject, type Project } from "./policy.ts";
import { changedPaths, findTarget, type Target } from "./target.ts";

/** What is known before anything is fetched or written. */
export interface Orientation extends Project {
  repository: Repository;
  /** `owner/name`. Null when nothing names a repository on GitHub. */
  slug: string | null;
  consent: Consent;
  shard: Shard | null;
  now: Date;
  notes: OutcomeNotes;
}

export async function orient(options: PlanOptions): Promise<Orientation> {
  const shard = parseShard(options.shard);
  const now = new Date();
  const notes = new OutcomeNotes();
  const repository = await openRepository(options.cwd ?? process.cwd());
  const project = await loadProject(readerOf(repository.root), notes.warn);
  // keel's file comes last: in a fork, it still names the repository that was forked.
  const slug = (await findSlug(repository.git, options.repo)) ?? project.policy.slug;
  const context = { project: project.keel, env: process.env, target: slug ?? repository.root, now };
  return { ...project, repository, slug, consent: resolveConsent(options, context), shard, now, notes };
}

/** Fetches the base branch, and works out which part of it is meant. */
export async function aim(
  { repository, policy, slug, shard, notes }: Orientation,
  options: PlanOptions,
): Promise<{ target: Target; selection: Selection }> {
  const remote = slug ? await remoteOf(repository.git, slug) : undefined;
  const target = await findTarget(repository, { branch: policy.baseBranch, remote }, options, notes);
  const selection = {
    changed: await changedPaths(repository, target, options),
    areas: options.area ?? null,
    paths: options.paths ? await Promise.all(options.paths.map((typed) => fromRoot(repository, typed))) : null,
    shard,
  };
  return { target, selection };
}

async function fromRoot(repository: Repository, typed: string): Promise<string> {
  const path = await pathInRepository(repository, typed);
  if (path === null) throw new SignalboxError(`${typed} is outside the repository. Name a path inside it.`);
  return path;
}

/** A path that the user typed, from the repository's root. Null when it lies outside. */
export async function pathInRepository({ root, prefix }: Repository, typed: string): Promise<string | null> {
  const top = await realpath(root);
  const absolute = isAbsolute(typed) ? await realpath(typed).catch(() => typed) : resolve(top, prefix, typed);
  return joinInside("", relative(top, absolute).replaceAll(sep, "/"));
}
