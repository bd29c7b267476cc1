import { parse as parseToml } from "smol-toml";
import { baseName } from "../text/paths.ts";
import { asRecord, isRecord, parseJson } from "./data-file.ts";

/** What a package says of itself, in whichever language. */
export interface Manifest {
  name: string | null;
  /** The commands that installing it puts on PATH. */
  programs: string[];
  /** The command of each script or make target, by name. */
  scripts: Map<string, string>;
  /** The packages that it asks for, those for development too. */
  dependencies: string[];
}

type Reader = (text: string) => Partial<Manifest> | null;

const READERS: Record<string, Reader> = {
  "package.json": fromJson(["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"]),
  "composer.json": fromJson(["require", "require-dev"]),
  "Cargo.toml": fromToml(cargo),
  "pyproject.toml": fromToml(pyproject),
  "go.mod": goModule,
  GNUmakefile: makefile,
  Makefile: makefile,
  makefile,
};

export function isManifest(path: string): boolean {
  return Object.hasOwn(READERS, baseName(path));
}

/** Null for a file that is no manifest, or cannot be parsed. */
export function readManifest(path: string, text: string): Manifest | null {
  const found = isManifest(path) && READERS[baseName(path)]?.(text);
  return found ? { name: null, programs: [], scripts: new Map(), dependencies: [], ...found } : null;
}

const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

/** The package manager whose lockfile the project has. */
export function packageManagerOf(has: (path: string) => boolean): string {
  return Object.entries(LOCKFILES).find(([lockfile]) => has(lockfile))?.[1] ?? "npm";
}

function fromJson(dependencyGroups: string[]): Reader {
  return (text) => {
    const data = parseJson(text);
    if (!isRecord(data)) return null;
    const [name = null] = stringsIn(data.name);
    const onlyProgram = name && typeof data.bin === "string" ? [baseName(name)] : [];
    return {
      name,
      programs: Array.isArray(data.bin) ? stringsIn(data.bin).map(baseName) : [...onlyProgram, ...keysOf(data.bin)],
      scripts: new Map(Object.entries(asRecord(data.scripts)).map(([script, command]) => [script, String(command)])),
      dependencies: dependencyGroups.flatMap((group) => keysOf(data[group])),
    };
  };
}

function fromToml(read: (data: Record<string, unknown>) => Partial<Manifest>): Reader {
  return (text) => {
    try {
      return read(parseToml(text));
    } catch {
      return null;
    }
  };
}

function cargo(data: Record<string, unknown>): Partial<Manifest> {
  const tables = [data, asRecord(data.workspace), ...Object.values(asRecord(data.target)).map(asRecord)];
  return {
    name: stringsIn(asRecord(data.package).name)[0] ?? null,
    programs: stringsIn([data.bin].flat().map((program) => asRecord(program).name)),
    dependencies: tables.flatMap((table) =>
      ["dependencies", "dev-dependencies", "build-dependencies"].flatMap((group) => keysOf(table[group])),
    ),
  };
}

function pyproject(data: Record<string, unknown>): Partial<Manifest> {
  const project = asRecord(data.project);
  const poetry = asRecord(asRecord(data.tool).poetry);
  const groups = [project["optional-dependencies"], data["dependency-groups"]].map(asRecord).flatMap(Object.values);
  const poetryGroups = [poetry, ...Object.values(asRecord(poetry.group)).map(asRecord)];
  return {
    name: stringsIn(project.name ?? poetry.name)[0] ?? null,
    programs: [project.scripts, project["gui-scripts"], poetry.scripts].flatMap(keysOf),
    dependencies: [
      ...[project.dependencies, ...groups].flatMap(stringsIn).flatMap((line) => /^[\w.-]+/.exec(line.trim()) ?? []),
      ...poetryGroups.flatMap((group) => keysOf(group.dependencies)).filter((name) => name !== "python"),
    ],
  };
}

function goModule(text: string): Partial<Manifest> {
  return {
    name: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? null,
    dependencies: text.match(/(?<=^(?:require)?[ \t]+)[^\s/]\S*(?= v\d\S*(?:[ \t]*\/\/.*)?$)/gm) ?? [],
  };
}

function makefile(text: string): Partial<Manifest> {
  const rules = text.replaceAll("\\\n", " ").matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])([^#\n]*).*((?:\n\t.*)*)/gm);
  const targets = [...rules].flatMap(([, names = "", needs = "", recipe = ""]) =>
    (names.match(/\S+/g) ?? []).map((name): [string, string] => [name, (needs + recipe).trim()]),
  );
  return { scripts: new Map(targets) };
}

function keysOf(table: unknown): string[] {
  return Object.keys(asRecord(table));
}

function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
