import { isProse } from "../../project/file-roles.ts";
import { globMatcher } from "../../project/globs.ts";
import { languageOf } from "../../syntax/languages.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { extensionOf } from "../../text/paths.ts";
import type { ReviewPlan } from "../result.ts";
import { type Bounds, type ChunksArgument, DEFAULT_BOUNDS } from "./arguments.ts";
import { linesOf } from "./changes.ts";
import { type ChunkedFile, type Group, layersOf } from "./layers.ts";

const sizeOf = (files: ChunkedFile[]) => files.reduce((sum, file) => sum + linesOf(file), 0);

/** Every file lands in exactly one chunk. There are none when nobody asked for them and the change fits the bounds. */
export async function partition(
  files: ChunkedFile[],
  given: ChunksArgument | null,
  { sources, warn }: { sources: string[]; warn(message: string): void },
): Promise<ReviewPlan["chunks"]> {
  const bounds = given?.bounds ?? DEFAULT_BOUNDS;
  if (!given && files.length <= bounds.files && sizeOf(files) <= bounds.lines) return [];
  const mode = given?.mode ?? "layers";
  const groups =
    mode === "layers"
      ? await layersOf(files, sources)
      : mode === "languages"
        ? byLanguage(files)
        : await byGlobs(files, mode, warn);
  const chunk = (name: string, part: ChunkedFile[], note: string | null = null) => {
    const lines = sizeOf(part);
    const alone = lines > bounds.lines ? `alone, as it is over ${bounds.lines} lines by itself` : null;
    return { name, files: part.map(({ path }) => path), lines, note: alone ?? note };
  };
  if (given) {
    return groups.flatMap(({ name, files }) =>
      pack(files, bounds).map((part, index, parts) => chunk(parts.length > 1 ? `${name}.${index + 1}` : name, part)),
    );
  }
  // Each chunk costs a full set of lanes, so thin layers share one unless they were asked for.
  const layerOf = new Map(groups.flatMap(({ name, files }) => files.map((file) => [file, name])));
  return pack([...layerOf.keys()], bounds).map((part, index) =>
    chunk(`part-${index + 1}`, part, unique(part.map((file) => layerOf.get(file))).join(", ")),
  );
}

/** Keeps the order, except that a file which is too large by itself does not cut short the part around it. */
function pack(files: ChunkedFile[], bounds: Bounds): ChunkedFile[][] {
  const parts: ChunkedFile[][] = [];
  let [current, lines]: [ChunkedFile[], number] = [[], 0];
  for (const file of files) {
    if (linesOf(file) > bounds.lines) {
      parts.push([file]);
      continue;
    }
    if (current.length >= bounds.files || lines + linesOf(file) > bounds.lines) [current, lines] = [[], 0];
    if (current.length === 0) parts.push(current);
    current.push(file);
    lines += linesOf(file);
  }
  return parts;
}

const LANGUAGE_NAMES: Record<string, string> = { tsx: "typescript", yml: "yaml", kts: "kt" };

function byLanguage(files: ChunkedFile[]): Group[] {
  const nameOf = ({ path, before, after }: ChunkedFile) => {
    if (isProse(path)) return "docs";
    const language = languageOf(path, after || before);
    const name = language?.grammar ?? ((language && extensionOf(path)) || "other");
    return Object.hasOwn(LANGUAGE_NAMES, name) ? (LANGUAGE_NAMES[name] as string) : name;
  };
  return [...groupBy(files, nameOf)]
    .map(([name, files]) => ({ name, files }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A file goes to the first group that matches it, else to `other`. */
async function byGlobs(
  files: ChunkedFile[],
  named: { name: string; globs: string[] }[],
  warn: (message: string) => void,
): Promise<Group[]> {
  const matchers = await Promise.all(named.map(({ globs }) => globMatcher(globs)));
  const groups = groupBy(files, ({ path }) => named.find((_, index) => matchers[index]?.(path))?.name ?? "other");
  for (const { name } of named)
    if (!groups.has(name)) warn(`The group ${name} of --chunks gets no file of the change.`);
  return unique([...named.map(({ name }) => name), "other"]).map((name) => ({ name, files: groups.get(name) ?? [] }));
}
