import { CONFIG_FILE } from "../../project/config.ts";
import type { Config } from "../../project/config-schema.ts";
import { globMatcher } from "../../project/globs.ts";
import { groupBy, remember } from "../../system/collections.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { foldersAbove, isUnder, joinInside } from "../../text/paths.ts";
import type { Context } from "./context-entries.ts";
import { DIRECTIONS, type Direction, type Guidance, type Standard } from "./prepared.ts";
import { fitted, type Rules } from "./rules.ts";

/** What a direction holds a change to, in a repository that has no context entries for it. */
const DEFAULT_STANDARDS: Partial<Record<Direction, string[]>> = {
  "code-style": [
    "New code follows the naming, layout and error handling of the code around it.",
    "It reuses the project's helpers, and leaves no dead code or debugging output behind.",
    "Whatever a formatter or linter of the project enforces needs no review.",
  ],
  correctness: [
    "Each requirement is met, edge cases included.",
    "Nothing changes that the requirements do not call for.",
  ],
  critical: [
    "Shared state is not raced on, and every resource is released on every path.",
    "A value that can be absent or empty is checked before it is used.",
    "No guard, validation or error is dropped or weakened.",
    "Conditions, bounds and units are right, and callers see no change that was not meant.",
  ],
  "data-integrity": [
    "A migration that has shipped is never edited, and a new one keeps the existing rows valid.",
    "State changes because of a recorded event, not because time has passed.",
    "Work is claimed before its outside effect is sent, so that a retry does not repeat it.",
    "Every value of an enumeration is handled.",
  ],
  contracts: [
    "A changed name, field, route or format changes for every producer and consumer, in every language, fixture and doc.",
    "Data and clients of the version before still work, or the break is stated.",
  ],
  tests: [
    "Changed behaviour has a test that would fail without the change.",
    "Tests follow the pattern of their nearest siblings, and assert on results.",
    "No test is removed, skipped or loosened to let the change pass.",
  ],
};

/** These hold in every repository. */
const SECURITY_RULES = [
  "Put numbers on each exploit: the attempts that it needs, the time in which they fit, and their cost. Without them it is no finding.",
  "Give the one request or command that reproduces each exploit, where that can be run here.",
  "Name in your notes each surface that you left unexamined, and why. One that the change exposes is a finding.",
  "Release decisions are fixed. Propose a mitigation that fits them, never a delay.",
];

const LONGEST_STANDARD = 20_000;

/** The context entries of each direction. */
const ENTRIES: Partial<Record<Direction, RegExp>> = {
  "code-style": /^ACTION-REVIEW-QUALITY-|^RULE-(?!PLAN-|COMMIT-)/,
  correctness: /^ACTION-REVIEW-SPEC-/,
  critical: /^ACTION-CONCEPT-HOT-/,
  "data-integrity": /^ACTION-IMPL-INTEG-/,
  contracts: /^ACTION-REVIEW-DEPLOY-002$/,
  tests: /^ACTION-REVIEW-TEST-/,
};
const ENTRIES_FOR_ALL = /^ACTION-REVIEW-RISK-|^FACT-/;

/** Each is sought from a changed file upwards, and last in its other usual places. */
const INSTRUCTIONS = {
  "AGENTS.md": [],
  "CLAUDE.md": [".claude/CLAUDE.md"],
  "CONTRIBUTING.md": [".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md"],
};

interface Sources {
  rules: Rules;
  config: Config;
  context: Context;
  /** The reviewed paths. */
  files: string[];
  directions: Direction[];
  notes: OutcomeNotes;
}

type Missing = Guidance["missing_standards"];

