import { basename, join } from "node:path";
import { z } from "zod";
import { type Context, createContext } from "../drift/context.ts";
import { type Pin, startPinned, withPinnedView } from "../drift/specs/pinned.ts";
import type { View } from "../git/view.ts";
import { ACCEPTED_FILE, readAcceptances, withAcceptances } from "../project/shadowrepo/accepted.ts";
import type { Feature } from "../project/shadowrepo/features.ts";
import { FOLDER, openRecords, type Records } from "../project/shadowrepo/records.ts";
import type { Run } from "../runs/run.ts";
import type { RunOptions } from "../runs/start.ts";
import type { RunEnd, Workflow } from "../runs/workflow.ts";
import { SignalboxError } from "../system/errors.ts";
import { namesIn } from "../system/folders.ts";
import { flag, type OptionsOf } from "../system/options.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { admit, type Dropped, droppedSchema } from "./drafts.ts";
import { applyGates, bareFeatures, ENOUGH_COVERAGE, gateSchema, measureCoverage } from "./gates.ts";
import { documents, sourceFiles } from "./inventory.ts";
import { planFeatures } from "./plan.ts";
import { filesToWrite, openForWriting, recount, save, specStatsSchema } from "./save.ts";
import { toScopes } from "./scopes.ts";
import { type Assignment, askWriter, type Written } from "./writer.ts";

const MOST_ROUNDS = 3;

export const buildOptions = { force: flag.on("--force", "replace the specs that exist") };
export type BuildSpecsOptions = OptionsOf<typeof buildOptions>;

export const buildSpecsResultSchema = outcomeSchema.extend({
  written: z.array(z.string()).describe("The files that were written."),
  build_status: z.enum(["COMPLETE", "PARTIAL"]).nullable().describe("Null when nothing was written."),
  build_rounds: z.number(),
  stats: specStatsSchema.nullable(),
  uncovered_files: z.array(z.string()),
  gates: z.array(gateSchema),
  dropped: z.array(droppedSchema),
});
export type BuildSpecsResult = z.infer<typeof buildSpecsResultSchema>;

/** Has an agent write the feature tree and the specs of the working tree into `.shadowrepo/`. */
export async function buildSpecs(options: BuildSpecsOptions & RunOptions = {}): Promise<RunEnd<BuildSpecsResult>> {
  const { force = false } = options;
  const repository = await openForWriting(options.cwd);
  await wouldReplace(repository.root, force);
  return startPinned(buildWorkflow, repository, { options: { force } }, options);
}

/** Throws if it would, and may not. */
async function wouldReplace(root: string, force: boolean): Promise<boolean> {
  const exists = (await namesIn(join(root, FOLDER))).length > 0;
  if (!exists || force) return exists;
  throw new SignalboxError(
    `${FOLDER}/ already exists. Run \`signalbox specs update\` to bring it up to date, or pass --force to replace it.`,
  );
}

export const buildWorkflow: Workflow<{ force: boolean } & Pin, BuildSpecsResult> = {
  name: "specs-build",
  roles: ["spec-planner", "spec-writer"],
  run: (run, options) => withPinnedView(run, options, (view) => build(run, view, options.force)),
};

