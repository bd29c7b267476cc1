import type { History } from "../../git/history.ts";
import { RemovedLines } from "../../git/removed-lines.ts";
import { roleOf } from "../../project/file-roles.ts";
import { languageOf } from "../../syntax/languages.ts";
import { remember, unique } from "../../system/collections.ts";
import { extensionOf, isUnder } from "../../text/paths.ts";
import { PhraseScanner } from "../../text/scanner.ts";
import type { CodeIndex } from "../code-index.ts";

/** False promises that no source file in the scope, a file or a folder, ever ceased to spell the phrase. */
export type MayHaveLost = (phrase: string, scope: string) => boolean;

/** Beyond this, reading the whole history costs more than tracing each doc's references would. */
const MOST_COMMITS_PER_DOC = 100;

const MOST_PATHSPECS = 300;

/** Starts the search that `readLosses` needs. Null where the history is not all here, or too long to repay it. */
export async function startRemovedLines(history: History, docs: number): Promise<RemovedLines | null> {
  const { git, tip, isShallow } = history;
  if (isShallow || docs === 0) return null;
  const [commits, partial] = await Promise.all([
    git.run(["rev-list", "--count", `--max-count=${docs * MOST_COMMITS_PER_DOC}`, tip, "--"]),
    git.ask(["config", "--get-regexp", String.raw`^remote\..*\.promisor$|^extensions\.partialclone$`]),
  ]);
  if (partial || Number(commits) === docs * MOST_COMMITS_PER_DOC) return null;
  const sources = [...history.files.keys(), ...(await history.deletedPaths()).all].filter(isSource);
  // A script with no extension is named in full.
  const pathspecs = unique(
    sources.map((path) => (extensionOf(path) ? `*${path.slice(path.lastIndexOf("."))}` : `:(literal)${path}`)),
  );
  return pathspecs.length === 0 || pathspecs.length > MOST_PATHSPECS ? null : new RemovedLines(git, tip, pathspecs);
}

const isSource = (path: string | null) => path === null || roleOf(path) === "source";

/** The answer holds for `phrases`, which `code` must have learned. */
export async function readLosses(removed: RemovedLines, code: CodeIndex, phrases: string[]): Promise<MayHaveLost> {
  const scanner = new PhraseScanner(phrases);
  const losers = new Map<string, Set<string | null>>();
  /** Source that git does not show as text, as in UTF-16, may have lost anything. */
  const unread = new Set<string | null>();
  const isWhole = await removed.read(({ path, lines }) => {
    if (!isSource(path)) return;
    if (lines === null && (path === null || languageOf(path))) unread.add(path);
    for (const phrase of scanner.scan(lines ?? "")) remember(losers, phrase, () => new Set()).add(path);
  });
  return (phrase, scope) => {
    if (!isWhole || /[^ -~]/.test(phrase)) return true;
    // Code that a block comment was put around has lost no line.
    const paths = [...unread, ...(losers.get(phrase) ?? []), ...code.onlyInComments(phrase)];
    return paths.some((path) => path === null || isUnder(scope, path));
  };
}
