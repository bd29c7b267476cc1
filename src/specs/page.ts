import {
  badge,
  bar,
  type Content,
  code,
  details,
  facts,
  figures,
  filter,
  folded,
  lines,
  offPage,
  onPage,
  place,
  prose,
  type Report,
  soft,
  stack,
  strong,
  tags,
  verbatim,
  warning,
} from "../report/report.ts";
import { groupBy } from "../system/collections.ts";
import { count } from "../text/terminal.ts";
import { ENOUGH_COVERAGE } from "./gates.ts";
import type { OverviewFeature, OverviewSpec, SpecsOverview } from "./overview.ts";
import type { RenderSpecsResult } from "./render.ts";

/** A feature with those below it. Its totals count them all. */
interface Branch {
  feature: OverviewFeature;
  own: OverviewSpec[];
  children: Branch[];
  specs: OverviewSpec[];
  covered: number;
  files: number;
}

const UNFILED: OverviewFeature = {
  feature_id: "",
  name: "Other specs",
  description: "These name no feature that exists.",
  parent: null,
  covered_files: [],
  uncovered_files: [],
};

const statusOf = ({ drifted }: OverviewSpec) => (drifted ? "drifted" : drifted === null ? "drift unknown" : "current");
const coverageTone = (percent: number) => (percent >= ENOUGH_COVERAGE ? "green" : "amber");

/** The guide or, as a page, the features with their coverage and drift. */
export function guideReport(result: RenderSpecsResult): Report {
  const { content, source_specs, target_path, overview } = result;
  const { project, features, specs, coverage } = overview;
  const drifted = specs.filter((spec) => spec.drifted).length;
  const isKnown = specs.every((spec) => spec.drifted !== null);
  const { covered_files: covered, uncovered_files: uncovered, coverage_percent: percent } = coverage;
  const sourceFiles = count(covered.length + uncovered.length, "source file");
  const body = stack(
    offPage(
      target_path === null
        ? verbatim(content.trimEnd())
        : prose(`Wrote ${count(source_specs.length, "spec")} to \`${target_path}\`.`),
    ),
    figures(
      ["Features", features.length],
      ["Specs", specs.length],
      ["Drifted", isKnown ? drifted : "unknown", isKnown ? "red" : "amber"],
      [`Coverage of ${sourceFiles}`, `${percent}%`, coverageTone(percent)],
    ),
    onPage(filter("specs", specs.map(statusOf), treeOf(overview).map(branchDetail))),
    onPage(folded("Files with no spec", uncovered.map(place))),
  );
  const banner = {
    subject: project,
    headline: `${count(specs.length, "spec")}, ${isKnown ? `${drifted || "none"} drifted` : "drift unknown"}`,
    lead: "What the code promises and why, feature by feature.",
    needsAttention: drifted > 0,
  };
  return { command: "specs", outcome: { ...result, complete: result.complete && isKnown }, body, banner };
}

/** Each feature appears once, even where parents are missing or go round in a circle. */
function treeOf({ features, specs }: SpecsOverview): Branch[] {
  const ids = new Set(features.map(({ feature_id }) => feature_id));
  const specsOf = groupBy(specs, ({ feature_name: name }) => (name !== null && ids.has(name) ? name : ""));
  const seen = new Set<string>();
  const grow = (feature: OverviewFeature): Branch[] => {
    if (seen.has(feature.feature_id)) return [];
    seen.add(feature.feature_id);
    const children = features.filter(({ parent }) => parent === feature.feature_id).flatMap(grow);
    const own = specsOf.get(feature.feature_id) ?? [];
    const below = (field: "covered" | "files") => children.reduce((sum, child) => sum + child[field], 0);
    const covered = feature.covered_files.length;
    const totals = {
      covered: covered + below("covered"),
      files: covered + feature.uncovered_files.length + below("files"),
    };
    return [{ feature, own, children, specs: [...own, ...children.flatMap((child) => child.specs)], ...totals }];
  };
  const roots = features.filter(({ parent }) => parent === null || !ids.has(parent));
  return [...roots, ...features, ...(specsOf.has("") ? [UNFILED] : [])].flatMap(grow);
}

/** Open at first where that shows more of the tree, or drift. */
function branchDetail({ feature, own, children, specs, covered, files }: Branch): Content {
  const drifted = specs.filter((spec) => spec.drifted).length;
  const name = tags(
    strong(feature.name),
    soft(count(specs.length, "spec")),
    drifted > 0 && badge(`${drifted} drifted`, "red"),
  );
  const coverage = files > 0 && [
    bar(covered, files, coverageTone((covered * 100) / files)),
    soft(`${covered} of ${count(files, "file")}`),
  ];
  const body = stack(
    prose(feature.description),
    feature.uncovered_files.length > 0 && ["No spec: ", feature.uncovered_files.map((file) => [code(file), " "])],
    ...own.map(specDetail),
    ...children.map(branchDetail),
  );
  return details([name, coverage], body, { look: "feature", isOpen: children.length > 0 || drifted > 0 });
}

function specDetail(spec: OverviewSpec): Content {
  const { spec_id, type, summary, anchors, drift, confidence } = spec;
  const lead = [badge(type, spec.drifted ? "red" : "grey"), " ", prose(summary || spec_id), drift.map(warning)];
  const more = facts({
    Why: prose(spec.detail),
    Code: lines(...anchors.map(({ file, symbols }) => [place(file), " ", symbols.map((name) => [code(name), " "])])),
    Evidence: prose(spec.evidence),
    Spec: [code(spec_id), confidence !== null && ` with confidence ${confidence}`],
  });
  return details(lead, more, { look: "spec", group: statusOf(spec) });
}
