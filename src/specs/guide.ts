import { type Feature, withDescendants } from "../project/shadowrepo/features.ts";
import type { Anchor, Spec } from "../project/shadowrepo/specs.ts";
import { asMarkdown } from "../report/formats/markdown.ts";
import { splitProse } from "../report/report.ts";
import { groupBy, unique } from "../system/collections.ts";
import { markdownCode, markdownText } from "../text/markdown.ts";
import { count, firstFew } from "../text/terminal.ts";

/** Begins every guide, which tells it from a file that a person wrote. */
export const GUIDE_MARK =
  "<!-- Written by `signalbox specs render` from .shadowrepo/. Edit the specs, not this file. -->";

const HEADINGS = new Map([
  ["constraint", "Constraints"],
  ["contract", "Contracts"],
  ["decision", "Decisions"],
  ["intent", "Purpose"],
  ["convention", "Conventions"],
  ["context", "Background"],
  ["change", "Changes under way"],
]);
const MOST_FILES_NAMED = 15;

export interface Guide {
  project: string;
  features: Feature[];
  /** The one feature that the guide is about, with those below it. */
  focus: Feature | null;
  /** In the order in which to print them. */
  specs: Spec[];
  /** Every active spec, for the relations that lead into the guide. */
  allSpecs: Spec[];
  drifted: Set<Spec>;
}

export function writeGuide(guide: Guide): string {
  const { features, focus, specs } = guide;
  const roots = features.filter(({ parent }) => !features.some(({ feature_id }) => feature_id === parent));
  const ordered = unique((focus ? [focus] : [...roots, ...features]).flatMap((top) => withDescendants(features, top)));
  const specsOf = ({ feature_id }: Feature) => specs.filter(({ feature }) => feature === feature_id);
  const unfiled = specs.filter(({ feature }) => !features.some(({ feature_id }) => feature_id === feature));

  const depths = new Map<string | null, number>();
  const tree = ordered.map((feature) => {
    const depth = (depths.get(feature.parent) ?? -1) + 1;
    depths.set(feature.feature_id, depth);
    const total = specsOf(feature).length;
    return `${"  ".repeat(depth)}- **${prose(feature.name)}** (${markdownCode(feature.feature_id)}${total > 0 ? `, ${count(total, "spec")}` : ""})`;
  });
  const sections = ordered.flatMap((feature) => [
    `${feature === focus ? "#" : "##"} ${prose(feature.name)}`,
    prose(feature.description),
    filesLine(feature.key_files, focus !== null),
    ...specSections(guide, specsOf(feature), feature === focus ? "##" : "###"),
  ]);
  const opening = [
    `# A guide to ${prose(guide.project)}`,
    "What the code promises and why, feature by feature.",
    tree.join("\n"),
  ];
  const closing = unfiled.length > 0 ? ["## Other specs", ...specSections(guide, unfiled, "###")] : [];
  return `${[GUIDE_MARK, ...(focus ? [] : opening), ...sections, ...closing].filter(Boolean).join("\n\n")}\n`;
}

function filesLine(files: string[], all: boolean): string {
  const most = all ? files.length : MOST_FILES_NAMED;
  return files.length > 0 ? `Files: ${firstFew(files.map(markdownCode), most)}` : "";
}

function specSections(guide: Guide, specs: Spec[], level: string): string[] {
  return [...groupBy(specs, ({ type }) => HEADINGS.get(type) ?? "Other")].flatMap(([heading, group]) => [
    `${level} ${heading}`,
    ...group.map((spec) => specItem(guide, spec)),
  ]);
}

function specItem({ allSpecs, drifted }: Guide, spec: Spec): string {
  const words = (type: string) => markdownText(type.replaceAll("_", " "));
  const inbound = allSpecs.flatMap(({ id, relations }) =>
    relations.filter(({ target }) => target === spec.id).map(({ type }) => `${markdownCode(id)} ${words(type)} this`),
  );
  const facts = [
    drifted.has(spec) && "**Its code has changed since this was last confirmed.**",
    spec.anchors.length > 0 && `Code: ${spec.anchors.map(anchorText).join("; ")}`,
    spec.evidence && `Evidence: ${prose(spec.evidence)}`,
    ...spec.relations.map(({ type, target }) => `This ${words(type)} ${markdownCode(target)}`),
    ...inbound,
    `Spec: ${markdownCode(spec.id)}${spec.confidence === null ? "" : `, confidence ${spec.confidence}`}`,
  ];
  const lead = `- **${prose(spec.summary || spec.id)}**${spec.detail ? ` ${prose(spec.detail)}` : ""}`;
  return [lead, ...facts.filter(Boolean).map((fact) => `  - ${fact}`)].join("\n");
}

function anchorText({ file, symbols }: Anchor): string {
  return `${symbols.length > 0 ? `${symbols.map(markdownCode).join(", ")} in ` : ""}${markdownCode(file)}`;
}

/** Text as itself, except that what it puts between backticks stays code. */
const prose = (text: string) => asMarkdown(splitProse(text));
