import { z } from "zod";
import { type Conflicts, flag, type OptionsOf, repo } from "../system/options.ts";
import type { StepEvent } from "../system/progress.ts";
import type { IssueFile } from "./from-file.ts";
import type { RecheckProgress } from "./judge.ts";
import { type Decision, decisionSchema, type IssueResult, type RecheckResult } from "./result.ts";

const numbers = z.array(z.union([z.string(), z.number()]));
const issueFile = z.custom<IssueFile>((file) => typeof file === "string" || Object.hasOwn(Object(file), "content"));

export const recheckOptions = {
  issues: flag.of("[issues...]", "N, '#N' or an issue's URL", numbers, { expects: "a list of issues" }),
  all: flag.on("--all", "every open issue"),
  labels: flag.list("--label <name>", "with --all, only issues that have this label (repeatable)"),
  from: flag.of(
    "--from <file>",
    "read the issues from gh's JSON or a Markdown file, or - for stdin; no network",
    issueFile,
    {
      expects: "a path, or a file's name and content",
    },
  ),
  repo,
  since: flag.text("--since <rev>", "the revision at which the issues were true, in place of their dates"),
  at: flag.text("--at <rev>", "check this revision in place of the working tree"),
  fromDev: flag.on("--from-dev", "pipeline mode: short output, and the option to update the issue"),
  decide: flag.choice("--decide <what>", "for an ambiguous issue", decisionSchema.options),
  cache: flag.on("--no-cache", "neither read nor write the cache"),
  comment: flag.on("--comment", "keep one comment with the evidence on each ambiguous issue"),
};

export interface RecheckOptions extends OptionsOf<typeof recheckOptions> {
  /** The pass after an update, which offers no second one. */
  afterUpdate?: boolean | undefined;
  /** Asked about each ambiguous issue named by number when `decide` is not given. */
  choose?: ((issue: IssueResult, mode: RecheckResult["mode"]) => Promise<Decision>) | undefined;
  /** Brings an issue's text up to date, for the decision `update`. */
  triage?: ((issueNumber: number) => Promise<void>) | undefined;
  onProgress?: ((event: StepEvent<RecheckProgress["phase"]>) => void) | undefined;
  /** Told before each wait for GitHub's rate limit. */
  onWait?: ((message: string) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export function offeredDecisions({ fromDev, afterUpdate, issues = [] }: RecheckOptions): Decision[] {
  const isNamed = issues.length > 0;
  return decisionSchema.options.filter((one) =>
    one === "update" ? isNamed && fromDev && !afterUpdate : one !== "close" || isNamed,
  );
}

export function recheckConflicts(options: RecheckOptions): Conflicts {
  const { issues = [], all, from, labels = [], decide, comment, at, fromDev } = options;
  const sources = [issues.length > 0, all, from !== undefined].filter(Boolean).length;
  return [
    sources === 0 && "Name an issue (42, or '#42' in quotes), or pass --all or --from FILE.",
    sources > 1 && "Issue numbers, --all and --from exclude each other. Give one of them.",
    labels.length > 0 && !all && "--label narrows --all. Add --all.",
    comment && from !== undefined && "--from uses no network, so it cannot --comment. Name the issues, or pass --all.",
    (decide === "close" || decide === "update") &&
      issues.length === 0 &&
      `--decide ${decide} acts only on issues named by number.`,
    decide === "update" && !fromDev && "--decide update is for pipelines. Add --from-dev.",
    decide === "update" && options.afterUpdate && "The issue was updated once already. Decide proceed, close or abort.",
    at !== undefined &&
      (comment || decide === "close") &&
      "What is written to GitHub is judged against the base branch. Leave out --at.",
  ];
}
