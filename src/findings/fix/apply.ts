import { chmod, lstat, mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { type CommitFiles, withCommitFiles } from "../../git/commit-files.ts";
import { Git } from "../../git/git.ts";
import { isRegular } from "../../git/tree.ts";
import { onError } from "../../system/errors.ts";
import { writeInside } from "../../system/files.ts";
import { readSafely, resolveSafely, UnsafePathError } from "../../system/safe-path.ts";

/** The edits from one of a run's commits to another. */
export interface Fix {
  before: string;
  after: string;
  files: string[];
}

interface Write {
  file: string;
  /** Null removes it. */
  content: Buffer | null;
  /** Null leaves its permissions as they are. */
  executable: boolean | null;
}

/**
 * Writes all of a fix in the working tree, or none of it, and then says why not. A file must be as `before` has it, or
 * as `after` does already, so this may be repeated after a crash.
 */
export async function applyFix(git: Git, root: string, { before, after, files }: Fix): Promise<string | null> {
  const planned = await withCommitFiles(git, before, (old) =>
    withCommitFiles(git, after, (next) => Promise.all(files.map((file) => planWrite(root, file, old, next)))),
  );
  const refusal = planned.find((write) => typeof write === "string");
  if (refusal) return refusal;
  for (const write of planned) if (typeof write !== "string") await carryOut(root, write);
  return null;
}

async function planWrite(root: string, file: string, old: CommitFiles, next: CommitFiles): Promise<Write | string> {
  const [from, to] = await Promise.all([old.read(file), next.read(file)]);
  const [was, will] = [old.entries.get(file), next.entries.get(file)];
  if ((was && !from) || (will && !to)) return `${file} is a link, a submodule or too large to be written`;
  const path = await resolveSafely(root, file).catch(onError(UnsafePathError, () => null));
  const stats = path === null ? null : await lstat(path).catch(() => null);
  if (path === null || (stats && !stats.isFile())) return `${file} is not a plain file in the working tree`;

  const onDisk = await readSafely(root, file);
  const isOnDisk = (bytes: Buffer | null) => (bytes && onDisk ? bytes.equals(onDisk) : bytes === onDisk);
  const executable = isRegular(will) && will.mode !== (was?.mode ?? "100644") ? will.mode === "100755" : null;
  // git may keep a file with LF and check it out with CRLF.
  const convert = [(bytes: Buffer | null) => bytes, withCrlf].find((as) => isOnDisk(as(from)) || isOnDisk(as(to)));
  return convert ? { file, content: convert(to), executable } : `${file} was edited while the fix was being made`;
}

function withCrlf(bytes: Buffer | null): Buffer | null {
  return bytes && Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
}

async function carryOut(root: string, { file, content, executable }: Write): Promise<void> {
  const path = await resolveSafely(root, file);
  if (!content) return rm(path, { force: true });
  await mkdir(dirname(path), { recursive: true });
  await writeInside(root, file, content);
  if (executable === null) return;
  const { mode } = await lstat(path);
  await chmod(path, executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
}

/** Commits these files alone, as the user. Returns HEAD, which already has them if this is done twice. */
export async function commitFix(root: string, files: string[], message: string): Promise<string> {
  const git = new Git(root);
  if (await git.run(["status", "--porcelain", "--untracked-files=all", "--", ...files])) {
    await git.run(["update-index", "--add", "--remove", "--", ...files]);
    await git.run(["commit", "--quiet", "--only", "--file=-", "--", ...files], message);
  }
  return (await git.run(["rev-parse", "HEAD"])).trim();
}
