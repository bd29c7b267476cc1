// `check --affected` and `check --prose`, on real commits whose corrections to the docs are taken back.
// Usage: npm run bench -- prose CLONES --work FOLDER [--cases FILE] [--arms prose,plain,judge] [--show] [-- AGENT FLAGS…]
// CLONES/<name> is a full clone of each repository that the cases name. With agent flags, the arms are scored in place
// of `--affected`. With `--agent host` the jobs that wait are listed: have a fresh agent answer each, and run it again.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { findSentence } from "../src/check/prose/brief.ts";
import type { AffectedResult } from "../src/index.ts";
import { markdownTable } from "../src/text/markdown.ts";
import { type Case, covers, nameOf, repositoryOf } from "./prose/cases.ts";
import { opaque, readLines } from "./review-quality/cases.ts";
import { Desk } from "./review-quality/desk.ts";
import { Trial } from "./review-quality/trial.ts";
import { CLI } from "./support/measure.ts";

interface Report {
  file: string;
  line: number;
  reference: string;
  message: string;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: "string", default: join(import.meta.dirname, "prose/held-out.jsonl") },
    work: { type: "string" },
    arms: { type: "string", default: "prose,plain,judge" },
    show: { type: "boolean" },
  },
});
const [clones, ...agent] = positionals;
if (!clones || !values.work) throw new Error("Name the folder of the clones, and another with --work.");
const work = resolve(values.work);
const cases = readLines<Case>(values.cases);
const corrections = cases.filter(({ corrected }) => corrected.length > 0);
const arms = values.arms.split(",");
const readers = arms.filter((arm) => arm !== "judge");
const trial = new Trial(work, "bench/prose/program.ts");

const folderOf = (one: Case) => repositoryOf(one, clones, work);
const scopeOf = ({ late, corrected }: Case) => (late ? corrected.map(({ doc }) => doc) : ["--since", "HEAD^"]);
const keyOf = (arm: string, { fix }: Case) => opaque(arm, fix);
const resultOf = (arm: string, one: Case) => trial.result<{ docs: Report[] }>(keyOf(arm, one));
const reportsOf = (arm: string, one: Case) => resultOf(arm, one)?.docs ?? [];
const sum = (numbers: number[]) => numbers.reduce((all, one) => all + one, 0);
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;

function scoreAffected(): void {
  const places = corrections.map((one) => {
    const args = [CLI, "-C", folderOf(one), "check", "--affected", "--json", ...scopeOf(one)];
    const { stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 2 ** 28 });
    if (!stdout) throw new Error(`${nameOf(one)}: ${stderr}`);
    const { sections }: AffectedResult = JSON.parse(stdout);
    const place = sections.findIndex(({ file, line, end_line }) => covers(one, file, line, end_line)) + 1;
    if (values.show) console.log(`${place || "-"} of ${sections.length}\t${nameOf(one)}`);
    return place;
  });
  for (const [label, rows] of Object.entries({ first: 1, "in the first five": 5, listed: Number.POSITIVE_INFINITY })) {
    console.log(`${label}: ${places.filter((place) => place > 0 && place <= rows).length} of ${places.length}`);
  }
}

/** The quoted sentence places a report, since a model's line numbers are often a little off. */
function isCorrection(one: Case, { file, line, reference }: Report): boolean {
  if (!one.corrected.some(({ doc }) => doc === file)) return false;
  const text = readFileSync(join(folderOf(one), file), "utf8");
  const lineAt = (offset: number) => text.slice(0, offset).split("\n").length;
  const [place = { first: line, last: line }] = findSentence(text, reference)
    .map(({ start, end }) => ({ first: lineAt(start), last: lineAt(end) }))
    .sort((a, b) => Math.abs(a.first - line) - Math.abs(b.first - line));
  return covers(one, file, place.first, place.last);
}

