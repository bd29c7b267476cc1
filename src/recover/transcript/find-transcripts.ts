import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { Git } from "../../git/git.ts";
import { listFiles } from "../../project/context-index/folder.ts";
import { asRecord } from "../../project/data-file.ts";
import { mapLimited, unique } from "../../system/collections.ts";
import { isInside } from "../../system/files.ts";
import { namesIn } from "../../system/folders.ts";
import { asText, readJsonLines } from "./json-lines.ts";

/** Claude Code shortens longer folder names, and adds a hash. */
const LONGEST_NAME = 200;
const LINES_TO_FIND_FOLDER = 50;

/** The transcripts written since `since` by an agent that worked in the repository or one of its worktrees. */
export async function findTranscripts(root: string, since: Date): Promise<{ path: string; modified: Date }[]> {
  const listed = (await new Git(root).ask(["worktree", "list", "--porcelain"])) ?? "";
  const trees = unique([root, await realpath(root), ...(listed.match(/(?<=^worktree ).*/gm) ?? [])]);
  const names = trees.map((tree) => asFolderName(tree).slice(0, LONGEST_NAME));

  const claude = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects");
  const codex = process.env.CODEX_HOME || join(homedir(), ".codex");
  // A name also starts that of a sibling such as `app-old`, so each transcript is asked where it was written.
  const projects = (await namesIn(claude)).filter((project) =>
    names.some((name) => asFolderName(project).startsWith(name)),
  );
  const sources = [...projects.map((folder) => ({ home: claude, folder })), { home: codex, folder: "sessions" }];
  const found: { path: string; modified: Date }[] = [];
  for (const { home, folder } of sources) {
    await mapLimited(await listFiles(home, folder, ".jsonl", true), 8, async (file) => {
      const path = join(home, file);
      const modified = (await stat(path).catch(() => null))?.mtime;
      if (!modified || modified < since) return;
      const cwd = await workingFolderOf(path).catch(() => "");
      const isOurs = cwd ? trees.some((tree) => isInside(tree, cwd)) : names.includes(asFolderName(folder));
      if (isOurs) found.push({ path, modified });
    });
  }
  return found;
}

function asFolderName(path: string): string {
  return path.replace(/[^A-Za-z0-9]/g, "-");
}

async function workingFolderOf(path: string): Promise<string> {
  for await (const [line, number] of readJsonLines(path)) {
    const cwd = asText(line?.cwd) || asText(asRecord(line?.payload).cwd);
    if (cwd) return realpath(cwd).catch(() => cwd);
    if (number > LINES_TO_FIND_FOLDER) break;
  }
  return "";
}
