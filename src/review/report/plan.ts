import {
  type Content,
  facts,
  inMarkdown,
  inTerminal,
  listed,
  notChecked,
  type Report,
  reportOf,
  section,
  stack,
  table,
  title,
} from "../../report/report.ts";
import { groupBy } from "../../system/collections.ts";
import { count } from "../../text/terminal.ts";
import type { PlanPreview } from "../plan/preview.ts";
import { describeEmpty, describeRange } from "../wording.ts";
import { planSection } from "./round.ts";

const TIERS = ["high", "medium", "low"] as const;
/** Of one tier or one reason. JSON and Markdown list all. */
const MOST_LISTED = 25;

export function reviewPlanReport(plan: PlanPreview): Report {
  if (plan.files.length === 0) return reportOf(plan, describeEmpty(plan), inTerminal(leftOut(plan)));
  const range = describeRange({ ...plan, plan });
  const whole = stack(
    title(`Review of ${plan.slug}`),
    `${range}. ${describeJobs(plan)}`,
    planSection(plan),
    section("Setting", facts(Object.fromEntries(setting(plan)))),
  );
  const body = stack(
    inTerminal(overview(plan, range)),
    inMarkdown(whole),
    notChecked(plan),
    inTerminal(describeJobs(plan)),
  );
  return { outcome: plan, body };
}

const columns = (name: string, cells: Content[][]) => listed(name, [table([], cells, "bare")]);

function overview(plan: PlanPreview, range: string): Content {
  const lanesOf = groupBy(plan.lanes, ({ direction }) => direction as string);
  const directions = [
    ...plan.directions.map(({ name, why }) => [
      name,
      plan.depth === "full" ? count(lanesOf.get(name)?.length ?? 0, "job") : "",
      why,
    ]),
    ...plan.dropped.map(({ name, why }) => [name, "dropped", why]),
  ];
  const chunks = plan.chunks.map(({ name, files, lines, note }) => [
    name,
    count(files.length, "file"),
    count(lines, "line"),
    note ?? "",
  ]);
  const risks = TIERS.flatMap((tier) => {
    const files = plan.files.filter(({ risk }) => risk === tier);
    const rows = files.map(({ path, added, removed, risk_reason }) => [
      tier,
      path,
      `+${added} -${removed}`,
      risk_reason,
    ]);
    return rows.length > MOST_LISTED + 1
      ? [...rows.slice(0, MOST_LISTED), [tier, `and ${rows.length - MOST_LISTED} more`]]
      : rows;
  });
  const choices = [
    ["Scope", `${plan.scope}: ${plan.scope_reason}`],
    ["Base", `${plan.base}: ${plan.base_reason}`],
    ["Spec", plan.spec ?? "none"],
    ["Standards", plan.standards.join(", ") || "none"],
  ];
  return stack(
    columns(`Plan for ${range}`, [...choices, ...setting(plan)]),
    columns("Risk", risks),
    leftOut(plan),
    columns("Chunks", chunks),
    columns("Directions", directions),
  );
}

function setting(plan: PlanPreview): [name: string, value: string][] {
  const { base_health, commands, refute_level, lanes } = plan;
  const lines = (list: typeof commands.test) =>
    list.map(({ line, folder, source }) => `${line}${folder && ` in ${folder}`} (${source})`).join("; ");
  const stage = (list: typeof commands.test, check: NonNullable<typeof base_health>["build"] | undefined) => {
    if (list.length === 0) return "skipped: no command is configured or detected";
    return `${lines(list)}; at the base ${check?.status === "skipped" ? `skipped: ${check.detail}` : check?.status}`;
  };
  const rows: [string, string][] = [
    [
      "Missing",
      plan.missing_standards.map(({ path, named_in }) => `${path}, named in ${named_in}: a blocker`).join("; "),
    ],
    ["Paths", plan.paths.join(", ")],
    ["Stacked on", plan.stack.map(({ branch }) => branch).join(", ")],
    ["Set-up", lines(commands.setup)],
    ["Build", stage(commands.build, base_health?.build)],
    ["Tests", stage(commands.test, base_health?.tests)],
    ["Depth", [plan.depth, lanes.find(({ why }) => why)?.why].filter(Boolean).join(", with ")],
    ["Lane model", [lanes[0]?.model, lanes[0]?.effort && `${lanes[0].effort} effort`].filter(Boolean).join(", ")],
    ["Refuters", refute_level ? `for ${refute_level} and above` : "none"],
    ["Records", plan.folder],
  ];
  return rows.filter(([, value]) => value);
}

function describeJobs({ jobs, lanes, definition_of_done }: PlanPreview): string {
  const later =
    definition_of_done.length > 0
      ? "One more, the station, follows; groupers and refuters"
      : "Groupers, refuters and the station";
  const further = lanes.filter(({ may_follow_up }) => may_follow_up).length;
  const more = further > 0 ? `, and up to ${further} more if they find several defects` : "";
  return `${count(jobs, "job")} for the lanes${more}. ${later} start only for what the lanes find.`;
}

function leftOut({ excluded }: PlanPreview): Content {
  const rows = [...groupBy(excluded, ({ why }) => why)].flatMap(([why, files]) =>
    files.length > MOST_LISTED
      ? [[`${files[0]?.path} and ${files.length - 1} more`, why]]
      : files.map(({ path }) => [path, why]),
  );
  return columns("Left out", rows);
}
