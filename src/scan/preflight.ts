import { constants } from "node:fs";
import { access, mkdir, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { uncommittedPaths } from "../git/working-tree.ts";
import { connectGitHub } from "../github/client.ts";
import { GitHubError } from "../github/errors.ts";
import { getRepository } from "../github/repository.ts";
import { isOwnRecord } from "../project/file-roles.ts";
import type { RunRequest } from "../runs/start.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { findExecutable, isExecutable } from "../system/executables.ts";
import { isUnder } from "../text/paths.ts";
import { firstFew } from "../text/terminal.ts";
import { splitWords } from "../text/words.ts";
import type { ScanBrief } from "./context.ts";
import { DEFAULT_MAX_ISSUES, type ScanOptions } from "./options.ts";
import { aim, type Orientation, orient, pathInRepository } from "./plan/orient.ts";
import { nameOf } from "./plan/target.ts";
import { mergeShards } from "./shards.ts";

/** Settles all that can stop a scan, before a run exists and before any job is paid for. */
export async function prepareScan(options: ScanOptions): Promise<RunRequest<ScanBrief>> {
  const orientation = await orient(options);
  const { repository, config, policy, slug, consent, now, notes } = orientation;
  if (consent.requires_operator_consent) {
    throw new SignalboxError(`--live lacks consent for ${consent.missing_scope.join(", ")}. ${consent.consent_prompt}`);
  }
  const { live = false, cwd = "." } = options;
  const save = options.save === undefined ? null : await writableFile(resolve(cwd, options.save));
  const shardFiles = options.merge?.map((path) => resolve(cwd, path));
  const delegate = options.delegate === undefined ? null : delegateCommand(options.delegate, cwd);
  const merged = shardFiles && (await mergeShards(shardFiles));
  await requireCleanTree(orientation, live, shardFiles ?? (save ? [save] : []));
  if (live) await requireIssueAccess(orientation);

  const { target, selection } = await aim(orientation, options);
  if (merged && merged.commit !== target.commit) {
    const [theirs, ours] = [merged.commit.slice(0, 12), target.commit.slice(0, 12)];
    throw new SignalboxError(
      `The shards are from another commit, ${theirs}, than ${options.at ?? nameOf(target)} (${ours}). Scan again, or pass --at ${theirs}.`,
    );
  }
  const { warnings, not_checked } = notes.outcome();
  const work = {
    live,
    policy,
    slug,
    selection,
    refute: options.refute ?? true,
    setupNetwork: options.setupNetwork ?? false,
    fresh: options.fresh ?? false,
    maxIssues: options.maxIssues ?? DEFAULT_MAX_ISSUES,
    publishSecurity: options.publishSecurity ?? false,
    delegate,
    save,
    merged: merged?.harvest ?? null,
  };
  const brief: ScanBrief = {
    ...work,
    codename: `REGRESSION-${now.toISOString().replace(/[-:]|\.\d+/g, "")}`,
    fetchedAt: merged?.fetchedAt ?? now.toISOString(),
    consent,
    config,
    target,
    notChecked: [...not_checked, ...(merged?.notChecked ?? [])],
  };
  const identity = [target.commit, work];
  return { repository, config, options: brief, commit: target.commit, identity, mayOverlap: true, warnings };
}

async function requireCleanTree({ repository, policy, notes }: Orientation, live: boolean, ownFiles: string[]) {
  const own = [
    policy.activityFolder,
    ...(await Promise.all(ownFiles.map((path) => pathInRepository(repository, path)))),
  ];
  const isOurs = (path: string) => isOwnRecord(path) || own.some((place) => place && isUnder(place, path));
  const dirty = (await uncommittedPaths(repository)).filter((path) => !isOurs(path));
  if (dirty.length === 0) return;
  const fact = `The working tree is dirty (${firstFew(dirty, 1)})`;
  if (live) throw new SignalboxError(`${fact}. Commit or stash that before a live scan.`);
  notes.warn(`${fact}. Uncommitted changes are not scanned, and --live would refuse to start.`);
}

async function requireIssueAccess({ repository, slug }: Orientation): Promise<void> {
  const github = await connectGitHub(repository.git, { repo: slug ?? undefined });
  if (!github.hasToken) throw new SignalboxError("--live needs a GitHub token. Set GH_TOKEN, or run `gh auth login`.");
  const { has_issues, archived } = await getRepository(github).catch((error) => {
    throw error instanceof GitHubError
      ? new SignalboxError(`Cannot file issues in ${github.slug}. ${error.message}`)
      : error;
  });
  if (has_issues && !archived) return;
  const fact = archived ? "is archived" : "has issues turned off";
  throw new SignalboxError(`${github.slug} ${fact}. Name another repository with --repo, or leave out --live.`);
}

/** The delegate runs at the top of the repository, so a program named from the caller's folder is made absolute. */
function delegateCommand(delegate: string | string[], cwd: string): string[] {
  const [program, ...args] = (typeof delegate === "string" ? splitWords(delegate) : delegate) ?? [];
  if (!program) throw new SignalboxError("--delegate needs a program, with every quote closed.");
  const path = /[\\/]/.test(program) ? resolve(cwd, program) : findExecutable(program)?.path;
  if (path && isExecutable(path)) return [path, ...args];
  throw new SignalboxError(`--delegate cannot run ${program}. Check that it exists and is executable.`);
}

async function writableFile(path: string): Promise<string> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await access(dirname(path), constants.W_OK);
  } catch (error) {
    throw new SignalboxError(`--save cannot write ${path} (${messageOf(error)}). Name another file.`);
  }
  if ((await stat(path).catch(() => null))?.isDirectory())
    throw new SignalboxError(`--save ${path} is a folder. Name a file.`);
  return path;
}
