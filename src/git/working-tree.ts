import { access, constants, lstat, mkdir, readlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { mapLimited } from "../system/collections.ts";
import { hasCode } from "../system/errors.ts";
import type { Git } from "./git.ts";
import { MAX_FILE_BYTES, OVERSIZE_STAND_IN } from "./objects.ts";
import { findCommit, type Repository } from "./repository.ts";
import { type Entry, LINK_MODE, listFiles, SUBMODULE_MODE } from "./tree.ts";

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

const STATUS = ["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];

/** Claude Code's sandbox mounts /dev/null over absent files such as `.bashrc`, which git then lists as untracked. */
async function statusRecords(git: Git): Promise<string[]> {
  const records = await git.records(STATUS);
  const isDevice = await mapLimited(records, 32, async (record) => {
    const stats = record.startsWith("??") ? await lstat(join(git.cwd, record.slice(3))).catch(() => null) : null;
    return stats?.isCharacterDevice();
  });
  return records.filter((_, index) => !isDevice[index]);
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
  const git = await withoutFilters(repository.git);
  const records = (await statusRecords(git)).filter((record) => !options.leaveOut?.(record.slice(3)));
  const conflicted = records.filter((record) => /^(U.|.U|AA|DD)/.test(record)).map((record) => record.slice(3));
  if (records.length === 0) return { commit: repository.head, objectDirectory: null, conflicted, unreadable: [] };

  const folder = options.folder();
  const objectDirectory = join(folder, "objects");
  await mkdir(objectDirectory, { recursive: true });
  // With the repository's objects out of sight, git cannot refresh their timestamps either.
  const writer = git.with({ GIT_OBJECT_DIRECTORY: objectDirectory, GIT_INDEX_FILE: join(folder, "index") });
  const paths = [...new Set(records.map((record) => record.slice(3).replace(/\/$/, "")))];
  const [files, found] = await Promise.all([
    listFiles(git, repository.head),
    mapLimited(paths, 32, (path) => inspect(repository.root, path)),
  ]);
  // Removed from the index and now ignored: still on disk, but no longer part of the project.
  const untracked = new Set(records.filter((record) => record.startsWith("??")).map((record) => record.slice(3)));
  const dropped = new Set(records.filter((record) => record[0] === "D").map((record) => record.slice(3)));
  const present = found.filter(({ path, mode }) => mode && (!dropped.has(path) || untracked.has(path)));
  for (const { path, unreadable } of found) if (!unreadable) files.delete(path);
  for (const [path, entry] of await store(writer, present, folder)) files.set(path, entry);

  const merging = await findCommit(git, "MERGE_HEAD");
  const commit = await writeCommit(writer, files, merging ? [repository.head, merging] : [repository.head]);
  const unreadable = found.filter((file) => file.unreadable).map((file) => file.path);
  return { commit, objectDirectory, conflicted, unreadable };
}

/** .gitattributes can route a file through a filter program, which `status` and `hash-object` would run. */
async function withoutFilters(git: Git): Promise<Git> {
  const keys = (await git.ask(["config", "--name-only", "--get-regexp", "^filter\\."])) ?? "";
  const drivers = new Set(keys.match(/^filter\..+(?=\.)/gm));
  const settings = [...drivers].flatMap((driver) => ["clean", "process", "required"].map((key) => `${driver}.${key}`));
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

async function inspect(root: string, path: string): Promise<DiskFile> {
  const file = join(root, path);
  try {
    const stats = await lstat(file);
    if (stats.isSymbolicLink()) return { path, mode: LINK_MODE, content: await readlink(file) };
    if (stats.isDirectory()) {
      await access(join(file, ".git"));
      return { path, mode: SUBMODULE_MODE, content: path };
    }
    if (!stats.isFile()) return { path };
    await access(file, constants.R_OK);
    const mode = stats.mode & 0o100 ? "100755" : "100644";
    return stats.size > MAX_FILE_BYTES ? { path, mode, content: `${OVERSIZE_STAND_IN}${stats.size}` } : { path, mode };
  } catch (error) {
    return { path, unreadable: !hasCode(error, "ENOENT", "ENOTDIR") };
  }
}

async function store(writer: Git, files: DiskFile[], folder: string): Promise<[string, Entry][]> {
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

async function writeCommit(writer: Git, files: Map<string, Entry>, parents: string[]): Promise<string> {
  const wholeIndex = ["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "index.sparse=false"];
  const entries = [...files].map(([path, { mode, id }]) => `${mode} ${id}\t${path}\0`);
  await writer.run([...wholeIndex, "update-index", "-z", "--index-info"], entries.join(""));
  const tree = (await writer.run([...wholeIndex, "write-tree", "--missing-ok"])).trim();
  const identity = "signalbox <> 0 +0000";
  const header = [
    `tree ${tree}`,
    ...parents.map((id) => `parent ${id}`),
    `author ${identity}`,
    `committer ${identity}`,
  ];
  const text = `${header.join("\n")}\n\nUncommitted changes\n`;
  return (await writer.run(["hash-object", "-w", "-t", "commit", "--stdin"], text)).trim();
}
