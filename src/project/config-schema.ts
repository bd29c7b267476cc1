import { z } from "zod";
import { DRIFT_KINDS } from "./drift-kinds.ts";
import { limitsSchema, modelKeys } from "./run-config-schema.ts";

const shellLine = z.string().min(1);

const globs = z.union([z.array(z.string().min(1)), z.string().min(1)], { error: "expected a list of globs" });

const kinds = z.union([z.array(z.enum(DRIFT_KINDS)), z.enum(DRIFT_KINDS)], {
  error: `expected a list of ${DRIFT_KINDS.join(", ")}`,
});
const commandSet = {
  setup: shellLine.describe("Installs the project's dependencies.").nullish(),
  build: shellLine.describe("Builds the project.").nullish(),
  test: shellLine.describe("Runs the project's tests.").nullish(),
};

const guard = (what: string) => z.boolean().describe(`False keeps the hook from telling the agent ${what}.`).nullish();

const guards = {
  stale_docs: guard("which docs and specs its changes made stale"),
  claims: guard("that no check supports its claim of success"),
  circles: guard("that it is going in circles"),
  file_notes: guard("the specs and lessons of a file that it edits"),
  complaints: guard("what it has tried, when the user complains again"),
  briefing: guard("the lessons and its failed attempts, at the start and after a compaction"),
};
export type GuardName = keyof typeof guards;

/** The source of schemas/config.schema.json. Unknown keys pass, so that a newer file opens in an older release. */
export const configSchema = z
  .looseObject({
    base_branch: z.string().min(1).describe("The branch that changes are merged into.").nullish(),
    commands: z
      .looseObject({
        ...commandSet,
        paths: z
          .record(z.string(), z.looseObject(commandSet))
          .describe("Commands for one folder of a monorepo, by its path from the root.")
          .nullish(),
      })
      .nullish(),
    agent: z.looseObject(modelKeys).nullish(),
    limits: limitsSchema.nullish(),
    checkout: z.looseObject({ copy: globs.describe("Ignored files to copy into every checkout.").nullish() }).nullish(),
    check: z
      .looseObject({
        ignore: globs.describe("Docs that `check` leaves out.").nullish(),
        kinds: kinds.describe("The only kinds of finding that count.").nullish(),
        ignore_kinds: kinds.describe("Kinds of finding that do not count.").nullish(),
        ignore_names: globs.describe("Names whose findings do not count. * stands for any text.").nullish(),
        baseline: z
          .string()
          .min(1)
          .describe("A file from `check --write-baseline`, whose findings do not fail.")
          .nullish(),
        exclude_source: globs
          .describe("Source files that neither offer a name nor keep an old one alive, such as a generated copy.")
          .nullish(),
      })
      .nullish(),
    hooks: z.looseObject(guards).describe("The guards of `signalbox hook`. Each is on by default.").nullish(),
    review: z
      .looseObject({
        depth: z
          .enum(["standard", "full"])
          .describe("One broad reader for each part of a change, or several for each direction.")
          .nullish(),
        standards: globs
          .describe("Files that every lane holds a change to. One that is missing is a blocker.")
          .nullish(),
        context: z.string().min(1).describe("The folder of the context entries, if not context/ or docs/.").nullish(),
        ignore: globs.describe("Files that `review` leaves out.").nullish(),
        risk: z
          .looseObject({ high: globs.nullish(), medium: globs.nullish(), low: globs.nullish() })
          .describe("Files by risk, in place of the tier that their paths and lines suggest.")
          .nullish(),
        test_timeout: z.number().min(0).describe("Seconds after which a build or the tests are skipped.").nullish(),
      })
      .nullish(),
    scan: z
      .looseObject({
        areas: z.record(z.string(), globs).describe("The parts that are scanned apart, as globs by name.").nullish(),
        ignore: globs.describe("Files that `scan` leaves out.").nullish(),
        tier3_globs: globs.describe("High-risk paths. A finding there is labelled tier-3.").nullish(),
        labels: z.array(z.string().min(1)).describe("More labels for every issue that is filed.").nullish(),
        near_text_similarity: z.number().min(0).max(1).describe("The duplicate rule's threshold.").nullish(),
        max_job_files: z.int().positive().describe("An area with more files is split.").nullish(),
        max_job_bytes: z.int().positive().describe("An area with more bytes is split.").nullish(),
      })
      .nullish(),
  })
  .meta({ title: "signalbox.yaml" });

export type Config = z.infer<typeof configSchema>;
