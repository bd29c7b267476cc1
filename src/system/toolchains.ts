import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathFolders } from "./executables.ts";

/** Where version managers and package caches live under HOME. None of these holds a login. */
const UNDER_HOME = [
  ".asdf",
  ".bun/bin",
  ".cache/node/corepack",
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

/** The files and folders that installed compilers and interpreters need. They may not all exist. */
export function toolchainPaths(home: string): string[] {
  const bins = [...pathFolders(), dirname(process.execPath)];
  const beside = bins.flatMap((bin) =>
    basename(bin) === "bin" ? BESIDE_BIN.map((name) => join(bin, "..", name)) : [],
  );
  return [...UNDER_HOME.map((path) => join(home, path)), ...Object.values(toolchainRoots(home)), ...bins, ...beside];
}

/** The variables that let those programs find their files, whatever HOME then is. */
export function toolchainRoots(home: string): Record<string, string> {
  const roots = Object.entries(ROOTS).flatMap(([name, usual]) => {
    const folder = process.env[name] ?? (usual && join(home, usual));
    return folder && existsSync(folder) ? [[name, folder]] : [];
  });
  return Object.fromEntries(roots);
}