/** What the maintainers' fix does not bear out, from all arms and mixed, so that the judge cannot tell who said which. */
function toLabel(one: Case) {
  return readers
    .flatMap((arm) => reportsOf(arm, one).map((report) => ({ arm, ...report })))
    .filter((report) => !isCorrection(one, report))
    .sort((a, b) => opaque(a.message).localeCompare(opaque(b.message)))
    .map((report, index) => ({ ...report, number: index + 1 }));
}

function argsOf(arm: string, one: Case): string[] | null {
  if (arm === "prose") return ["check", "--prose", ...scopeOf(one)];
  if (arm === "plain") return ["ask", "{}"];
  if (!readers.every((reader) => resultOf(reader, one))) return null;
  const reports = toLabel(one).map(({ number, file, line, reference, message }) => {
    return { number, file, line, text: reference, reason: message };
  });
  return reports.length > 0 ? ["judge", JSON.stringify({ reports })] : null;
}

async function advance(): Promise<void> {
  const desk = new Desk(join(work, "jobs"));
  for (const one of cases) {
    for (const arm of arms.filter((name) => !resultOf(name, one))) {
      const args = argsOf(arm, one);
      if (!args) continue;
      const unit = { key: keyOf(arm, one), arm: "all", name: `${arm} ${nameOf(one)}`, cwd: folderOf(one), args };
      const { pending, problems } = await trial.advance([unit], { agent, desk, parallel: 1 });
      for (const { file, role } of pending) console.log(`waiting\t${file}\t${opaque(one.fix)}\t${role}`);
      for (const problem of problems) console.error(problem);
    }
  }
}

function figuresOf(arm: string): Record<string, string> {
  const runs = cases.flatMap((one) => resultOf(arm, one) ?? []);
  const isFound = (one: Case) => reportsOf(arm, one).some((report) => isCorrection(one, report));
  const others = cases.flatMap((one) => {
    const labels = trial.result<{ labels: { number: number; true: boolean }[] }>(keyOf("judge", one))?.labels;
    const own = toLabel(one).filter((report) => report.arm === arm);
    return own.map((report) => ({ one, report, isTrue: labels?.find(({ number }) => number === report.number)?.true }));
  });
  const untrue = others.filter(({ isTrue }) => isTrue === false);
  if (values.show) {
    for (const one of corrections)
      if (resultOf(arm, one) && !isFound(one)) console.log(`${arm} missed: ${nameOf(one)}`);
    for (const { one, report } of untrue) console.log(`${arm} untrue: ${nameOf(one)}: ${report.file}:${report.line}`);
  }
  const reports = cases.flatMap((one) => reportsOf(arm, one)).length;
  const onControls = others.filter(({ one }) => one.corrected.length === 0);
  const jobs = runs.map(({ usage }) => usage.jobs);
  const characters = runs.map(({ run_id, usage }) => (usage.jobs > 0 ? trial.promptCharacters("all", run_id) : 0));
  return {
    "Runs that have ended": `${runs.length} of ${cases.length}`,
    "Corrections found": `${corrections.filter(isFound).length} of ${corrections.length}`,
    "Reports that are true": `${reports - others.filter(({ isTrue }) => !isTrue).length} of ${reports}`,
    "… on the corrected lines": `${reports - others.length}`,
    "Reports with no label yet": `${others.filter(({ isTrue }) => isTrue === undefined).length}`,
    "Reports on the controls (true)": `${onControls.length} (${onControls.filter(({ isTrue }) => isTrue).length})`,
    "Jobs: median, most, all": `${median(jobs)}, ${Math.max(0, ...jobs)}, ${sum(jobs)}`,
    "Prompt characters: median, all": `${median(characters)}, ${sum(characters)}`,
  };
}

if (agent.length > 0) {
  await advance();
  const columns = readers.map(figuresOf);
  const rows = Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((column) => column[name] ?? "")]);
  console.log(markdownTable(["", ...readers], rows));
} else scoreAffected();