/** The standards that some lane of this round needs. */
export async function findStandards(sources: Sources): Promise<{ standards: Standard[]; missing: Missing }> {
  const missing: Missing = [];
  const own = [...fromEntries(sources), ...(await fromGuides(sources, missing))];
  const isServed = (direction: Direction) =>
    own.some(({ directions }) => directions.length === 1 && directions[0] === direction);
  const unserved = DIRECTIONS.filter((direction) => !isServed(direction));
  const builtIn = (source: string, direction: Direction, lines: string[] | undefined): Standard[] =>
    lines
      ? [
          {
            source,
            path: null,
            text: lines.map((line) => `- ${line}`).join("\n"),
            directions: [direction],
            files: null,
          },
        ]
      : [];
  const all = [
    ...(await fromConfig(sources, missing)),
    ...own,
    ...(await fromInstructions(sources, unserved)),
    ...unserved.flatMap((direction) => builtIn("built-in defaults", direction, DEFAULT_STANDARDS[direction])),
    ...builtIn("built-in security rules", "security", SECURITY_RULES),
  ];
  const needed = all.flatMap((standard) => {
    const directions = standard.directions.filter((direction) => sources.directions.includes(direction));
    return directions.length > 0
      ? [{ ...standard, ...fitted(standard, LONGEST_STANDARD, sources.notes), directions }]
      : [];
  });
  return { standards: needed, missing };
}

async function fromConfig({ rules, config, context }: Sources, missing: Missing): Promise<Standard[]> {
  const { context: folder, standards: named } = config.review ?? {};
  if (folder && context.entries.length + context.guides.length === 0)
    missing.push({ path: folder, named_in: CONFIG_FILE });
  const found = new Map<string, string>();
  for (const written of [named ?? []].flat()) {
    const place = joinInside("", written);
    const matches = await globMatcher(place ? [place] : []);
    const listed = rules.paths.filter((path) => place && (/[*?{]/.test(place) ? matches(path) : isUnder(place, path)));
    const paths = listed.length > 0 || !place ? listed : [place];
    const texts = await Promise.all(paths.map(async (path) => [path, await rules.text(path)] as const));
    if (texts.every(([, text]) => text === null)) missing.push({ path: written, named_in: CONFIG_FILE });
    for (const [path, text] of texts) if (text?.trim()) found.set(path, text);
  }
  return [...found].map(([path, text]) => ({ source: path, path, text, directions: [...DIRECTIONS], files: null }));
}

/** A guide's own entries come with the guide, and so only for the files that it is about. */
function fromEntries({ context }: Sources): Standard[] {
  const guides = new Set(context.guides.map(({ path }) => path));
  const entries = context.entries.filter(({ id, path }) => !(guides.has(path) && id.startsWith("RULE-")));
  const matching = (pattern: RegExp, directions: Direction[]) => {
    const byFile = groupBy(
      entries.filter(({ id }) => pattern.test(id)),
      ({ path }) => path,
    );
    return [...byFile].map(([path, inFile]) => {
      return { source: path, path, text: inFile.map(({ text }) => text.trim()).join("\n\n"), directions, files: null };
    });
  };
  const own = Object.entries(ENTRIES).flatMap(([direction, pattern]) => matching(pattern, [direction as Direction]));
  return [...own, ...matching(ENTRIES_FOR_ALL, [...DIRECTIONS])];
}

async function fromGuides({ rules, context, files }: Sources, missing: Missing): Promise<Standard[]> {
  const standards: Standard[] = [];
  for (const { path, globs, namedIn } of context.guides) {
    const governed = files.filter(await globMatcher(globs));
    if (governed.length === 0) continue;
    const text = await rules.text(path);
    if (text === null) missing.push({ path, named_in: namedIn });
    else standards.push({ source: path, path, text, directions: ["code-style"], files: governed });
  }
  return standards;
}

async function fromInstructions({ rules, files }: Sources, directions: Direction[]): Promise<Standard[]> {
  const texts = new Map<string, Promise<string | null>>();
  // By text, since one file is often a link to another, or a copy of it.
  const found = new Map<string, { path: string; governed: Set<string> }>();
  for (const [name, elsewhere] of Object.entries(INSTRUCTIONS)) {
    for (const file of files) {
      for (const path of [...foldersAbove(file).map((folder) => joinInside(folder, name) as string), ...elsewhere]) {
        const text = (await remember(texts, path, () => rules.text(path)))?.trim();
        if (!text) continue;
        if (text !== "@AGENTS.md") remember(found, text, () => ({ path, governed: new Set() })).governed.add(file);
        break;
      }
    }
  }
  return [...found].map(([text, { path, governed }]) => {
    return { source: path, path, text, directions, files: governed.size === files.length ? null : [...governed] };
  });
}
