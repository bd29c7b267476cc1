import { ENOUGH_COVERAGE } from "../../specs/gates.ts";
import type { OverviewFeature, OverviewSpec, SpecsOverview } from "../../specs/overview.ts";
import type { RenderSpecsResult } from "../../specs/render.ts";
import { groupBy } from "../../system/collections.ts";
import { count } from "../../text/terminal.ts";
import { type Content, code, html, prose } from "./markup.ts";
import { page } from "./page.ts";
import { badge, bar, facts, figures, folded, place } from "./pieces.ts";
import { expandable, filterable } from "./table.ts";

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

export function specsPage(result: RenderSpecsResult): string {
  const { project, features, specs, coverage } = result.overview;
  const drifted = specs.filter((spec) => spec.drifted).length;
  const isKnown = specs.every((spec) => spec.drifted !== null);
  const { covered_files: covered, uncovered_files: uncovered, coverage_percent: percent } = coverage;
  return page({
    job: "specs",
    subject: project,
    headline: `${count(specs.length, "spec")}, ${isKnown ? `${drifted || "none"} drifted` : "drift unknown"}`,
    lead: "What the code promises and why, feature by feature.",
    needsAttention: drifted > 0,
    result: { ...result, complete: result.complete && isKnown },
    body: [
      figures([
        ["Features", features.length],
        ["Specs", specs.length],
        ["Drifted", isKnown ? drifted : "unknown", isKnown ? "red" : "amber"],
        [
          `Coverage of ${count(covered.length + uncovered.length, "source file")}`,
          `${percent}%`,
          coverageTone(percent),
        ],
      ]),
      filterable("specs", specs.map(statusOf), html`${treeOf(result.overview).map(branchDetail)}`),
      folded("Files with no spec", uncovered.map(place)),
    ],
  });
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
  const title = html`<span class="tags"><b>${feature.name}</b> <small>${count(specs.length, "spec")}</small> ${drifted > 0 && badge(`${drifted} drifted`, "red")}</span>`;
  const coverage =
    files > 0 &&
    html`${bar(covered, files, coverageTone((covered * 100) / files))}<small>${covered} of ${count(files, "file")}</small>`;
  const bare =
    feature.uncovered_files.length > 0 &&
    html`<p>No spec: ${feature.uncovered_files.map((file) => [code(file), " "])}</p>`;
  return html`<details class="feature"${(children.length > 0 || drifted > 0) && html` open`}><summary>${title}${coverage}</summary>
<div>${feature.description && html`<p>${prose(feature.description)}</p>`}${bare}${own.map(specDetail)}${children.map(branchDetail)}</div></details>`;
}

function specDetail(spec: OverviewSpec): Content {
  const { spec_id, type, summary, anchors, drift, confidence } = spec;
  const lead = html`${badge(type, spec.drifted ? "red" : "grey")} ${prose(summary || spec_id)}${drift.map((line) => html`<span class="drift">${line}</span>`)}`;
  const places = anchors.map(
    ({ file, symbols }) => html`<div>${place(file)} ${symbols.map((name) => [code(name), " "])}</div>`,
  );
  const more = facts({
    Why: prose(spec.detail ?? ""),
    Code: places,
    Evidence: prose(spec.evidence ?? ""),
    Spec: [code(spec_id), confidence !== null && ` with confidence ${confidence}`],
  });
  return html`<div class="spec" data-group="${statusOf(spec)}">${expandable(lead, more)}</div>`;
}
