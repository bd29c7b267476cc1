import { planMarkdown } from "../review/markdown.ts";
import type { PlanPreview } from "../review/plan/preview.ts";
import { describeEmpty, describeRange } from "../review/wording.ts";
import { groupBy } from "../system/collections.ts";
import { markdownText } from "../text/markdown.ts";
import { count, oneLine } from "../text/terminal.ts";
import { blocks, notCheckedMarkdown, notCheckedText } from "./outcome.ts";
import type { Painter } from "./paint.ts";

const TIERS = ["high", "medium", "low"] as const;
/** Of one tier or one reason. JSON and Markdown list all. */
const MOST_LISTED = 25;

export const reviewPlanViews = { text, markdown };

function text(plan: PlanPreview, paint: Painter): string {
  if (plan.files.length === 0)
    return blocks(oneLine(describeEmpty(plan)), leftOut(plan, paint), notCheckedText(plan, paint));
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
  return blocks(
    section(`Plan for ${oneLine(describeRange({ ...plan, plan }))}`, [...choices, ...setting(plan)], paint),
    section("Risk", risks, paint),
    leftOut(plan, paint),
    section("Chunks", chunks, paint),
    section("Directions", directions, paint),
    notCheckedText(plan, paint),
    describeJobs(plan),
  );
}

function markdown(plan: PlanPreview): string {
  if (plan.files.length === 0) return blocks(markdownText(describeEmpty(plan)), notCheckedMarkdown(plan));
  return blocks(
    `# Review of ${markdownText(plan.slug)}`,
    `${markdownText(describeRange({ ...plan, plan }))}. ${describeJobs(plan)}`,
    planMarkdown(plan),
    "## Setting",
    setting(plan)
      .map(([name, value]) => `- ${name}: ${markdownText(value)}`)
      .join("\n"),
    notCheckedMarkdown(plan),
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

function describeJobs({ jobs, definition_of_done }: PlanPreview): string {
  const later =
    definition_of_done.length > 0
      ? "One more, the station, follows; groupers and refuters"
      : "Groupers, refuters and the station";
  return `${count(jobs, "job")} for the lanes. ${later} start only for what the lanes find.`;
}

function leftOut({ excluded }: PlanPreview, paint: Painter): string {
  const rows = [...groupBy(excluded, ({ why }) => why)].flatMap(([why, files]) =>
    files.length > MOST_LISTED
      ? [[`${files[0]?.path} and ${files.length - 1} more`, why]]
      : files.map(({ path }) => [path, why]),
  );
  return section("Left out", rows, paint);
}

function section(title: string, rows: string[][], paint: Painter): string {
  if (rows.length === 0) return "";
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const lines = cells.map((row) =>
    `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd(),
  );
  return [paint("bold", title), ...lines].join("\n");
}
