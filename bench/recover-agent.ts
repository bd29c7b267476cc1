// Scores `recover --agent` on a seeded sample of the moments that `recover-transcripts` scores the rules on.
// Usage: npm run bench -- recover-agent CLONE --work FOLDER [--half tuning|held-out] [--scale N] [--show] -- AGENT FLAGS…
// With `--agent host` the jobs that wait are listed: have a fresh agent answer each, and run it again.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { RecoverResult } from "../src/recover/result.ts";
import { excerpt } from "../src/recover/transcript/text.ts";
import { groupBy } from "../src/system/collections.ts";
import { markdownTable } from "../src/text/markdown.ts";
import { opaque, readLines } from "./review-quality/cases.ts";
import { Desk } from "./review-quality/desk.ts";
import { Trial } from "./review-quality/trial.ts";
import { isFlagged, isReal, linesOf, type Moment, replay } from "./support/moments.ts";

/** How many are drawn from each stratum. Step-ins and flags are too rare for a plain sample. */
const DRAWS = {
  "step-in, a rule fires": 10,
  "step-in, no rule fires": 25,
  "no step-in, a rule fires": 12,
  "unsure, no rule fires": 10,
  "no step-in, no rule fires": 33,
};

interface Drawn extends Moment {
  key: string;
  /** How many moments of its stratum it stands for. */
  weight: number;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    work: { type: "string" },
    half: { type: "string", default: "held-out" },
    scale: { type: "string", default: "1" },
    show: { type: "boolean" },
  },
});
const [clone = "", ...agent] = positionals;
if (!clone || !values.work) throw new Error("Name a clone of entireio/cli, and a folder with --work.");
const work = resolve(values.work);
const sampleFile = join(work, "sample.jsonl");
/** It is empty: the code of a later commit would tell what became of the work. */
const project = join(work, "cut/project");

function stratumOf(moment: Moment): keyof typeof DRAWS {
  if (isReal(moment)) return isFlagged(moment) ? "step-in, a rule fires" : "step-in, no rule fires";
  if (isFlagged(moment)) return "no step-in, a rule fires";
  return moment.label ? "unsure, no rule fires" : "no step-in, no rule fires";
}

function drawSample(): void {
  const moments = replay(clone, values.half).messages.map((one) => ({ ...one, key: opaque(one.blob, one.line) }));
  moments.sort((a, b) => a.key.localeCompare(b.key));
  const sample = [...groupBy(moments, stratumOf)].flatMap(([stratum, all]) => {
    const drawn = all.slice(0, Math.ceil(DRAWS[stratum] * Number(values.scale)));
    return drawn.map((one): Drawn => ({ ...one, weight: all.length / drawn.length }));
  });
  sample.sort((a, b) => a.key.localeCompare(b.key));
  mkdirSync(project, { recursive: true });
  const git = (...args: string[]) => execFileSync("git", args, { cwd: project });
  git("init", "--quiet");
  git("-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "--allow-empty", "-m", "Start");
  for (const { blob, line, key } of sample) {
    writeFileSync(join(project, `../${key}.jsonl`), `${linesOf(clone, blob).slice(0, line).join("\n")}\n`);
  }
  writeFileSync(join(project, "../prepared"), "");
  writeFileSync(sampleFile, sample.map((one) => `${JSON.stringify(one)}\n`).join(""));
}

if (!existsSync(sampleFile)) drawSample();
const sample = readLines<Drawn>(sampleFile);
const trial = new Trial(work);
const desk = new Desk(join(work, "jobs"));
for (const { key, blob } of sample.filter(({ key }) => !trial.result(key))) {
  // The first job decides whether it is stuck. A second would only draft the correction.
  const args = ["recover", "--transcript", `../${key}.jsonl`, "--max-jobs", "1"];
  const unit = { key, arm: "recover", name: key, cwd: project, args };
  const { pending, problems } = await trial.advance([unit], { agent, desk, parallel: 1 });
  for (const { file } of pending) console.log(`waiting\t${file}\t${opaque(blob)}`);
  if (!trial.result(key)) for (const problem of problems) console.error(problem);
}

const statusOf = ({ key }: Drawn) => trial.result<RecoverResult>(key)?.status;
const isStuck = (one: Drawn) => statusOf(one) === "unconfirmed";
const ended = sample.filter(statusOf);
const rows = [...groupBy(ended, stratumOf)].map(([stratum, own]) => [
  stratum,
  `${Math.round(weightOf(own))}`,
  `${own.filter(isStuck).length} of ${own.length}`,
]);
console.log(markdownTable(["Moments", "In all", "Flagged, of those drawn"], rows.sort()));
const found = weightOf(ended.filter(isReal).filter(isStuck));
const percent = (whole: Drawn[]) => `${Math.round((100 * found) / (weightOf(whole) || 1))}%`;
console.log(`\n${ended.length} of ${sample.length} have ended. Weighted back to all moments:`);
console.log(`step-ins that are found: ${percent(ended.filter(isReal))}`);
console.log(`flags that are real: ${percent(ended.filter(isStuck))}`);
console.log(`… leaving out the unsure: ${percent(ended.filter((one) => isStuck(one) && one.label !== "unsure"))}`);
for (const one of values.show ? ended.filter((one) => isReal(one) !== isStuck(one)) : []) {
  console.log(`${one.key}\t${one.label ?? "-"}\t${statusOf(one)}\t${excerpt(one.text, 300)}`);
}

function weightOf(moments: Drawn[]): number {
  return moments.reduce((sum, { weight }) => sum + weight, 0);
}
