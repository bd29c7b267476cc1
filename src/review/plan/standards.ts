import { CONFIG_FILE } from "../../project/config.ts";
import type { Config } from "../../project/config-schema.ts";
import { globMatcher } from "../../project/globs.ts";
import { groupBy, remember } from "../../system/collections.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { foldersAbove, isUnder, joinInside } from "../../text/paths.ts";
import type { Context } from "./context-entries.ts";
import { DEFAULT_STANDARDS, SECURITY_RULES } from "./default-standards.ts";
import { DIRECTIONS, type Direction, type Guidance, type Standard } from "./prepared.ts";
import { fitted, type Rules } from "./rules.ts";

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