async function build(run: Run, view: View, force: boolean): Promise<BuildSpecsResult> {
  const context = createContext(view.history);
  const sizes = await sourceFiles(view.history, run.notes);
  const files = [...sizes.keys()];
  if (files.length === 0) {
    throw new SignalboxError("There is no source file to write specs for. Run this in a repository that has code.");
  }
  run.phase("mapping features");
  const planned = await planFeatures(run, files, documents(view.history));
  const drafts = await openRecords(async () => null);
  const { rounds, dropped } = planned
    ? await writeInRounds(run, context, drafts, planned, sizes)
    : { rounds: 0, dropped: [] };

  const specs = await drafts.readSpecs();
  const bare = bareFeatures(planned ?? [], specs);
  const features = (planned ?? []).filter((feature) => feature.type !== "cross-cutting" || !bare.includes(feature));
  const { uncovered_files, coverage_percent } = measureCoverage(specs, files);
  const found = {
    build_rounds: rounds,
    uncovered_files,
    gates: planned ? applyGates(features, specs, files) : [],
    dropped,
  };
  const unwritten = () => ({ ...run.notes.outcome(), ...found, written: [], build_status: null, stats: null });
  if (specs.length === 0) {
    run.notes.notChecked(`${FOLDER}/`, "it was not written, since there is no spec to put in it");
    return unwritten();
  }
  // Asked again, since a run can wait for days. The answer is kept, so that a resumed run may replace its own files.
  const replaces = await run.step("replaces", () => wouldReplace(run.root, force));
  if (replaces && !run.notes.outcome().complete) {
    run.notes.warn(`The specs in ${FOLDER}/ stay until the new ones are complete. Run \`signalbox resume ${run.id}\`.`);
    return unwritten();
  }

  const build_status = coverage_percent >= ENOUGH_COVERAGE ? "COMPLETE" : "PARTIAL";
  const compose = async () => {
    const records = await openRecords(view.read, { forgive: true });
    records.specs.splice(0, Infinity, ...drafts.specs.toSorted((a, b) => (`${a.spec_id}` < `${b.spec_id}` ? -1 : 1)));
    records.features.splice(0, Infinity, ...features.map((feature) => ({ ...feature })));
    Object.assign(records.meta, {
      repo_name: await repositoryName(view),
      // The folder is meant to be committed, so it holds no path of one machine.
      repo_path: ".",
      last_commit_hash: view.head,
      built_at: new Date().toISOString(),
      build_status,
      build_rounds: rounds,
    });
    return { stats: await recount(records, files), texts: await textsOf(view, context, records) };
  };
  const { stats, texts } = await run.step("compose", compose, { input: [features, specs] });
  const written = await save(run, texts);
  return { ...run.notes.outcome(), ...found, written, build_status, stats };
}

/** Later rounds visit only the files that no spec covers. */
async function writeInRounds(
  run: Run,
  context: Context,
  drafts: Records,
  features: Feature[],
  sizes: Map<string, number>,
) {
  const dropped: Dropped[] = [];
  let files = [...sizes.keys()];
  let rounds = 0;
  while (files.length > 0 && rounds < MOST_ROUNDS) {
    rounds++;
    run.phase(`writing specs, round ${rounds}`);
    const shared = { features, existing: await drafts.readSpecs() };
    const assignments = toScopes(features, files, sizes).map(
      (scope): Assignment => ({
        ...shared,
        id: `write/${rounds}/${scope.name}`,
        task: rounds === 1 ? "first" : "uncovered",
        files: scope.files,
      }),
    );
    if (rounds === 1 && features.some(({ type }) => type === "cross-cutting")) {
      assignments.push({ ...shared, id: "write/cross-cutting", task: "shared", files: documents(context.history) });
    }
    const answers = await run.all(assignments.map((assignment) => askWriter(run, assignment)));
    const written = answers.filter((answer): answer is Written => answer !== null);
    dropped.push(...(await admit(context, drafts, features, written)).dropped);
    // The next round's jobs depend on this round's specs, so any that were asked now would be paid for twice.
    if (written.length < answers.length) break;

    const specs = await drafts.readSpecs();
    const { uncovered_files, coverage_percent } = measureCoverage(specs, [...sizes.keys()]);
    files =
      coverage_percent < ENOUGH_COVERAGE
        ? uncovered_files
        : bareFeatures(features, specs).flatMap((one) => one.key_files);
  }
  return { rounds, dropped };
}

/** Acceptances of the specs that are replaced go with them, and so does a file of them that cannot be read. */
async function textsOf(view: View, context: Context, records: Records) {
  const stored = await readAcceptances(view.read).catch(() => null);
  const acceptances = stored ?? (await readAcceptances(async () => null));
  const texts = await filesToWrite(view, context, records, { base: view.head, acceptances, fits: () => true });
  return stored ? texts : [{ path: ACCEPTED_FILE, text: withAcceptances(acceptances, new Map()) }, ...texts];
}

async function repositoryName({ repository }: View): Promise<string> {
  const url = await repository.git.ask(["config", "--get", "remote.origin.url"]);
  return /([\w.-]+?)(?:\.git)?\/*$/.exec(url ?? "")?.[1] ?? basename(repository.root);
}
