// Measures `review` on commits with known bugs, beside one plain request to the same model. See review-quality/README.md.
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { splitWords } from "../src/text/words.ts";
import { ARMS, unitsOf } from "./review-quality/arms.ts";
import { type Case, type Claim, prepareCase, readCases, readLines } from "./review-quality/cases.ts";
import { Desk } from "./review-quality/desk.ts";
import { type Label, report } from "./review-quality/report.ts";
import { Trial } from "./review-quality/trial.ts";

interface Flags {
  cases: string;
  work: string;
  only?: string[];
  claims?: string;
  trial: string;
}

interface RunFlags extends Flags {
  arms: string[];
  reviewFlags: Record<string, string>;
  buildCommand?: string;
  testCommand?: string;
  jobs?: string;
  parallel: number;
}

const list = (text: string) => text.split(",");

/** `NAME=VALUE`, where NAME is a repository's name without its owner, or `*`. */
function perRepository(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([\w.*-]+)=(.*)$/s.exec(text) ?? [];
  if (!name || value === undefined) throw new Error(`Write ${text} as NAME=VALUE.`);
  return { ...earlier, [name]: value };
}

function open(flags: Flags): { cases: Case[]; claims: Claim[]; trial: Trial } {
  const cases = readCases(flags.cases, resolve(flags.work)).filter(({ id }) => flags.only?.includes(id) ?? true);
  if (cases.length === 0) throw new Error("No case is selected.");
  const claims = flags.claims ? readLines<Claim>(flags.claims) : [];
  return { cases, claims, trial: new Trial(join(resolve(flags.work), flags.trial ?? "")) };
}

const program = new Command("review-quality");
const command = (name: string) =>
  program
    .command(name)
    .requiredOption("--cases <file>", "the case list")
    .requiredOption("--work <folder>", "where the case repositories and the trials are kept")
    .option("--only <ids>", "these cases alone", list);
const trialCommand = (name: string) =>
  command(name)
    .requiredOption("--trial <name>", "one measurement, of the source as it was when the trial began")
    .option("--claims <file>", "true and false claims for the refuter");

command("prepare")
  .requiredOption("--clones <folder>", "holds a clone of each repository, by its name without the owner")
  .option("--setup <name=command>", "installs a repository's dependencies; may be repeated", perRepository, {})
  .action((flags: Flags & { clones: string; setup: Record<string, string> }) => {
    for (const one of open(flags).cases) {
      prepareCase(one, resolve(flags.clones), flags.setup[one.name] ?? flags.setup["*"]);
      console.log(`${one.id}\t${one.folder}`);
    }
  });

trialCommand("run")
  .addOption(new Option("--arms <names>", ARMS.join(", ")).argParser(list).default(["plain", "review", "refuter"]))
  .option("--review-flags <name=flags>", "more flags for a repository's reviews; may be repeated", perRepository, {})
  .option("--build-command <line>", "in place of the detected build; empty for none")
  .option("--test-command <line>", "in place of the detected tests; empty for none")
  .option("--jobs <folder>", "where the host's job files go (default: jobs under --work)")
  .option("--parallel <n>", "runs at the same time", Number, 2)
  .argument("<agent flags...>", "after --, such as: --agent host")
  .action(async (agent: string[], flags: RunFlags) => {
    const { cases, claims, trial } = open(flags);
    const reviewFlags = ({ name }: Case) =>
      ["*", name].flatMap((key) => splitWords(flags.reviewFlags[key] ?? "") ?? []);
    const commands = { build: flags.buildCommand, test: flags.testCommand };
    const units = flags.arms.flatMap((arm) => unitsOf(arm, { cases, claims, trial, reviewFlags, commands }));
    const desk = new Desk(resolve(flags.jobs ?? join(flags.work, "jobs")));
    const { pending, problems } = await trial.advance(units, { agent, desk, parallel: flags.parallel });
    for (const { file, role, isNew } of pending) console.log(`${file} ${role} ${isNew ? "new" : "waiting"}`);
    for (const problem of problems) console.error(problem);
    const finished = units.filter(({ key }) => trial.result(key)).length;
    console.error(`${finished} of ${units.length} runs have ended. ${pending.length} jobs wait for an answer.`);
    process.exitCode = pending.length > 0 ? 4 : problems.length > 0 ? 1 : 0;
  });

trialCommand("report")
  .option("--labels <file>", "judgements of truth, which outrank the judge's")
  .option("--details", "also list every finding, and every verdict on a claim")
  .action((flags: Flags & { labels?: string; details?: boolean }) => {
    const labels = flags.labels ? readLines<Label>(flags.labels) : [];
    console.log(report({ ...open(flags), labels, details: flags.details ?? false }));
  });

await program.parseAsync();
