import { z } from "zod";
import type { Project } from "./policy.ts";

const text = z.string();
const texts = z.array(text);
const flag = z.boolean();

export const scanContractSchema = z.object({
  base_branch: text,
  timezone: text.nullable(),
  merge_window: text.nullable(),
  github_transport: text,
  project_policy_sources: texts,
  reports: z.record(text, z.object({ path: text.nullable(), write_status: text })),
  areas: z.array(z.object({ name: text, paths: texts })),
  risk_globs: texts,
  issue_labels: z.object({ regression: texts.optional() }).catchall(texts),
  write_safety: z.object({
    dry_run_no_writes: flag,
    orchestrator_only_writes: flag,
    code_mutation: flag,
    pr_mutation: flag,
    issue_write_requires_consent: flag,
  }),
  dedupe: z.object({
    source: text,
    path_token_boundary: flag,
    type_must_match: flag,
    near_text_similarity: z.number(),
    open_duplicate: text,
    closed_duplicate: text,
    lock: text,
  }),
  reviewer_isolation: z.object({ parallel: flag, no_cross_reading: flag, orchestrator_collects_findings: flag }),
  regression: z.object({
    scan_target: z.object({ source: text, base_branch: text, read_only_worktree: flag, clean_tree_preflight: flag }),
    scope: z.object({ default: text, supported: texts }),
    confidence_filter: z.object({ drop: texts, downgrade_blocker_when: text, file_only_when: texts }),
    issue_creation: z.object({ one_issue_per_finding: flag, route_to: text, regression_of_line: text, labels: texts }),
    final_report: texts,
  }),
});

/** keel's `scan_contract`: the project's settings, and the rules that no project can change. */
export function scanContract({ policy, keel }: Project, baseBranch: string): z.infer<typeof scanContractSchema> {
  const reports = Object.entries(keel?.policy_pack?.reports ?? {});
  const ownLabels: Record<string, string[]> = policy.labels.length > 0 ? { regression: policy.labels } : {};
  return {
    base_branch: baseBranch,
    timezone: keel?.timezone ?? null,
    merge_window: keel?.merge_window ?? null,
    github_transport: "rest",
    project_policy_sources: policy.sources,
    reports: Object.fromEntries(reports.map(([name, path]) => [name, { path, write_status: "skipped-in-dry-run" }])),
    areas: policy.areas.map(({ name, globs }) => ({ name, paths: globs.patterns })),
    risk_globs: policy.tier3.patterns,
    issue_labels: { ...keel?.policy_pack?.scan?.issue_labels, ...ownLabels },
    write_safety: {
      dry_run_no_writes: true,
      orchestrator_only_writes: true,
      code_mutation: false,
      pr_mutation: false,
      issue_write_requires_consent: true,
    },
    dedupe: {
      source: "all issues, by full pagination",
      path_token_boundary: true,
      type_must_match: true,
      near_text_similarity: policy.similarity,
      open_duplicate: "skip",
      closed_duplicate: "promote-regression-of",
      lock: "mkdir",
    },
    reviewer_isolation: { parallel: true, no_cross_reading: true, orchestrator_collects_findings: true },
    regression: {
      scan_target: {
        source: "canonical base head",
        base_branch: baseBranch,
        read_only_worktree: true,
        clean_tree_preflight: true,
      },
      scope: { default: "full", supported: ["full", "changed", "since"] },
      confidence_filter: {
        drop: ["low"],
        downgrade_blocker_when: "medium-confidence",
        file_only_when: ["high-confidence", "medium-security"],
      },
      issue_creation: {
        one_issue_per_finding: true,
        route_to: "ship",
        regression_of_line: "regression-of: #N",
        labels: policy.labels,
      },
      final_report: [
        "raw_findings",
        "after_confidence_filter",
        "duplicates_skipped",
        "promoted_regressions",
        "issues_opened",
        "ship_handoffs",
      ],
    },
  };
}
