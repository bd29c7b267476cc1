import type { AffectedSection } from "../../check/prose/result.ts";
import type { DocFinding } from "../../check/result.ts";
import { groupBy, unique } from "../../system/collections.ts";
import type { Guard } from "../moment.ts";
import type { Start } from "../own-drift.ts";
import { listUnder, quote } from "./wording.ts";

const START = "start";

/** Says nothing. After a compaction it is too late: by then, the changes in the working tree may be the agent's. */
export const noteStart: Guard = async ({ event, root, conversation, isOn }) => {
  if (event.isCompacted || conversation.recall(START) || !(await isOn("stale_docs"))) return [];
  const { readStart } = await import("../own-drift.ts");
  conversation.keep(START, await readStart(root));
  conversation.forgetOthers();
  return [];
};

export const staleDocs: Guard = async ({ root, conversation, isOn }) => {
  if (!(await isOn("stale_docs"))) return [];
  const { ownDrift } = await import("../own-drift.ts");
  const { docs, specs, sections, since } = await ownDrift(root, conversation.recall<Start>(START), (identity) =>
    conversation.meets(identity),
  );
  const seeAll = `signalbox check --since ${since.slice(0, 12)}`;
  const byLoss = [...groupBy(docs, lossOf)].map(([loss, findings]) => `${loss}: ${placesOf(findings)}`);
  // Each list is one thing that the agent's changes left behind. Another kind is one more list.
  return [
    ...listUnder("Your changes left these docs stale. Update them before you stop:", byLoss, seeAll),
    ...listUnder(
      "You changed the code of these specs. Update each, or run `signalbox specs accept ID` if it still holds:",
      specs.map(({ spec_id, summary }) => `${quote(spec_id)}: ${quote(summary, 300)}`),
      seeAll,
    ),
    ...listUnder(
      "You changed code that these sections seem to describe. Read each, and correct it only if it is no longer true:",
      sections.map(sectionOf),
    ),
  ];
};

function sectionOf({ file, line, end_line, heading, changes }: AffectedSection): string {
  const code = unique(changes.map(({ file, definition }) => definition ?? file)).slice(0, 3);
  return `${quote(`${file}:${line}-${end_line}${heading ? ` ${heading}` : ""}`)}, on ${quote(code.join(", "))}`;
}

function lossOf({ reference, replacement, renamed_to, moved_to, value, kind, message }: DocFinding): string {
  const now = replacement ?? renamed_to;
  if (kind === "value" && value) return `${quote(reference)} now has the value ${quote(value)}`;
  if (now) return `${quote(reference)} is now ${quote(now)}`;
  return moved_to ? `${quote(reference)} is now in ${quote(moved_to)}` : quote(message, 300);
}

function placesOf(findings: DocFinding[]): string {
  const pages = [...groupBy(findings, ({ file }) => file)].map(([file, own]) =>
    quote(`${file}:${unique(own.map(({ line }) => line)).join(",")}`),
  );
  return pages.length > 5 ? `${pages.slice(0, 5).join(", ")} and ${pages.length - 5} more` : pages.join(", ");
}
