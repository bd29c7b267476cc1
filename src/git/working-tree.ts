import { accessSync, constants, lstatSync, mkdirSync, readFileSync, readlinkSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { mapLimited } from "../system/collections.ts";
import { hasCode } from "../system/errors.ts";
import { isInside } from "../system/files.ts";
import { realPathOrNull } from "../system/state-folder.ts";
import { parseDiff } from "./diffs.ts";
import type { Git } from "./git.ts";
import { type Commit, MAX_FILE_BYTES, OVERSIZE_STAND_IN } from "./objects.ts";
import { findCommit, type Repository } from "./repository.ts";
import { type Entry, LINK_MODE, SUBMODULE_MODE, writeTree } from "./tree.ts";

export interface WorkingTreeCommit {
  /** A child of HEAD, or HEAD itself when nothing differs. The same files on the same HEAD give the same id. */
  commit: string;
  /** Holds the objects that the repository lacks. Null when there are none. */
  objectDirectory: string | null;
  conflicted: string[];
  /** Changed files that could not be opened. They are left as HEAD has them. */
  unreadable: string[];
}

export interface WorkingTreeOptions {
  /** Called at most once, for a folder outside the repository in which to keep the new objects. */
  folder: () => string;
  /** Paths that are left as HEAD has them. */
  leaveOut?: (path: string) => boolean;
}

const SUBJECT = "Uncommitted changes";
const MANY_FILES = 100;
const PACK_BYTES = 64 * 1024 * 1024;
const STATUS = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];

/** Claude Code's sandbox mounts /dev/null over absent files such as `.bashrc`, which git then lists as untracked. */
async function statusRecords(git: Git): Promise<string[]> {
  const records = await git.records(STATUS);
  const isDevice = (record: string) =>
    record.startsWith("??") &&
    lstatSync(join(git.cwd, record.slice(3)), { throwIfNoEntry: false })?.isCharacterDevice();
  return records.filter((record) => !isDevice(record));
}

/** Whether it records a working tree or an index. Those have no date, so that the same files give the same id. */
export function isUncommitted({ time, subject }: Commit): boolean {
  return time === 0 && subject === SUBJECT;
}

/** The paths that differ from HEAD, staged or not, and the untracked ones that are not ignored. */
export async function uncommittedPaths({ git, bare }: Repository): Promise<string[]> {
  return bare ? [] : (await statusRecords(git)).map((record) => record.slice(3));
}

/**
 * Records the working tree (tracked and untracked files, not ignored ones) as a commit, so that it
 * can be read and compared like any other. Nothing is written in the repository.
 */
export async function commitWorkingTree(
  repository: Repository,
  options: WorkingTreeOptions,
): Promise<WorkingTreeCommit> {
  const git = withoutFilters(repository);
  const records = (await statusRecords(git)).filter((record) => !options.leaveOut?.(record.slice(3)));
  const conflicted = records.filter((record) => /^(U.|.U|AA|DD)/.test(record)).map((record) => record.slice(3));
  if (records.length === 0) return { commit: repository.head, objectDirectory: null, conflicted, unreadable: [] };

  const folder = options.folder();
  const { writer, objectDirectory } = writerIn(git, folder);
  const paths = [...new Set(records.map((record) => record.slice(3).replace(/\/$/, "")))];
  const found = paths.map((path) => inspect(repository.root, path));
  // Removed from the index and now ignored: still on disk, but no longer part of the project.
  const untracked = new Set(records.filter((record) => record.startsWith("??")).map((record) => record.slice(3)));
  const dropped = new Set(records.filter((record) => record[0] === "D").map((record) => record.slice(3)));
  const present = found.filter(({ path, mode }) => mode && (!dropped.has(path) || untracked.has(path)));
  const isBulk = ({ path }: DiskFile) => untracked.size > MANY_FILES && untracked.has(path);
  const [stored, packed, merging] = await Promise.all([
    store(
      writer,
      present.filter((file) => !isBulk(file)),
      folder,
    ),
    storeInPack(writer, present.filter(isBulk)),
    findCommit(git, "MERGE_HEAD"),
  ]);
  const gone = found.flatMap(({ path, unreadable }): [string, undefined][] => (unreadable ? [] : [[path, undefined]]));
  const commit = await writeCommit(repository, writer, new Map([...gone, ...stored, ...packed]), merging);
  const unreadable = found.filter((file) => file.unreadable).map((file) => file.path);
  return { commit, objectDirectory, conflicted, unreadable };
}

/**
 * Records the index as a commit, as `git commit` would make it. In a hook, git names an index of its own when the
 * commit was given paths or `--all`.
 */
