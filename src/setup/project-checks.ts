import { isDeepStrictEqual } from "node:util";
import { detectCommands, resolveCommands } from "../findings/commands.ts";
import { lastFetchedBaseBranch } from "../git/base-branch.ts";
import { withCommitFiles } from "../git/commit-files.ts";
import type { Repository } from "../git/repository.ts";
import { findSlug } from "../github/address.ts";
import { connectGitHub } from "../github/client.ts";
import { getRepository } from "../github/repository.ts";
import { CONFIG_FILE, loadConfig, type ReadFile } from "../project/config.ts";
import type { Config } from "../project/config-schema.ts";
import { KEEL_FILE } from "../project/keel/project-file.ts";
import { loadUserConfig } from "../project/user-config.ts";
import { count } from "../text/terminal.ts";
import { type Checkup, ok, problem, skipped, warning } from "./checkup.ts";
import { compareFile } from "./new-file.ts";
import { SKILL_HOSTS, skillFiles } from "./skills.ts";

export async function checkHistory({ git, shallowEdge }: Repository): Promise<Checkup> {
  const commits = count(Number(await git.run(["rev-list", "--count", "HEAD", "--"])), "commit");
  if (shallowEdge.size > 0) {
    return problem(
      `This clone is shallow, with ${commits}, so drift cannot be dated.`,
      "Run `git fetch --unshallow`. With actions/checkout, set `fetch-depth: 0`.",
    );
  }
  if (await git.ask(["config", "--get-regexp", "^remote\\..*\\.partialclonefilter$"])) {
    return warning(
      `This clone has ${commits} but is partial, so old files may be missing or slow to read.`,
      "Clone again without --filter.",
    );
  }
  return ok(`complete, ${commits}`);
}

export async function checkConfig(read: ReadFile): Promise<Checkup> {
  const warnings: string[] = [];
  await loadConfig(read, (message) => warnings.push(message));
  await loadUserConfig((message) => warnings.push(message));
  if (warnings.length > 0) return warning(warnings.join(" "), "Correct or remove what is not read.");
  const present: string[] = [];
  for (const path of [CONFIG_FILE, KEEL_FILE]) if (await read(path)) present.push(path);
  return ok(present.join(" and ") || "none, and none is needed");
}

export async function checkBaseBranch({ git }: Repository, { base_branch }: Config): Promise<Checkup> {
  const base = await lastFetchedBaseBranch(git, { branch: base_branch });
  if (base) return ok([base.remote, base.branch].filter(Boolean).join("/"));
  return base_branch
    ? problem(`This clone has no branch ${base_branch}.`, `Fetch it, or correct base_branch in ${CONFIG_FILE}.`)
    : warning("None was found.", `Set base_branch in ${CONFIG_FILE}.`);
}

export async function checkCommands({ git, root, head }: Repository, config: Config): Promise<Checkup> {
  const { commands, lacksPackages } = await withCommitFiles(git, head, async (files) => {
    const sources = { root, config, files };
    const [asItIs, onceInstalled] = [await detectCommands(sources, false), await detectCommands(sources, true)];
    return { commands: await resolveCommands(sources), lacksPackages: !isDeepStrictEqual(asItIs, onceInstalled) };
  });
  if (lacksPackages && commands.setup.length === 0) {
    return warning(
      "The project's packages are not installed, so its build and tests cannot run.",
      `Install them, or set commands.setup in ${CONFIG_FILE}.`,
    );
  }
  if (commands.test.length === 0) {
    return warning("No test command was found, so a review runs no tests.", `Set commands.test in ${CONFIG_FILE}.`);
  }
  const lines = [...commands.setup, ...commands.build, ...commands.test];
  return ok(lines.map(({ line, folder }) => (folder ? `${line} (in ${folder})` : line)).join("; "));
}

/** One read. Whether a token may also write cannot be learnt without writing. */
export async function checkGitHub({ git }: Repository, repo: string | undefined): Promise<Checkup> {
  if (!(await findSlug(git, repo))) {
    return skipped("No remote points at GitHub.", "To recheck or file issues, pass --repo owner/name or set GH_REPO.");
  }
  const github = await connectGitHub(git, { repo });
  const { archived, has_issues } = await getRepository(github);
  if (archived || !has_issues) {
    const fact = archived ? "is archived" : "has issues turned off";
    return warning(`${github.slug} ${fact}, so a scan can file nothing.`, "Name another repository with --repo.");
  }
  if (github.hasToken) return ok(`${github.slug} can be read with your token`);
  return warning(
    `${github.slug} can be read, but with no token nothing can be posted or filed.`,
    "Set GH_TOKEN, or run `gh auth login`.",
  );
}

export async function checkSkills({ root }: Repository): Promise<Checkup> {
  const files = await Promise.all(
    skillFiles(SKILL_HOSTS).map(async ({ path, text }) => ({ path, found: await compareFile(root, path, text) })),
  );
  const installed = files.filter(({ found }) => found !== "absent");
  const [first, ...others] = installed.filter(({ found }) => found === "other");
  if (first) {
    const which = others.length > 0 ? `${first.path} and ${others.length} more differ` : `${first.path} differs`;
    return warning(`${which} from this release's.`, "Unless you edited it, remove it and run `signalbox init`.");
  }
  if (installed.length > 0) return ok(`${count(installed.length, "file")}, up to date`);
  return skipped("None is installed in this repository.", "To install them, run `signalbox init`.");
}
