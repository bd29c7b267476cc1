import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI, signalbox } from "../support/cli.ts";
import { createRepo, TestRepo } from "../support/repo.ts";

const FIXTURES = fileURLToPath(new URL("./fixtures", import.meta.url));

export const frozen = (path) => readFileSync(join(FIXTURES, path), "utf8");

/** The files under a folder of the fixtures, with their placeholders filled in. */
function filesIn(folder, places) {
  const top = join(FIXTURES, folder);
  const paths = existsSync(top) ? readdirSync(top, { recursive: true }) : [];
  const fill = (path) =>
    frozen(join(folder, path)).replace(/@(REPO|HOME|NODE|CLI)@/g, (_, name) =>
      path.endsWith("alternates") ? places[name] : JSON.stringify(places[name]).slice(1, -1),
    );
  return Object.fromEntries(
    paths.filter((path) => statSync(join(top, path)).isFile()).map((path) => [path, fill(path)]),
  );
}

/** Rebuilds a sample's repository and state folder. `cli` runs the built program there, and asks for JSON. */
export function openSample(name) {
  const repo = createRepo();
  const input = frozen(`${name}/history.fast-export`);
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repo.root, input });
  repo.git("checkout", "--quiet", "--force", input.includes("refs/heads/topic") ? "topic" : "main");

  const home = process.env.SIGNALBOX_HOME;
  const places = { REPO: repo.root, HOME: home, NODE: process.execPath, CLI };
  repo.write(filesIn(`${name}/repo`, places));
  new TestRepo(home).write(filesIn(`${name}/home`, places));
  const [runId] = existsSync(join(home, "runs")) ? readdirSync(join(home, "runs")) : [];

  async function cli(args, options = {}) {
    const { code, stdout, stderr } = await signalbox(repo.root, [...args, "--json"], options);
    if (code === 1) throw new Error(stderr);
    return { code, ...JSON.parse(stdout) };
  }
  return { repo, runId, cli };
}
