// A sweep of 100 issues and of 1,000, and beside another program when one is given.
// Usage: npm run bench -- recheck [--repo DIR --at COMMIT --issues FILE] [--baseline 'PROGRAM ARG…']
// FILE is gh's JSON. Its issues are repeated as often as needed, each time at other dates within their span.
// The baseline is called with the repository and the file of 100 issues.
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createScratchFolder } from "../src/system/files.ts";
import { splitWords } from "../src/text/words.ts";
import { checkOut, refreshIndex } from "./support/checkouts.ts";
import { COMMITS, citingText, generateRepository, timeOfCommit } from "./support/generated-repository.ts";
import { CLI, cacheAfter, measure, printSamples, printTarget } from "./support/measure.ts";

const text = { type: "string" } as const;
const { values } = parseArgs({ options: { repo: text, at: text, issues: text, baseline: text } });
const scratch = createScratchFolder();
const repo = join(scratch.path, "repository");
if (values.repo) checkOut(resolve(values.repo), values.at ?? "HEAD", repo);
else generateRepository(repo, { docs: 1, sources: 1000 });
refreshIndex(repo);
const given: { title: string; body: string; createdAt: string }[] = values.issues
  ? JSON.parse(readFileSync(values.issues, "utf8"))
  : Array.from({ length: 1000 }, (_, index) => ({
      title: `Wrong total ${index}`,
      body: citingText(index, 3),
      createdAt: new Date(timeOfCommit(index % COMMITS) * 1000).toISOString(),
    }));

/** The dates are spread evenly from the first to the last, so that no two issues share one. */
function writeIssues(count: number): string {
  const times = given.map(({ createdAt }) => Date.parse(createdAt));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const issues = Array.from({ length: count }, (_, index) => ({
    ...given[index % given.length],
    number: 900_000 + index,
    createdAt: new Date(first + ((last - first) * index) / count).toISOString(),
  }));
  const file = join(scratch.path, `${count}.json`);
  writeFileSync(file, JSON.stringify(issues));
  return file;
}

const sweep = (file: string) => ({
  command: ["node", CLI, "recheck", "--from", file, "--json"],
  cwd: repo,
  exits: [0, 2, 3],
});
const hundred = writeIssues(100);
const baseline = values.baseline && { command: [...(splitWords(values.baseline) ?? []), repo, hundred] };
const tasks = {
  "100 issues, empty cache": sweep(hundred),
  "100 issues, full cache": { ...sweep(hundred), home: cacheAfter(sweep(hundred)) },
  "1,000 issues, empty cache": sweep(writeIssues(1000)),
  ...(baseline && { "baseline, 100 issues": baseline }),
};
const samples = measure<string>(tasks, 3);
scratch.remove();

printSamples(values.repo ?? "Generated repository", samples);
const [cold = 0, warm = 0, thousand = 0, theirs] = Object.values(samples).map(({ seconds }) => seconds);
printTarget("Cost of ten times the issues", thousand / cold, { most: 3 });
printTarget("MB", samples["1,000 issues, empty cache"]?.megabytes ?? 0, { most: 500 });
if (theirs) printTarget("Times faster, empty cache", theirs / cold, { least: 5 });
if (theirs) printTarget("Times faster, full cache", theirs / warm, { least: 15 });
