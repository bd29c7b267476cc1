import { isProse } from "../../project/file-roles.ts";
import { SignalboxError } from "../../system/errors.ts";
import { hasWord } from "../../text/names.ts";
import { firstFew } from "../../text/terminal.ts";
import type { Arguments } from "./arguments.ts";
import { linesOf } from "./changes.ts";
import type { Concern } from "./concerns.ts";
import { DIRECTIONS, type Direction } from "./prepared.ts";
import type { RatedFile } from "./risk.ts";

/** Changed lines up to which a change is small. */
export const SMALL_CHANGE = 200;

export interface Selected {
  name: Direction;
  why: string;
  /** The files that call for it, so that a chunk with none of them does without. Null for all. */
  causes: string[] | null;
}

export interface Selection {
  selected: Selected[];
  dropped: { name: Direction; why: string }[];
}

export interface Facts {
  files: RatedFile[];
  hasSpec: boolean;
  /** The repository has tests at all. */
  hasTests: boolean;
}

type Call = { why: string; causes: string[] | null } | { drop: string } | null;

const NO_SPEC = "there is no spec, pull request text or commit message to check against. Give one with --spec";
const EXPORTED =
  /^(?:export (?:default )?(?:async )?(?:function\*?|const|class|interface|type|enum)|pub (?:fn|struct|enum|trait)|func(?= [A-Z])) (\w+)/;
const SILENCED_TEST =
  /\b(?:it|test|describe)\.(?:skip|only)\b|\bx(?:it|describe)\(|\.skip(?:if)?\b|\bt\.Skip|#\[ignore\]|@(?:Disabled|Ignore)\b/;

const always = (why: string): Call => ({ why, causes: null });

/** When each direction runs, if none were named. Null is one that the change does not call for. */
const RULES: Record<Direction, (facts: Facts, focus: string | null) => Call> = {
  "code-style": () => always("a default"),
  correctness: ({ hasSpec }) => (hasSpec ? always("a default") : { drop: NO_SPEC }),
  critical: ({ files }) =>
    files.every(({ path }) => isProse(path)) ? { drop: "only documentation changes" } : always("a default"),
  "special-focus": (_facts, focus) => (focus ? always(`--focus: ${focus}`) : null),
  "data-integrity": ({ files }) => byConcern(files, ["migration", "persisted data"]),
  contracts: ({ files }) =>
    byConcern(files, ["API contract"]) ?? because(files.filter(losesName), "a file or an exported name goes"),
  tests({ files, hasTests }) {
    const [tests, source] = [
      files.filter(({ role }) => role === "test"),
      files.filter(({ role }) => role === "source"),
    ];
    if (tests.length > 0 && tests.length === files.filter(({ path }) => !isProse(path)).length)
      return always("only tests change");
    const written = source.reduce((sum, { added }) => sum + added, 0);
    if (hasTests && written > SMALL_CHANGE)
      return { why: `${written} lines of code are written`, causes: [...source, ...tests].map(({ path }) => path) };
    return because(tests.filter(isWeakened), "tests are removed or skipped");
  },
  security: ({ files }) => byConcern(files, ["auth", "crypto", "input handling", "persisted data", "migration"]),
};

export function selectDirections(
  facts: Facts,
  { directions: named, focus }: Pick<Arguments, "directions" | "focus">,
): Selection {
  const callFor = (name: Direction): Call => {
    if (!named) return RULES[name](facts, focus);
    if (named.includes(name))
      return name === "correctness" && !facts.hasSpec ? { drop: NO_SPEC } : always("named by --directions");
    const usual = RULES[name](facts, focus);
    return usual && "why" in usual ? { drop: `--directions leaves it out (${usual.why})` } : null;
  };
  const selection: Selection = { selected: [], dropped: [] };
  for (const name of DIRECTIONS) {
    const call = callFor(name);
    if (call && "drop" in call) selection.dropped.push({ name, why: call.drop });
    else if (call) selection.selected.push({ name, ...call });
  }
  if (selection.selected.length === 0) throw new SignalboxError(`The direction correctness cannot run: ${NO_SPEC}.`);
  return selection;
}

function because(causes: RatedFile[], what: string): Call {
  const paths = causes.map(({ path }) => path);
  return paths.length > 0 ? { why: `${what} in ${firstFew(paths, 1)}`, causes: paths } : null;
}

function byConcern(files: RatedFile[], wanted: Concern[]): Call {
  const present = wanted.filter((concern) => files.some(({ concerns }) => concerns.includes(concern)));
  const causes = files.filter(({ concerns }) => concerns.some((concern) => wanted.includes(concern)));
  return because(causes, `high risk (${present.join(", ")})`);
}

function losesName({ role, status, removedLines, after }: RatedFile): boolean {
  if (role !== "source") return false;
  if (status === "deleted" || status === "renamed") return true;
  return removedLines.flatMap((line) => EXPORTED.exec(line)?.[1] ?? []).some((name) => !hasWord(after, name));
}

function isWeakened(file: RatedFile): boolean {
  const isShrunk = file.removed > 2 * file.added && linesOf(file) >= 5;
  return file.status === "deleted" || isShrunk || file.addedLines.some((line) => SILENCED_TEST.test(line));
}
