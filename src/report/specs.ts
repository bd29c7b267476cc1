import type { AcceptResult } from "../specs/accept.ts";
import type { SpecUpdate } from "../specs/apply-update.ts";
import type { BuildSpecsResult } from "../specs/build.ts";
import type { Dropped } from "../specs/drafts.ts";
import type { RenderSpecsResult } from "../specs/render.ts";
import type { ShownSpec, ShowSpecsResult } from "../specs/show.ts";
import type { UpdateSpecsResult } from "../specs/update.ts";
import type { Outcome } from "../system/outcome.ts";
import { markdownCode } from "../text/markdown.ts";
import { count } from "../text/terminal.ts";
import { blocks, notCheckedMarkdown, notCheckedText } from "./outcome.ts";
import type { Painter } from "./paint.ts";
import { type Layout, viewsOf } from "./run-layout.ts";

const MOST_FILES_LISTED = 20;

/** Both views of a result, each ending with what was not checked. */
function outcomeViews<Result extends Outcome>(render: (result: Result, layout: Layout) => string) {
  const views = viewsOf(render);
  return {
    text: (result: Result, paint: Painter) => blocks(views.text(result, paint), notCheckedText(result, paint)),
    markdown: (result: Result) => blocks(views.markdown(result), notCheckedMarkdown(result)),
  };
}

/** Each item is a line, or a line with others below it. Empty when there are none. */
function section(heading: string, items: (string | (string | false | null)[])[]): string {
  const rows = items.map((item) => `- ${[item].flat().filter(Boolean).join("\n  - ")}`);
  return rows.length > 0 ? [heading, ...rows].join("\n") : "";
}

function uncovered(files: string[], { heading, code }: Layout): string {
  const more = files.length - MOST_FILES_LISTED;
  const rest = more > 0 ? [`and ${more} more; --json lists them`] : [];
  return section(heading("Files with no spec"), [...files.slice(0, MOST_FILES_LISTED).map(code), ...rest]);
}

function droppedSection(dropped: Dropped[], { heading, code, plain }: Layout): string {
  const subjects = { spec: "", anchor: "an anchor of ", relation: "a relation of " };
  return section(
    heading("Dropped"),
    dropped.map(({ spec_id, what, why }) => `${subjects[what]}${code(spec_id)}: ${plain(why)}`),
  );
}

export const acceptViews = outcomeViews(({ accepted, unchanged }: AcceptResult, { code }) =>
  blocks(
    ...accepted.map((id) => `Accepted ${code(id)}, until its code changes again.`),
    ...unchanged.map((id) => `${code(id)} has no drift to accept.`),
  ),
);

const FEWEST_FILES_FOR_RANGES = 50;

export const buildViews = outcomeViews((result: BuildSpecsResult, layout) => {
  const { stats, build_status, build_rounds, gates } = result;
  if (!stats) return blocks("Nothing was written.", droppedSection(result.dropped, layout));
  // The usual ranges are those of a large project. The JSON has them for any.
  const missed = gates.filter(({ passed }) => !passed && stats.total_files >= FEWEST_FILES_FOR_RANGES);
  return blocks(
    `Wrote ${count(stats.total_specs, "spec")} in ${count(stats.total_features, "feature")} to .shadowrepo/. ` +
      `They cover ${stats.coverage_percent}% of ${count(stats.total_files, "source file")} (${build_status}, ${count(build_rounds, "round")}).`,
    uncovered(result.uncovered_files, layout),
    droppedSection(result.dropped, layout),
    section(
      layout.heading("Outside ShadowRepo's usual ranges"),
      missed.map(({ level, detail }) => `${level}: ${layout.plain(detail)}`),
    ),
    "Read them with `signalbox specs render`, then commit the folder.",
  );
});

const ACTIONS: Record<SpecUpdate["action"], string> = {
  rewritten: "Rewritten",
  stale: "Marked stale",
  added: "Added",
  holds: "Still true",
  anchor_renamed: "Anchors renamed",
  anchor_dropped: "Anchors dropped",
  anchor_added: "Anchors added",
};

function baseLine({ previous_base_commit: from, base_commit: to, written, complete, unresolved }: UpdateSpecsResult) {
  if (!from || !to) return "Nothing was written.";
  if (from !== to) return `The base commit moved from ${from.slice(0, 7)} to ${to.slice(0, 7)}.`;
  if (!complete || unresolved.length > 0)
    return `The base commit stays at ${to.slice(0, 7)} until the rest is resolved.`;
  return written.length > 0 ? "The specs now match the working tree." : "No drift detected. ShadowRepo is up to date.";
}

export const updateViews = outcomeViews((result: UpdateSpecsResult, layout) => {
  const { heading, code, plain } = layout;
  const item = ({ spec_id, note, old_summary, new_summary }: SpecUpdate) => [
    `${code(spec_id)}: ${plain(note)}`,
    ...(old_summary === new_summary ? [] : [`was: ${plain(old_summary ?? "")}`, `now: ${plain(new_summary ?? "")}`]),
  ];
  const done = Object.entries(ACTIONS).map(([action, title]) =>
    section(heading(title), result.specs.filter((update) => update.action === action).map(item)),
  );
  return blocks(
    ...done,
    uncovered(result.uncovered_files, layout),
    droppedSection(result.dropped, layout),
    section(
      heading("Unresolved"),
      result.unresolved.map(({ spec_id, why }) => `${code(spec_id)}: ${plain(why)}`),
    ),
    result.unresolved.length > 0 &&
      "For each, mend the code, or edit the spec as needed and run `signalbox specs accept ID`.",
    baseLine(result),
  );
});

export const showViews = outcomeViews(({ path, feature, specs }: ShowSpecsResult, { heading, code, plain }) => {
  const place = ({ file, symbols, line_range }: ShownSpec["anchors"][number]) =>
    code(
      `${file}${line_range ? `:${line_range.join("-")}` : ""}${symbols.length > 0 ? ` (${symbols.join(", ")})` : ""}`,
    );
  const shown = specs.map((spec) =>
    section(
      `${heading(spec.spec_id)}\n${plain(spec.summary)}`,
      [
        spec.drifted && "Its code has changed since this was last confirmed.",
        spec.detail && plain(spec.detail),
        `Code: ${spec.anchors.map(place).join(", ")}`,
        spec.evidence && `Evidence: ${plain(spec.evidence)}`,
      ].flatMap((line) => line || []),
    ),
  );
  return blocks(
    feature &&
      `${code(path)} belongs to ${plain(feature.name)} (${code(feature.feature_id)}). ${plain(feature.description)}`,
    ...(shown.length > 0 ? shown : [`No spec is anchored to ${code(path)}.`]),
  );
});

const renderedText = ({ content, source_specs, target_path }: RenderSpecsResult) =>
  target_path === null
    ? content.trimEnd()
    : `Wrote ${count(source_specs.length, "spec")} to ${markdownCode(target_path)}.`;

export const renderViews = { text: renderedText, markdown: renderedText };
