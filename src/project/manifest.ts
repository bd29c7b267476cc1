import { baseName } from "../text/paths.ts";
import { cargo, cmake, goModule, gradle, maven, swiftPackage, versionCatalog } from "./manifests/compiled.ts";
import type { Manifest, Reader } from "./manifests/fields.ts";
import { pyproject, requirementsFile, setupConfig, setupScript } from "./manifests/python.ts";
import { composer, deno, gems, npmPackage } from "./manifests/scripting.ts";
import { justfile, makefile } from "./manifests/tasks.ts";

/** By the file's name, with the program that runs its scripts. `package` stands for npm and its like. */
const FORMATS: [name: RegExp, read: Reader, runner?: string][] = [
  [/^package\.json$/, npmPackage, "package"],
  [/^deno\.json$/, deno, "deno"],
  [/^composer\.json$/, composer, "composer"],
  [/^Gemfile$|\.gemspec$/, gems],
  [/^pyproject\.toml$/, pyproject],
  [/^setup\.py$/, setupScript],
  [/^setup\.cfg$/, setupConfig],
  [/^(?:\w+[-_])?requirements(?:[-_]\w+)*\.(?:txt|in)$/, requirementsFile],
  [/^Cargo\.toml$/, cargo],
  [/^go\.mod$/, goModule],
  [/^pom\.xml$/, maven],
  [/^build\.gradle(?:\.kts)?$/, gradle],
  [/\.versions\.toml$/, versionCatalog],
  [/^Package\.swift$/, swiftPackage],
  [/^CMakeLists\.txt$/, cmake],
  [/^(?:GNU)?[mM]akefile(?:\.(?!js$|ts$|py$|toml$|PL$)\w+)?$|\.(?:mk|make)$/, makefile, "make"],
  [/^\.?[jJ]ustfile$|\.just$/, justfile, "just"],
];

function formatOf(path: string) {
  const name = baseName(path);
  return FORMATS.find(([pattern]) => pattern.test(name));
}

export function isManifest(path: string): boolean {
  return formatOf(path) !== undefined;
}

/** The program that runs a manifest's scripts. Undefined for a file that can have none. */
export function runnerOf(path: string): string | undefined {
  return formatOf(path)?.[2];
}

/** Null for a file that is no manifest, or cannot be parsed. */
export function readManifest(path: string, text: string): Manifest | null {
  const found = formatOf(path)?.[1](text);
  return found
    ? { name: null, programs: [], scripts: new Map(), dependencies: [], extras: [], includes: [], ranges: {}, ...found }
    : null;
}

const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

/** The package manager whose lockfile the project has. */
export function packageManagerOf(has: (path: string) => boolean): string {
  return Object.entries(LOCKFILES).find(([lockfile]) => has(lockfile))?.[1] ?? "npm";
}