export async function commitIndex(repository: Repository, folder: () => string): Promise<WorkingTreeCommit> {
  const { git, head } = repository;
  const { GIT_INDEX_FILE } = process.env;
  const isOurs = GIT_INDEX_FILE && isInside(repository.commonDirectory, realPathOrNull(resolve(GIT_INDEX_FILE)) ?? "");
  const reader = isOurs ? git.with({ GIT_INDEX_FILE: resolve(GIT_INDEX_FILE) }) : git;
  const diff = [
    "diff-index",
    "--cached",
    "--raw",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--ita-invisible-in-index",
    head,
  ];
  const [fields, merging] = await Promise.all([reader.records(diff), findCommit(git, "MERGE_HEAD")]);
  const changes = new Map<string, Entry | undefined>();
  const conflicted: string[] = [];
  for (let index = 0; index + 1 < fields.length; index += 2) {
    const [status, path] = fields.slice(index, index + 2) as [string, string];
    if (status.endsWith("U")) conflicted.push(path);
    else changes.set(path, parseDiff(status, path).after);
  }
  if (changes.size === 0) return { commit: head, objectDirectory: null, conflicted, unreadable: [] };
  const { writer, objectDirectory } = writerIn(git, folder());
  return {
    commit: await writeCommit(repository, writer, changes, merging),
    objectDirectory,
    conflicted,
    unreadable: [],
  };
}

/** With the repository's objects out of sight, git cannot refresh their timestamps either. */
function writerIn(git: Git, folder: string): { writer: Git; objectDirectory: string } {
  const objectDirectory = join(folder, "objects");
  mkdirSync(join(objectDirectory, "pack"), { recursive: true });
  return { writer: git.with({ GIT_OBJECT_DIRECTORY: objectDirectory }), objectDirectory };
}

/** .gitattributes can route a file through a filter program, which `status` and `hash-object` would run. */
function withoutFilters({ git, filters }: Repository): Git {
  const settings = filters.flatMap((driver) => ["clean", "process", "required"].map((key) => `${driver}.${key}`));
  const inherited = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const environment: Record<string, string> = { GIT_CONFIG_COUNT: String(inherited + settings.length) };
  for (const [index, key] of settings.entries()) {
    environment[`GIT_CONFIG_KEY_${inherited + index}`] = key;
    environment[`GIT_CONFIG_VALUE_${inherited + index}`] = "";
  }
  return git.with(environment);
}

interface DiskFile {
  path: string;
  /** Absent when there is no file to record. */
  mode?: string;
  /** Stored in place of the file's own bytes. */
  content?: string;
  unreadable?: boolean;
}

function inspect(root: string, path: string): DiskFile {
  const file = join(root, path);
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return { path, mode: LINK_MODE, content: readlinkSync(file) };
    if (stats.isDirectory()) {
      accessSync(join(file, ".git"));
      return { path, mode: SUBMODULE_MODE, content: path };
    }
    if (!stats.isFile()) return { path };
    accessSync(file, constants.R_OK);
    const mode = stats.mode & 0o100 ? "100755" : "100644";
    return stats.size > MAX_FILE_BYTES ? { path, mode, content: `${OVERSIZE_STAND_IN}${stats.size}` } : { path, mode };
  } catch (error) {
    return { path, unreadable: !hasCode(error, "ENOENT", "ENOTDIR") };
  }
}

async function store(writer: Git, files: DiskFile[], folder: string): Promise<[string, Entry][]> {
  if (files.length === 0) return [];
  const sources = await mapLimited([...files.entries()], 32, async ([index, { path, content }]) => {
    if (content === undefined) return path;
    const standIn = join(folder, `stand-in-${index}`);
    await writeFile(standIn, content);
    return standIn;
  });
  const quoted = sources.map((path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`);
  const settings = ["-c", "core.safecrlf=false", "-c", "core.looseCompression=1"];
  const ids = (await writer.run([...settings, "hash-object", "-w", "--stdin-paths"], quoted.join(""))).split("\n");
  return files.map(({ path, mode = "" }, index) => [path, { mode, id: ids[index] as string }]);
}

/** One pack is far quicker to write than a file for each. The bytes go in as they are, line ends included. */
async function storeInPack(writer: Git, files: DiskFile[]): Promise<[string, Entry][]> {
  const entries: [string, Entry][] = [];
  for (let start = 0; start < files.length; ) {
    const stream: Buffer[] = [];
    let end = start;
    for (let size = 0; end < files.length && size < PACK_BYTES; end++) {
      const { path, content } = files[end] as DiskFile;
      const bytes = content === undefined ? readFileSync(join(writer.cwd, path)) : Buffer.from(content);
      stream.push(
        Buffer.from(`blob\nmark :${end + 1}\ndata ${bytes.length}\n`),
        bytes,
        Buffer.from(`\nget-mark :${end + 1}\n`),
      );
      size += bytes.length;
    }
    const settings = ["-c", "pack.compression=0", "-c", "fastimport.unpackLimit=0"];
    const ids = (await writer.run([...settings, "fast-import", "--quiet", "--depth=0"], Buffer.concat(stream))).split(
      "\n",
    );
    for (const [index, { path, mode = "" }] of files.slice(start, end).entries())
      entries.push([path, { mode, id: ids[index] as string }]);
    start = end;
  }
  return entries;
}

async function writeCommit(
  { git, head }: Repository,
  writer: Git,
  changes: Map<string, Entry | undefined>,
  merging: string | null,
) {
  const tree = await writeTree(git, writer, head, changes);
  const identity = "signalbox <> 0 +0000";
  const parents = [head, ...(merging ? [merging] : [])].map((id) => `parent ${id}`);
  const text = [`tree ${tree}`, ...parents, `author ${identity}`, `committer ${identity}`, "", SUBJECT, ""].join("\n");
  return (await writer.run(["hash-object", "-w", "-t", "commit", "--stdin"], text)).trim();
}
