import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { CommitFiles } from "../git/commit-files.ts";
import type { Config } from "../project/config-schema.ts";
import { packageManagerOf, readManifest } from "../project/manifest.ts";
import { findExecutable } from "../system/executables.ts";
import { flag, group, type OptionsOf } from "../system/options.ts";
import { isUnder, joinInside } from "../text/paths.ts";
import { findVirtualEnvironment, installedTrees } from "./installed.ts";

export type Stage = "setup" | "build" | "test";

/** Each is a shell line, with its folder from the repository's root. */
const stageSchema = z.array(
  z.object({ line: z.string(), folder: z.string(), source: z.enum(["flag", "config", "detected"]) }),
);

/** How to make a checkout run. */
export const projectCommandsSchema = z.object({
  setup: stageSchema,
  build: stageSchema,
  test: stageSchema,
  setup_network: z.boolean(),
});
export type ProjectCommands = z.infer<typeof projectCommandsSchema>;
export type ProjectCommand = ProjectCommands[Stage][number];

export const DEFAULT_TEST_TIMEOUT = 300;

/** These outrank `commands` in the config. */
export const commandOptions = group("Build and tests:", {
  setupCommand: flag.text("--setup-command <line>", "installs dependencies, in place of the config's"),
  buildCommand: flag.text("--build-command <line>", "in place of the configured or detected one; empty for none"),
  testCommand: flag.text("--test-command <line>", "likewise"),
  setupNetwork: flag.on("--setup-network", "let the set-up download"),
  testTimeout: flag.number(
    "--test-timeout <seconds>",
    `skip a build or tests that take longer; 0 skips both (default: ${DEFAULT_TEST_TIMEOUT})`,
  ),
});

export type CommandOptions = Omit<OptionsOf<typeof commandOptions>, "cwd" | "testTimeout">;

export interface CommandSources {
  /** The top of the user's working tree, where dependencies are installed. */
  root: string;
  config: Config;
  files: CommitFiles;
  /** The paths that the work is about. They choose among a monorepo's commands; without them, all apply. */
  paths?: readonly string[];
}

/**
 * Flags outrank config, and config outranks detection. An empty flag turns its stage off. A set-up is never detected:
 * what is installed is linked.
 */
export async function resolveCommands(sources: CommandSources, choices: CommandOptions = {}): Promise<ProjectCommands> {
  const chosen = (stage: Stage): ProjectCommand[] => {
    const line = choices[`${stage}Command`];
    if (line === "") return [];
    return line ? [{ line, folder: "", source: "flag" }] : configured(stage, sources);
  };
  const setup = chosen("setup");
  const detected = await detectCommands(sources, setup.length > 0);
  const orDetected = (stage: "build" | "test"): ProjectCommand[] => {
    const line = choices[`${stage}Command`] === undefined && detected[stage];
    return chosen(stage).length > 0 || !line ? chosen(stage) : [{ line, folder: "", source: "detected" }];
  };
  return { setup, build: orDetected("build"), test: orDetected("test"), setup_network: choices.setupNetwork ?? false };
}

function configured(stage: Stage, { config, paths }: CommandSources): ProjectCommand[] {
  const own = Object.entries(config.commands?.paths ?? {}).flatMap(([written, commands]): ProjectCommand[] => {
    const folder = joinInside("", written);
    const line = commands[stage];
    return line && folder !== null ? [{ line, folder, source: "config" }] : [];
  });
  const touched = own.filter(({ folder }) => !paths || paths.some((path) => isUnder(folder, path)));
  const covered = paths?.every((path) => touched.some(({ folder }) => isUnder(folder, path))) && touched.length > 0;
  const line = config.commands?.[stage];
  return line && (!covered || stage === "setup") ? [{ line, folder: "", source: "config" }, ...touched] : touched;
}

type Lines = { build?: string | undefined; test?: string | undefined };

/** The file that marks a stack, the program that it needs, and its usual commands. */
const STACKS: [marker: string, program: string, lines: Lines][] = [
  ["Cargo.toml", "cargo", { build: "cargo build --offline", test: "cargo test --offline" }],
  ["go.mod", "go", { build: "go build ./...", test: "go test ./..." }],
  ["pom.xml", "mvn", { build: "mvn --offline --quiet compile", test: "mvn --offline --quiet test" }],
  ["mix.exs", "mix", { build: "mix compile", test: "mix test" }],
  [".rspec", "bundle", { test: "bundle exec rspec" }],
];

/** The usual build and test commands of the project's stack. Packages that are not installed count only with `willInstall`. */
export async function detectCommands(sources: CommandSources, willInstall: boolean): Promise<Lines> {
  const { files } = sources;
  const stack = STACKS.find(([marker, program]) => files.entries.has(marker) && findExecutable(program))?.[2];
  const found = [await makeTargets(files), await packageScripts(sources, willInstall), stack, pythonTests(sources)];
  return { build: found.find((lines) => lines?.build)?.build, test: found.find((lines) => lines?.test)?.test };
}

async function makeTargets(files: CommitFiles): Promise<Lines> {
  const text = (findExecutable("make") && ((await files.text("Makefile")) ?? (await files.text("makefile")))) || "";
  const targets = readManifest("Makefile", text)?.scripts;
  const target = (name: string) => (targets?.has(name) ? `make ${name}` : undefined);
  return { build: target("build"), test: target("test") };
}

async function packageScripts({ root, files }: CommandSources, willInstall: boolean): Promise<Lines> {
  const manifest = readManifest("package.json", (await files.text("package.json")) ?? "");
  if (!manifest) return {};
  const isInstalled = installedTrees(root).some((tree) => existsSync(join(tree, "node_modules")));
  if (manifest.dependencies.length > 0 && !willInstall && !isInstalled) return {};
  const own = packageManagerOf((path) => files.entries.has(path));
  const script = (name: string) => {
    const isReal = manifest.scripts.get(name)?.includes("no test specified") === false;
    return isReal ? `${findExecutable(own) ? own : "npm"} run ${name}` : undefined;
  };
  return { build: script("build"), test: script("test") };
}

function pythonTests({ root, files }: CommandSources): Lines {
  const isProject = ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"].some((name) =>
    files.entries.has(name),
  );
  const hasTests = () => [...files.entries.keys()].some((path) => /(?:^|\/)test_[^/]*\.py$|_test\.py$/.test(path));
  if (!isProject || !hasTests()) return {};
  const environment = findVirtualEnvironment(installedTrees(root));
  const hasPytest = findExecutable("pytest") || (environment && existsSync(join(environment, "bin/pytest")));
  return { test: hasPytest ? "pytest -q" : "python3 -m unittest" };
}
