import picomatch from "picomatch";
import type { ReadFile } from "../config.ts";
import { asRecord, isRecord, parseYamlFile } from "../data-file.ts";
import { CONTEXT_INDEX } from "./folder.ts";

const MANIFEST = `${CONTEXT_INDEX}/manifest.yaml`;
const DEFAULT_INJECTION_LIMIT = 8;

export interface Modules {
  modules: { slug: string; paths: string[] }[];
  /** How many lessons one prompt may hold. */
  injectionLimit: number;
}

/** An absent manifest has no modules. */
export async function readModules(read: ReadFile): Promise<Modules> {
  const bytes = await read(MANIFEST);
  const file = bytes && (await parseYamlFile(MANIFEST, bytes, "Correct the file and run this again."));
  const { modules, heuristics } = asRecord(file?.value);
  const limit = Number((isRecord(heuristics) ? heuristics.injection_limit : null) ?? DEFAULT_INJECTION_LIMIT);
  if (file && !(Number.isInteger(limit) && limit >= 0)) {
    throw file.errorAt(["heuristics", "injection_limit"], "injection_limit must be a whole number, 0 or more");
  }
  return { modules: modulesIn(modules), injectionLimit: limit };
}

/** Projects write them as a list of entries, or as a map by slug. */
function modulesIn(value: unknown): Modules["modules"] {
  const listed = Array.isArray(value) ? value : [];
  const mapped = Object.entries(asRecord(value)).map(([slug, entry]) =>
    isRecord(entry) ? { slug, ...entry } : { slug, paths: entry },
  );
  return [...listed, ...mapped]
    .filter(isRecord)
    .filter((entry) => entry.slug !== undefined)
    .map((entry) => ({
      slug: String(entry.slug),
      paths: [entry.paths ?? entry.path].flat().filter((path): path is string => typeof path === "string" && !!path),
    }));
}

/** The slugs of the modules that hold one of the paths, or that lie inside one. A module also holds its own specs. */
export function modulesOf(manifest: Modules, paths: readonly string[]): string[] {
  const asked = paths.map(withoutSlashes);
  return manifest.modules
    .filter(({ slug, paths: owned }) =>
      [...owned, `${CONTEXT_INDEX}/specs/features/${slug}`].map(withoutSlashes).some((pattern) => {
        const holds = picomatch(pattern ? [pattern, `${pattern}/**`] : "**", { dot: true });
        return asked.some((path) => path === "" || holds(path) || pattern.startsWith(`${path}/`));
      }),
    )
    .map(({ slug }) => slug);
}

function withoutSlashes(path: string): string {
  return path.replace(/^\.?\/|^\.$|\/+$/g, "");
}
