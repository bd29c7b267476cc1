import { z } from "zod";
import { projectCommandsSchema } from "../findings/commands.ts";
import { healthSchema } from "../findings/health.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { DISPOSITIONS, findingSchema, type ReviewFinding, ROUTES, SEVERITIES } from "./finding.ts";
import { DEPTHS } from "./options.ts";

export const REVIEW_VERSION = 1;

const text = z.string().nullable();
const whole = z.number().int();
const reasons = z.array(z.object({ finding_id: z.string(), reason: z.string() }));

export const planSchema = z.object({
  scope: z.enum(["branch", "wip", "all"]),
  scope_reason: z.string(),
  base: z.string().describe("The revision from which the change forks."),
  base_reason: z.string(),
  branch: text.describe("Null with a detached HEAD, and for a pull request."),
  paths: z.array(z.string()),
  files: z.array(
    z.object({
      path: z.string(),
      old_path: text,
      status: z.enum(["added", "modified", "deleted", "renamed"]),
      added: whole,
      removed: whole,
      risk: z.enum(["high", "medium", "low"]),
      risk_reason: z.string(),
    }),
  ),
  excluded: z.array(z.object({ path: z.string(), why: z.string() })),
  depth: z
    .enum(DEPTHS)
    .optional()
    .describe("Absent from a round that was planned before there were depths. That one is full."),
  directions: z.array(z.object({ name: z.string(), lanes: whole, why: z.string() })),
  dropped: z.array(z.object({ name: z.string(), why: z.string() })),
  chunks: z.array(z.object({ name: z.string(), files: z.array(z.string()), lines: whole, note: text })),
  spec: text.describe("Where the spec and the standards come from."),
  standards: z.array(z.string()),
  commands: projectCommandsSchema,
  refute_level: z.enum(SEVERITIES).nullable(),
  jobs: whole.describe("The lanes. Groupers, refuters and the station are started only for what they find."),
});

export const knownFindingSchema: z.ZodType<ReviewFinding> = findingSchema;

/** What a round established. Everything else in its result follows from this. */
const factsSchema = outcomeSchema.extend({
  version: z.literal(REVIEW_VERSION),
  round: whole.nullable().describe("Null when there was nothing to review. Such a round is not stored."),
  slug: z.string(),
  date: z.string().describe("YYYY-MM-DD"),
  base_commit: z.string().describe("The fork point."),
  head_commit: z
    .string()
    .describe("With uncommitted changes, a snapshot that only the round's run holds. Its parent is `branch_commit`."),
  branch_commit: z.string(),
  tree: z.string().describe("A hash of the files at `head_commit`, less our own records."),
  pull_request: z.object({ repo: z.string(), number: whole }).nullable(),
  plan: planSchema,
  fail_on: z.enum(SEVERITIES).describe("The least severity that keeps the round from being clean."),
  findings: z
    .array(knownFindingSchema)
    .describe("Every claim, whatever became of it. Open ones come first, the gravest at the top."),
  resolved: z
    .array(
      z.object({
        finding_id: z.string(),
        round: whole,
        file: z.string(),
        claim: z.string(),
        fixing_commit: text,
        how: z.string(),
      }),
    )
    .describe(
      "Open in an earlier round, and not in this one. `fixing_commit` is null unless a commit has changed its file.",
    ),
  coverage_gaps: z.array(z.string()),
  lane_notes: z.array(z.object({ lane: z.string(), notes: z.string() })),
  base_health: healthSchema,
  head_health: healthSchema,
  definition_of_done: z.array(
    z.object({ criterion: z.string(), status: z.enum(["PASS", "FAIL", "N/A"]), notes: z.string() }),
  ),
  intentional_deviations: z.array(z.object({ claim: z.string(), canonicalize_as: z.string() })),
  follows_clean_round: z.boolean().describe("The round before was complete and clean, for the same files and range."),
  run_part: z.string().optional().describe("Tells apart the rounds of one `--loop`, which share a run."),
  handoff_json: z
    .string()
    .describe(
      "Absolute, or empty. In the stored file it starts at the top of the repository, or at an `--out` that is outside it.",
    ),
  handoff_md: z.string(),
});

export const resultSchema = factsSchema.extend({
  clean: z
    .boolean()
    .describe(
      "Complete, with no standing finding at or above `fail_on`, and with no build or tests that the change broke.",
    ),
  approved: z.boolean(),
  recommendation: z.enum(["APPROVE", "CONDITIONAL", "REJECT"]),
  funnel: z.object({
    produced: whole,
    confirmed: whole,
    unverified: whole,
    duplicates: whole,
    rejected: whole,
    debunked: whole,
  }),
  // The railroad procedure's own views of `findings`.
  dispositions: z.array(
    z.object({
      finding_id: z.string(),
      disposition: z.enum(DISPOSITIONS),
      reason: z.string().optional(),
      duplicate_of: z.string().optional(),
      probe: z.string().optional(),
    }),
  ),
  ranked_plan: z.array(
    z.object({
      finding_id: z.string(),
      severity: z.enum(SEVERITIES),
      file: z.string(),
      line: whole,
      fix: z.string(),
      route: z.enum(ROUTES),
      claim: z.string(),
      evidence: z.string(),
    }),
  ),
  unverified: reasons,
  debunked: reasons,
  escalations: z.array(z.object({ finding_id: z.string(), why: z.string() })),
  permanent_checks: z.array(z.object({ finding_id: z.string(), check: z.string() })),
  build_test: z.object({ build: z.string(), tests: z.string() }),
  probes: z.array(
    z.object({ id: z.string(), script: z.string(), fixture: z.string(), verdict: z.string(), finding_id: z.string() }),
  ),
  probes_dir: z.string(),
});

export type ReviewPlan = z.infer<typeof planSchema>;

export type RoundFacts = z.infer<typeof factsSchema> & { run_id?: string };

/** A round's result, which is also its `review.json`. */
export type ReviewResult = z.infer<typeof resultSchema> & { run_id?: string };
