import { matcherOf, type Policy } from "./policy.ts";

/** Folders whose children are the real parts of a project. */
const MONOREPO_FOLDER = /^(?:packages|apps|crates|services|libs|modules|plugins)\/[^/]+(?=\/)/;
const ROOT_AREA = "root";

export interface AreaMap {
  /** The configured area that holds the path, if any does. */
  configured(path: string): string | undefined;
  /** Every path has exactly one area. */
  of(path: string): string;
}

/**
 * Where configured areas overlap, the glob that spells out more of the path wins, then the first name. A file in none
 * of them gets its area from the layout.
 */
export async function mapAreas(areas: Policy["areas"]): Promise<AreaMap> {
  const claims = await Promise.all(
    areas.flatMap(({ name, globs }) => {
      const isExclusion = (pattern: string) => globs.dialect === "gitignore" && pattern.startsWith("!");
      const exclusions = globs.patterns.filter(isExclusion);
      return globs.patterns
        .filter((pattern) => !isExclusion(pattern))
        .map(async (pattern) => ({
          name,
          precision: pattern.replace(/[*?]/g, "").length,
          matches: await matcherOf({ ...globs, patterns: [pattern, ...exclusions] }),
        }));
    }),
  );
  claims.sort((a, b) => b.precision - a.precision);
  const taken = new Set(areas.map(({ name }) => name));
  const configured = (path: string) => claims.find(({ matches }) => matches(path))?.name;
  const byLayout = (path: string) => {
    let name = MONOREPO_FOLDER.exec(path)?.[0] ?? /^[^/]+(?=\/)/.exec(path)?.[0] ?? ROOT_AREA;
    while (taken.has(name)) name += "-other";
    return name;
  };
  return { configured, of: (path) => configured(path) ?? byLayout(path) };
}
