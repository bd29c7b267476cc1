// `check` beside remark-validate-links, how it scales, and the time to start.
// Usage: npm run bench -- check [--repo DIR]. Without a repository, the comparison uses a generated one.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createScratchFolder } from "../src/system/files.ts";
import { generateRepository } from "./support/generated-repository.ts";
import { CLI, measure, printSamples, printTarget } from "./support/measure.ts";

const { repo } = parseArgs({ options: { repo: { type: "string" } } }).values;
const scratch = createScratchFolder();
const generate = (docs: number, sources: number) =>
  generateRepository(join(scratch.path, `${docs}-${sources}`), { docs, sources });
const check = (cwd: string) => ({ command: ["node", CLI, "check", "--json"], cwd });

function remark(cwd: string) {
  const program = fileURLToPath(new URL("../node_modules/remark-cli/cli.js", import.meta.url));
  const plugin = `${createRequire(import.meta.url).resolve("remark-validate-links")}=repository:false`;
  const docs = execFileSync("git", ["ls-files", "-z", "*.md"], { cwd, encoding: "utf8" }).split("\0").slice(0, -1);
  const options = ["--no-config", "--no-ignore", "--no-stdout", "--quiet", "--use", plugin];
  return { command: ["node", program, ...options, "--", ...docs], cwd, exits: [0, 1] };
}

const target = repo ?? generate(344, 200);
const compared = measure({ "signalbox check": check(target), "remark-validate-links": remark(target) });
printSamples(repo ?? "344 generated docs", compared);
const { "signalbox check": ours, "remark-validate-links": theirs } = compared;
printTarget("Times faster", theirs.seconds / ours.seconds, { least: 3 });
printTarget("MB", ours.megabytes, { most: 300 });

const scaled = measure(
  {
    "200 docs, 300 sources": check(generate(200, 300)),
    "2,000 docs, 300 sources": check(generate(2000, 300)),
    "200 docs, 3,000 sources": check(generate(200, 3000)),
  },
  3,
);
printSamples("Generated repository", scaled);
const [base = 0, moreDocs = 0, moreCode = 0] = Object.values(scaled).map(({ seconds }) => seconds);
printTarget("Cost of ten times the docs", moreDocs / base, { most: 10 });
printTarget("Cost of ten times the code", moreCode / base, { most: 10 });
scratch.remove();

const bare = (...args: string[]) => ({ command: [process.execPath, ...args] });
const started = measure({ "signalbox --version": bare(CLI, "--version"), "node -e 0": bare("-e", "0") }, 31);
printSamples("Start", started);
printTarget("Times Node's own", started["signalbox --version"].seconds / started["node -e 0"].seconds, { most: 2 });
