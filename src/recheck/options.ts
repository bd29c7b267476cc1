import { SignalboxError } from "../system/errors.ts";
import type { StepEvent } from "../system/progress.ts";
import type { IssueFile } from "./from-file.ts";
import type { RecheckProgress } from "./judge.ts";
import type { Decision, IssueResult, RecheckResult } from "./result.ts";

export interface RecheckOptions {
  /** Any folder of the repository. The current one by default. */
  cwd?: string | undefined;
  /** Numbers, `#N` or URLs. Give exactly one of `issues`, `all` and `from`. */
  issues?: (string | number)[] | undefined;
  /** Every open issue. */
  all?: boolean | undefined;
  /** With `all`, only issues that have all of these. */
  labels?: string[] | undefined;
  /** Issues as `gh issue list --json` prints them, or one in Markdown. No network is used. */
  from?: IssueFile | undefined;
  /** `owner/name`. By default from the environment or the remotes. */
  repo?: string | undefined;
  /** The revision at which the issues were true, in place of their dates. */
  since?: string | undefined;
  /** A revision to check in place of the working tree. */
  at?: string | undefined;
  /** Pipeline mode, which also offers to update the issue. */
  fromDev?: boolean | undefined;
  /** The pass after an update, which offers no second one. */
  afterUpdate?: boolean | undefined;
  /** For every ambiguous issue. */
  decide?: Decision | undefined;
  /** Asked about each ambiguous issue named by number when `decide` is not given. */
  choose?: ((issue: IssueResult, mode: RecheckResult["mode"]) => Promise<Decision>) | undefined;
  /** Brings an issue's text up to date, for the decision `update`. */
  triage?: ((issueNumber: number) => Promise<void>) | undefined;
  /** Keep one comment with the evidence on each ambiguous issue. */
  comment?: boolean | undefined;
  onProgress?: ((event: StepEvent<RecheckProgress["phase"]>) => void) | undefined;
  /** Told before each wait for GitHub's rate limit. */
  onWait?: ((message: string) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export function offeredDecisions({ fromDev, afterUpdate, issues = [] }: RecheckOptions): Decision[] {
  const isNamed = issues.length > 0;
  const all: Decision[] = ["proceed", "update", "close", "abort"];
  return all.filter((one) => (one === "update" ? isNamed && fromDev && !afterUpdate : one !== "close" || isNamed));
}

export function validate(options: RecheckOptions): void {
  const { issues = [], all, from, labels = [], decide, comment, at, fromDev } = options;
  const sources = [issues.length > 0, all, from !== undefined].filter(Boolean).length;
  const problems: [unknown, string][] = [
    [sources === 0, "Name an issue (42, or '#42' in quotes), or pass --all or --from FILE."],
    [sources > 1, "Issue numbers, --all and --from exclude each other. Give one of them."],
    [labels.length > 0 && !all, "--label narrows --all. Add --all."],
    [comment && from !== undefined, "--from uses no network, so it cannot --comment. Name the issues, or pass --all."],
    [
      (decide === "close" || decide === "update") && issues.length === 0,
      `--decide ${decide} acts only on issues named by number.`,
    ],
    [decide === "update" && !fromDev, "--decide update is for pipelines. Add --from-dev."],
    [decide === "update" && options.afterUpdate, "The issue was updated once already. Decide proceed, close or abort."],
    [
      at !== undefined && (comment || decide === "close"),
      "What is written to GitHub is judged against the base branch. Leave out --at.",
    ],
  ];
  const problem = problems.find(([applies]) => applies);
  if (problem) throw new SignalboxError(problem[1]);
}
