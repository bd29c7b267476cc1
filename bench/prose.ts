// `check --affected` and `check --prose`, on real commits whose corrections to the docs are taken back.
// Usage: npm run bench -- prose CLONES [--cases FILE] [--results FOLDER] [-- AGENT FLAGS…]
// CLONES/<name> is a full clone of each repository that the cases name. With agent flags, `--prose` is scored in place
// of `--affected`. With `--agent host` the jobs that wait are listed: answer them, and run it again.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { AffectedResult, CheckResult } from "../src/index.ts";
import type { RunResult, Unfinished } from "../src/runs/workflow.ts";
import { createScratchFolder } from "../src/system/files.ts";
import { CLI } from "./support/measure.ts";

interface Case {
  repo: string;
  fix: string;
  subject: string;
  /** The lines that the commit corrected, in the old page. None for a commit that changed no doc. */
  corrected: { doc: string; line: number; end: number }[];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: "string", default: join(import.meta.dirname, "prose-cases.jsonl") },
    results: { type: "string", default: join(tmpdir(), "signalbox-prose-results") },
  },
});
const [clones = ".", ...agentFlags] = positionals;
const cases = readFileSync(values.cases, "utf8")
  .trim()
  .split("\n")
  .map((line): Case => JSON.parse(line));
const corrections = cases.filter(({ corrected }) => corrected.length > 0).length;

/** The commit with every doc as it was before, the changelog too, and a message that tells nothing. */
function withoutDocEdits(clone: string, fix: string): string {
  const scratch = createScratchFolder();
  const env: NodeJS.ProcessEnv = { ...process.env, GIT_INDEX_FILE: join(scratch.path, "index") };
  for (const [key, value] of Object.entries({ NAME: "Dev", EMAIL: "dev@example.com", DATE: "2026-01-01T00:00:00Z" })) {
    Object.assign(env, { [`GIT_AUTHOR_${key}`]: value, [`GIT_COMMITTER_${key}`]: value });
  }
  const git = (args: string[], input = "") =>
    execFileSync("git", ["-C", clone, ...args], { env, input, encoding: "utf8" }).trim();
  try {
    git(["read-tree", fix]);
    const edits = git(["diff-tree", "-r", `${fix}^`, fix]).matchAll(/^:(\d+) \d+ (\w+) .*\t(.*\.(?:mdx?|rst))$/gm);
    const entries = Array.from(edits, ([, mode, id, path]) => `${mode} ${id}\t${path}\n`);
    git(["update-index", "--index-info"], entries.join(""));
    return git(["commit-tree", git(["write-tree"]), "-p", `${fix}^`, "-m", "Change the code"]);
  } finally {
    scratch.remove();
  }
}

function check({ repo, fix }: Case, ...flags: string[]): string {
  const clone = join(clones, repo.replace(/.*\//, ""));
  const args = [
    CLI,
    "-C",
    clone,
    "check",
    "--at",
    withoutDocEdits(clone, fix),
    "--since",
    `${fix}^`,
    "--json",
    ...flags,
  ];
  const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (!stdout) throw new Error(`${repo} ${fix}: ${stderr}`);
  return stdout;
}

const covers = ({ corrected }: Case, file: string, first: number, last: number) =>
  corrected.some(({ doc, line, end }) => doc === file && line <= last && end >= first);
const nameOf = ({ repo, fix, subject }: Case) => `${repo} ${fix.slice(0, 8)} ${subject}`;

function scoreAffected(): void {
  const places = cases.map((one) => {
    const { sections }: AffectedResult = JSON.parse(check(one, "--affected"));
    const place = sections.findIndex(({ file, line, end_line }) => covers(one, file, line, end_line)) + 1;
    console.log(`${place || "-"} of ${sections.length}\t${nameOf(one)}`);
    return place;
  });
  for (const [label, rows] of Object.entries({ first: 1, "in the first five": 5, listed: Number.POSITIVE_INFINITY })) {
    console.log(`${label}: ${places.filter((place) => place > 0 && place <= rows).length} of ${corrections}`);
  }
}

function scoreProse(): void {
  mkdirSync(values.results, { recursive: true });
  const ends = cases.flatMap((one) => {
    const kept = join(values.results, `${one.fix}.json`);
    const text = existsSync(kept) ? readFileSync(kept, "utf8") : check(one, "--prose", ...agentFlags);
    const result: RunResult<CheckResult> | Unfinished = JSON.parse(text);
    if ("pending" in result) {
      for (const { id } of result.pending) console.log(`waiting: ${result.run_id} ${id}`);
      return [];
    }
    if (result.complete) writeFileSync(kept, text);
    const hits = result.docs.filter(({ file, line, reference }) =>
      covers(one, file, line, line + reference.split("\n").length - 1),
    );
    if (one.corrected.length > 0 && hits.length === 0) console.log(`missed: ${nameOf(one)}`);
    for (const row of result.docs.filter((finding) => finding.kind === "prose" && !hits.includes(finding))) {
      console.log(`to label: ${nameOf(one)}: ${row.file}:${row.line} ${row.message}`);
    }
    return { isFound: hits.length > 0, jobs: result.usage.jobs };
  });
  const median = ends.map(({ jobs }) => jobs).sort((a, b) => a - b)[ends.length >> 1];
  console.log(`finished: ${ends.length} of ${cases.length}; jobs for the median commit: ${median}`);
  console.log(`found: ${ends.filter(({ isFound }) => isFound).length} of ${corrections}`);
}

if (agentFlags.length > 0) scoreProse();
else scoreAffected();
