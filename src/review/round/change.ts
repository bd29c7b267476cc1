import { type NamedLines, outlineOf } from "../../findings/fingerprint.ts";
import type { CommitFiles } from "../../git/commit-files.ts";
import type { Git } from "../../git/git.ts";
import { mapLimited } from "../../system/collections.ts";
import type { PlannedFile } from "../plan/prepared.ts";

/** Lines `start` up to but not including `end`, counted from 1. An empty span lies just before `start`. */
export interface Span {
  start: number;
  end: number;
}

export interface Hunk {
  before: Span;
  after: Span;
}

export interface Side {
  path: string;
  lines: string[];
  outline: NamedLines[];
}

export interface ChangedFile extends PlannedFile {
  before: Side;
  after: Side;
  hunks: Hunk[];
}

const DIFF = ["diff", "--unified=0", "--inter-hunk-context=0", "--histogram", "--text", "--ignore-cr-at-eol"];
const PLAIN = ["--no-ext-diff", "--no-textconv", "--full-index", "--find-renames"];
const PATHS_AT_ONCE = 100;

export async function readChange(
  git: Git,
  base: CommitFiles,
  head: CommitFiles,
  files: PlannedFile[],
): Promise<Map<string, ChangedFile>> {
  const oldPath = (file: PlannedFile) => file.old_path ?? file.path;
  const edited = files.filter(({ status }) => status === "modified" || status === "renamed");
  const byBlobs = new Map<string, Hunk[]>();
  for (let from = 0; from < edited.length; from += PATHS_AT_ONCE) {
    const paths = edited.slice(from, from + PATHS_AT_ONCE).flatMap((file) => [file.path, oldPath(file)]);
    const patch = await git.run([...DIFF, ...PLAIN, base.commit, head.commit, "--", ...paths]);
    // Blob ids tell the files apart, where a header's paths would have to be unquoted.
    for (const part of patch.split("\ndiff --git ")) byBlobs.set(/\nindex (\S+)/.exec(part)?.[1] ?? "", hunksIn(part));
  }

  const changed = await mapLimited(files, 16, async (file): Promise<ChangedFile> => {
    const [before, after] = await Promise.all([readSide(base, oldPath(file)), readSide(head, file.path)]);
    const [from = "", to = ""] = [base.entries.get(before.path)?.id, head.entries.get(after.path)?.id];
    const whole = ({ lines }: Side) => ({ start: 1, end: lines.length + 1 });
    const hunks =
      before.lines.length === 0 || after.lines.length === 0
        ? [{ before: whole(before), after: whole(after) }]
        : (byBlobs.get(`${from}..${to}`) ?? (from === to ? [] : hunksIn(await git.run([...DIFF, ...PLAIN, from, to]))));
    return { ...file, before, after, hunks };
  });
  return new Map(changed.map((file) => [file.path, file]));
}

async function readSide(files: CommitFiles, path: string): Promise<Side> {
  const text = await files.text(path);
  return { path, lines: text ? text.replace(/\n$/, "").split("\n") : [], outline: await outlineOf(path, text ?? "") };
}

function hunksIn(patch: string): Hunk[] {
  const span = (first = "", count = "1") => {
    const start = Number(first) + Number(count === "0");
    return { start, end: start + Number(count) };
  };
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map((match) => ({
    before: span(match[1], match[2]),
    after: span(match[3], match[4]),
  }));
}

/** The lines that the change removed (`before`) or added (`after`). */
export function changedLines(file: ChangedFile, side: keyof Hunk): string[] {
  return file.hunks.flatMap((hunk) => file[side].lines.slice(hunk[side].start - 1, hunk[side].end - 1));
}

export function isAddedLine(file: ChangedFile | undefined, line: number): boolean {
  return file?.hunks.some(({ after }) => after.start <= line && line < after.end) ?? false;
}

/** The innermost definitions that a span changes. */
export function definitionsAt({ outline }: Side, { start, end }: Span): NamedLines[] {
  const touched = outline.filter((one) => one.line < end && start <= one.end_line);
  const holds = (outer: NamedLines, inner: NamedLines) => inner.name.startsWith(`${outer.name}.`);
  return touched.filter((outer) => !touched.some((inner) => holds(outer, inner)));
}
