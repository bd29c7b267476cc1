import type { CommitFiles } from "../../git/commit-files.ts";
import { TOO_LARGE } from "../../git/objects.ts";
import { isRegular, LINK_MODE } from "../../git/tree.ts";
import { hasGeneratedHeader, roleOf } from "../../project/file-roles.ts";
import { globMatcher } from "../../project/globs.ts";
import { mapLimited } from "../../system/collections.ts";
import { decode } from "../../text/decode.ts";
import { baseName, folderOf, isUnder, relativePath } from "../../text/paths.ts";
import type { ReviewPlan } from "../result.ts";
import { type DiffEntry, type DiffedFile, type Sides, withTexts } from "./changes.ts";
import type { Rules } from "./rules.ts";

const LOCKFILE =
  /\.lock(?:b|file)?$|(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(?:work\.)?sum|packages\.lock\.json|Package\.resolved|\.terraform\.lock\.hcl)$/;
const GENERATED_NAME =
  /\.pb(?:\.gw)?\.(?:go|cc|h)$|_pb2(?:_grpc)?\.pyi?$|[._]generated\.\w+$|\.g\.(?:dart|cs)$|\.(?:js|css)\.map$|[.-]min\.\w+$|(?:^|\/)__generated__\//;
const READS_AT_ONCE = 64;

export interface ExclusionRules {
  rules: Rules;
  /** Globs from the config. */
  ignore: string[];
  isNamed(path: string): boolean;
  isRecord(path: string): boolean;
  /** Someone else's change cannot get a new file past the review by calling it generated. */
  isForeign: boolean;
}

/** Parts the diff into the files that lanes read, and those that a rule leaves out. */
export async function applyExclusions(
  diff: DiffEntry[],
  sides: Sides,
  options: ExclusionRules,
): Promise<{ files: DiffedFile[]; excluded: ReviewPlan["excluded"] }> {
  const [isIgnored, markOf] = await Promise.all([globMatcher(options.ignore), linguistMarks(options.rules, diff)]);
  const reasonByPath = (path: string): string | null => {
    if (options.isRecord(path)) return "a record of signalbox";
    if (options.isNamed(path)) return null;
    if (isIgnored(path)) return "matched by review.ignore";
    const mark = markOf(path);
    if (mark) return mark.isSet ? `${mark.kind}, by .gitattributes` : null;
    if (LOCKFILE.test(path)) return "a lockfile";
    if (GENERATED_NAME.test(path)) return "generated";
    return roleOf(path) === "vendored" ? "vendored or built" : null;
  };

  const examine = async (entry: DiffEntry): Promise<DiffedFile | string> => {
    const { path, old_path, status } = entry;
    // A file that moves into vendor/ still leaves the project's own code.
    const reason = reasonByPath(old_path ?? path) && reasonByPath(path);
    if (reason) return reason;
    const [before, after] = await Promise.all([readSide(sides.base, old_path ?? path), readSide(sides.head, path)]);
    // Text that turns into something else is reviewed as the removal that it is.
    const unreadable = after.why ? (before.text === "" ? after.why : null) : status === "deleted" ? before.why : null;
    if (unreadable) return unreadable;
    if (after.why === TOO_LARGE) return TOO_LARGE;
    const versions = { added: options.isForeign ? [""] : [after.text], deleted: [before.text] };
    const texts = status === "added" || status === "deleted" ? versions[status] : [before.text, after.text];
    if (texts.every(hasGeneratedHeader) && !options.isNamed(path) && !markOf(path)) return "generated";
    return withTexts(entry, before.text, after.text);
  };

  const examined = await mapLimited(diff, READS_AT_ONCE, examine);
  return {
    files: examined.filter((one) => typeof one !== "string"),
    excluded: diff.flatMap(({ path }, index) => {
      const why = examined[index];
      return typeof why === "string" ? [{ path, why }] : [];
    }),
  };
}

/** The text is empty where there is no file, and where `why` says that it cannot be read. */
async function readSide(files: CommitFiles, path: string): Promise<{ text: string; why: string | null }> {
  const entry = files.entries.get(path);
  if (!entry) return { text: "", why: null };
  const { mode } = entry;
  if (!isRegular(entry)) return { text: "", why: mode === LINK_MODE ? "a symbolic link" : "a submodule" };
  const bytes = await files.read(path);
  const text = bytes && decode(bytes);
  return { text: text ?? "", why: text !== null ? null : bytes ? "binary" : TOO_LARGE };
}

interface Mark {
  kind: string;
  isSet: boolean;
}

/** `linguist-generated` and `linguist-vendored`. git's own `check-attr` can read them from a commit only since 2.40. */
async function linguistMarks(rules: Rules, diff: DiffEntry[]): Promise<(path: string) => Mark | undefined> {
  const governs = (file: string) => diff.some(({ path }) => isUnder(folderOf(file), path));
  const files = rules.paths.filter((path) => baseName(path) === ".gitattributes" && governs(path));
  const marks: (Mark & { folder: string; matches(path: string): boolean })[] = [];
  for (const file of files.sort((a, b) => a.length - b.length)) {
    const lines = ((await rules.text(file)) ?? "").matchAll(
      /^[ \t]*([^\s#]\S*).*?[ \t]([-!]?)linguist-(generated|vendored)(=false)?/gm,
    );
    for (const [, glob = "", sign, kind = "", off] of lines) {
      marks.push({ kind, isSet: !sign && !off, folder: folderOf(file), matches: await globMatcher([glob]) });
    }
  }
  return (path) =>
    marks.findLast(({ folder, matches }) => isUnder(folder, path) && matches(relativePath(folder, path)));
}
