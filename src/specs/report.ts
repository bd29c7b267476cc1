import { bullets, type Content, code, lines, prose, type Report, reportOf, section } from "../report/report.ts";
import { count } from "../text/terminal.ts";
import type { AcceptResult } from "./accept.ts";
import type { SpecUpdate } from "./apply-update.ts";
import type { BuildSpecsResult } from "./build.ts";
import type { Dropped } from "./drafts.ts";
import type { ShownSpec, ShowSpecsResult } from "./show.ts";
import type { UpdateSpecsResult } from "./update.ts";

const MOST_FILES_LISTED = 20;
const FEWEST_FILES_FOR_RANGES = 50;

function uncovered(files: string[]): Content {
  const more = files.length - MOST_FILES_LISTED;
  return section(
    "Files with no spec",
    bullets([...files.slice(0, MOST_FILES_LISTED).map(code), more > 0 && `and ${more} more; --json lists them`]),
  );
}

function droppedSection(dropped: Dropped[]): Content {
  const subjects = { spec: "", anchor: "an anchor of ", relation: "a relation of " };
  return section(
    "Dropped",
    bullets(dropped.map(({ spec_id, what, why }) => [subjects[what], code(spec_id), `: ${why}`])),
  );
}

export function acceptReport(result: AcceptResult): Report {
  return reportOf(
    result,
    ...result.accepted.map((id) => ["Accepted ", code(id), ", until its code changes again."]),
    ...result.unchanged.map((id) => [code(id), " has no drift to accept."]),
  );
}

export function buildReport(result: BuildSpecsResult): Report {
  const { stats, build_status, build_rounds, gates } = result;
  if (!stats) return reportOf(result, "Nothing was written.", droppedSection(result.dropped));
  // The usual ranges are those of a large project. The JSON has them for any.
  const missed = gates.filter(({ passed }) => !passed && stats.total_files >= FEWEST_FILES_FOR_RANGES);
  return reportOf(
    result,
    `Wrote ${count(stats.total_specs, "spec")} in ${count(stats.total_features, "feature")} to .shadowrepo/. ` +
      `They cover ${stats.coverage_percent}% of ${count(stats.total_files, "source file")} (${build_status}, ${count(build_rounds, "round")}).`,
    uncovered(result.uncovered_files),
    droppedSection(result.dropped),
    section("Outside ShadowRepo's usual ranges", bullets(missed.map(({ level, detail }) => `${level}: ${detail}`))),
    prose("Read them with `signalbox specs render`, then commit the folder."),
  );
}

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

export function updateReport(result: UpdateSpecsResult): Report {
  const item = ({ spec_id, note, old_summary: was, new_summary: now }: SpecUpdate) =>
    lines([code(spec_id), `: ${note}`], was !== now && bullets([`was: ${was ?? ""}`, `now: ${now ?? ""}`]));
  const done = Object.entries(ACTIONS).map(([action, name]) =>
    section(name, bullets(result.specs.filter((update) => update.action === action).map(item))),
  );
  return reportOf(
    result,
    ...done,
    uncovered(result.uncovered_files),
    droppedSection(result.dropped),
    section("Unresolved", bullets(result.unresolved.map(({ spec_id, why }) => [code(spec_id), `: ${why}`]))),
    result.unresolved.length > 0 &&
      prose("For each, mend the code, or edit the spec as needed and run `signalbox specs accept ID`."),
    baseLine(result),
  );
}

export function showReport(result: ShowSpecsResult): Report {
  const { path, feature, specs } = result;
  const anchor = ({ file, symbols, line_range }: ShownSpec["anchors"][number], index: number) => [
    index > 0 && ", ",
    code(
      `${file}${line_range ? `:${line_range.join("-")}` : ""}${symbols.length > 0 ? ` (${symbols.join(", ")})` : ""}`,
    ),
  ];
  const about = (spec: ShownSpec) =>
    bullets([
      spec.drifted && "Its code has changed since this was last confirmed.",
      spec.detail,
      ["Code: ", spec.anchors.map(anchor)],
      spec.evidence && `Evidence: ${spec.evidence}`,
    ]);
  return reportOf(
    result,
    feature && [code(path), ` belongs to ${feature.name} (`, code(feature.feature_id), `). ${feature.description}`],
    ...specs.map((spec) => section(spec.spec_id, lines(spec.summary, about(spec)))),
    specs.length === 0 && ["No spec is anchored to ", code(path), "."],
  );
}
