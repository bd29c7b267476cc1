import { type Dirent, existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { unique } from "./collections.ts";
import { attempt } from "./errors.ts";
import { isExecutable, pathFolders } from "./executables.ts";
import { realPathOrNull } from "./state-folder.ts";

/** Where version managers and package caches live under HOME. None of these holds a login. */
const UNDER_HOME = [
  ".asdf",
  ".bun/bin",
  ".cargo/git",
  ".cargo/registry",
  ".deno/bin",
  ".ghcup",
  ".gradle/wrapper",
  ".local/pipx",
  ".local/share/fnm",
  ".local/share/mise",
  ".local/share/pipx",
  ".local/share/pnpm",
  ".local/share/uv/python",
  ".local/share/uv/tools",
  ".m2/repository",
  ".nodenv",
  ".nvm",
  ".pyenv",
  ".rbenv",
  ".rustup",
  ".sdkman/candidates",
  ".tool-versions",
  ".volta",
  "go/pkg/mod",
];

/** What a program in `bin` looks for beside that folder. */
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/** Variables that name a toolchain's folder, with its usual place under HOME. */
const ROOTS: Record<string, string | null> = {
  ASDF_DATA_DIR: ".asdf",
  COREPACK_HOME: ".cache/node/corepack",
  DOTNET_ROOT: null,
  GOMODCACHE: "go/pkg/mod",
  GOROOT: null,
  JAVA_HOME: null,
  PYENV_ROOT: ".pyenv",
  RBENV_ROOT: ".rbenv",
  RUSTUP_HOME: ".rustup",
  VIRTUAL_ENV: null,
  VOLTA_HOME: ".volta",
};

/** Each shows that the folder above `bin` is one installation: of conda, Go, a JDK or Rust. */
const INSTALLATION_MARKS = ["conda-meta", "pkg/tool", "lib/jrt-fs.jar", "lib/rustlib"];

/** In an installation, these may hold a private channel's token, or other projects' environments. */
const PRIVATE_PARTS = /^(?:\..*|condarc.*|conda-meta|envs|pkgs)$/;

const MOST_LINKS = 10;

/** The files and folders that installed compilers and interpreters need. They may not all exist. */
export function toolchainPaths(home: string): string[] {
  const onPath = unique([...pathFolders(), dirname(process.execPath)]);
  const linked = unique(onPath.flatMap(linkedPrograms));
  const linkedBins = linked.map(dirname).filter((folder) => basename(folder) === "bin");
  const bins = unique([...onPath, ...onPath.flatMap((bin) => realPathOrNull(bin) ?? []), ...linkedBins]);
  // A script in a package needs the packages beside it.
  const packages = linked.map((program) => /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? program);
  return unique([
    ...UNDER_HOME.map((path) => join(home, path)),
    ...Object.values(toolchainRoots(home)),
    ...bins.flatMap((bin) => [bin, ...besideBin(bin)]),
    ...packages,
  ]);
}

/** Every place that the links in a folder pass through or end at. */
function linkedPrograms(folder: string): string[] {
  const follow = (path: string, left: number): string[] => {
    const target = left > 0 && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() && readlinkSync(path);
    const next = target && resolve(realPathOrNull(dirname(path)) ?? dirname(path), target);
    return next ? [next, ...follow(next, left - 1)] : [];
  };
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    // A link to a folder is no program, and could lead anywhere.
    return entry.isSymbolicLink() && isExecutable(path) ? follow(path, MOST_LINKS) : [];
  });
}

function besideBin(bin: string): string[] {
  if (basename(bin) !== "bin") return [];
  const top = dirname(bin);
  const isInstallation = INSTALLATION_MARKS.some((mark) => existsSync(join(top, mark)));
  const names = isInstallation ? entriesOf(top).map(({ name }) => name) : BESIDE_BIN;
  return names.filter((name) => !PRIVATE_PARTS.test(name)).map((name) => join(top, name));
}

function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** The variables that let those programs find their files, whatever HOME then is. */
export function toolchainRoots(home: string): Record<string, string> {
  const [goPath] = process.env.GOPATH?.split(delimiter) ?? [];
  const env: NodeJS.ProcessEnv = { ...(goPath && { GOMODCACHE: join(goPath, "pkg/mod") }), ...process.env };
  const roots = Object.entries(ROOTS).flatMap(([name, usual]) => {
    const folder = env[name] ?? (usual && join(home, usual));
    return folder && existsSync(folder) ? [[name, folder]] : [];
  });
  return Object.fromEntries(roots);
}
