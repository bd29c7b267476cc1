import { commandOptions } from "../findings/commands.ts";
import { fellShort, fixOptions } from "../findings/fix/fix-all.ts";
import { LOCATED_FORMATS } from "../report/render.ts";
import { needsAttention } from "../review/conclude.ts";
import { ROUTES } from "../review/finding.ts";
import { fixFindings, fixResultSchema, fixWorkflow } from "../review/loop/fix.ts";
import { decisionResultSchema, rejectFinding, routeFinding } from "../review/loop/gate.ts";
import { loopSchema, loopWorkflow, reviewLoop } from "../review/loop/loop.ts";
import { probeFinding, probeRunResultSchema, probeWorkflow } from "../review/loop/probe.ts";
import { loopOptions, reviewConflicts, reviewOptions } from "../review/options.ts";
import { planPreviewSchema, planReview } from "../review/plan/preview.ts";
import { postResultSchema, postReview } from "../review/pull-request/post.ts";
import { publishedSchema } from "../review/pull-request/publish.ts";
import {
  decisionReport,
  fixReport,
  loopReport,
  postedReviewReport,
  postReport,
  probeReport,
} from "../review/report/actions.ts";
import { briefOf } from "../review/report/brief.ts";
import { reviewPlanReport } from "../review/report/plan.ts";
import { resultSchema } from "../review/result.ts";
import { review, reviewWorkflow } from "../review/review.ts";
import { agentOptions } from "../runs/options.ts";
import { maybeOfRun, ofRun } from "../runs/result.ts";
import { flag, group, repo, required } from "../system/options.ts";
import { defineCommand } from "./command.ts";

const options = { ...reviewOptions, ...agentOptions };

const printedRound = resultSchema.extend({ posted: publishedSchema.nullish(), loop: loopSchema.optional() });

export const reviewCommand = defineCommand({
  name: "review",
  examples: [
    "review                           this branch, with what is not committed yet",
    "review --scope 'branch[develop]' --spec 42",
    "review --directions security tests --lanes '1[opus-high]'",
    "review --pr 7 --post",
  ],
  options,
  conflicts: reviewConflicts,
  results: { review: maybeOfRun(printedRound).describe("It is a round's review.json too.") },
  report: postedReviewReport,
  brief: briefOf,
  formats: LOCATED_FORMATS,
  needsAttention,
  workflow: async () => reviewWorkflow,
  run: review,
});

export const reviewPlanCommand = defineCommand({
  name: "review --plan",
  examples: ["review --plan                    what would be read, and the number of jobs"],
  options: {
    ...options,
    ...group("How:", { plan: flag.on("--plan", "print the plan and the number of jobs, and call no agent") }),
  },
  conflicts: reviewConflicts,
  results: { "review-plan": planPreviewSchema },
  report: reviewPlanReport,
  failure: ({ refusal }) => refusal,
  run: planReview,
});

export const loopCommand = defineCommand({
  name: "review --loop",
  examples: ["review --loop                    fix and review again, until it is approved or needs you"],
  options: {
    ...options,
    ...group("Afterwards:", {
      loop: flag.on("--loop", "fix and review in turn, until the change is approved or needs a person"),
      ...loopOptions,
    }),
  },
  only: Object.keys(loopOptions),
  conflicts: (given) => [
    given.pr !== undefined &&
      `--loop fixes the working tree, which --pr does not review. Run \`gh pr checkout ${given.pr}\`, and leave --pr out.`,
    ...reviewConflicts(given),
  ],
  report: loopReport,
  brief: briefOf,
  formats: LOCATED_FORMATS,
  needsAttention,
  workflow: async () => loopWorkflow,
  run: reviewLoop,
});

const storedRounds = {
  out: flag.text("--out <dir>", "the rounds are kept here"),
  slug: flag.text("--slug <name>", "the rounds are kept in plans/NAME/reviews (default: by the branch)"),
  pr: flag.whole("--pr <n>", "the rounds are those of this pull request"),
};
const storedFinding = {
  id: required(flag.text("<id>", "the finding, as the round names it")),
  ...storedRounds,
  round: flag.whole("--round <n>", "an earlier round than the latest"),
};

export const rejectCommand = defineCommand({
  name: "review reject",
  summary: "turn a finding down, so that no later round raises it",
  examples: ["review reject critical-MAJ-2 --reason 'callers never pass an empty list'"],
  options: {
    ...storedFinding,
    reason: required(flag.text("--reason <text>", "why; later rounds read it")),
    defer: flag.on("--defer", "it is real but not for this change, so scan may still file it"),
  },
  results: { "review-decision": decisionResultSchema },
  report: decisionReport,
  run: (given) => rejectFinding(given.id, given),
});

export const routeCommand = defineCommand({
  name: "review route",
  summary: "say who mends a finding",
  examples: ["review route critical-MAJ-2 human"],
  options: { ...storedFinding, route: required(flag.choice("<route>", "who", ROUTES)) },
  results: { "review-decision": decisionResultSchema },
  report: decisionReport,
  run: (given) => routeFinding(given.id, given.route, given),
});

export const fixCommand = defineCommand({
  name: "review fix",
  summary: "fix findings of the latest round, and apply each fix that passes its probe and the tests",
  examples: ["review fix", "review fix critical-MAJ-2 --keep-test --commit"],
  options: {
    ids: flag.list("[id...]", "by default, each confirmed finding that is not routed to a person"),
    ...storedRounds,
    ...fixOptions,
    ...commandOptions,
    ...agentOptions,
  },
  results: { "review-fix": ofRun(fixResultSchema) },
  report: fixReport,
  needsAttention: ({ fixes }) => fixes.some(fellShort),
  workflow: async () => fixWorkflow,
  run: fixFindings,
});

export const probeCommand = defineCommand({
  name: "review probe",
  summary: "run a finding's stored probe on the working tree; exits 2 while it shows the defect",
  examples: ["review probe critical-MAJ-2"],
  options: {
    ...storedFinding,
    setupNetwork: flag.on("--setup-network", "let the set-up download"),
    sandbox: flag.on("--no-sandbox", "run it unconfined"),
  },
  results: { "review-probe": ofRun(probeRunResultSchema) },
  report: probeReport,
  needsAttention: ({ status }) => status === "fails",
  workflow: async () => probeWorkflow,
  run: (given) => probeFinding(given.id, given),
});

export const postCommand = defineCommand({
  name: "review post",
  summary: "publish a review.json on its pull request",
  examples: ["review post review/review.json --pr 7"],
  options: {
    file: required(flag.text("<file>", "the round's review.json")),
    pr: flag.whole("--pr <n>", "the pull request; a file about another one is refused"),
    repo,
  },
  results: { "review-post": postResultSchema },
  report: postReport,
  run: (given) => postReview(given.file, given),
});

export const commands = [
  reviewCommand,
  reviewPlanCommand,
  loopCommand,
  rejectCommand,
  routeCommand,
  fixCommand,
  probeCommand,
  postCommand,
];
