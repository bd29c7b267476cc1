import { lessonsAsPrompt } from "../../project/lessons.ts";
import { blocks, codeBlock, markdownCode } from "../../text/markdown.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import type { Severity } from "../finding.ts";
import { type Guidance, type SourceText, specText } from "../plan/prepared.ts";
import type { ChangedFile } from "./change.ts";
import type { Round } from "./context.ts";
import type { Earlier } from "./earlier.ts";
import type { Neighbours } from "./neighbours.ts";

/* The Markdown sections that the prompts of a round are made of. One with nothing to say is empty. */

export const SEVERITY_MEANINGS: Record<Severity, string> = {
  BLOCKER:
    "wrong behaviour on a main path, lost or corrupted data, a security hole, or a migration that cannot be undone",
  MAJOR:
    "a wrong result, crash or hang on a secondary path or for a rare but valid input, such as one that worked before; a requirement that is not met; an edge case that the spec states and no test covers",
  MINOR:
    "worth mending, though no proper use gives a wrong result: it takes an input that the types, the docs or the language's own protocols rule out and that no caller passes, or it only changes an error that was an error before",
  NIT: "documentation, formatting or clarity",
  INFO: "an observation that asks for nothing",
};

const MOST_ROWS = 40;
const RISKS = ["high", "medium", "low"];

export const section = (title: string, ...body: string[]) => (body.at(-1) ? blocks(`## ${title}`, ...body) : "");

export function bullets(rows: string[]): string {
  const shown = rows.slice(0, MOST_ROWS).map((row) => `- ${truncate(oneLine(row), 800)}`);
  return [...shown, ...(rows.length > MOST_ROWS ? [`- and ${rows.length - MOST_ROWS} more`] : [])].join("\n");
}

export function quoted({ source, text }: SourceText): string {
  return `From ${oneLine(source)}:\n\n${codeBlock(text)}`;
}

/** The riskiest first. */
export function changedFiles({ change }: Round, paths: Iterable<string> = change.keys()): ChangedFile[] {
  const files = [...paths].flatMap((path) => change.get(path) ?? []);
  return files.sort((a, b) => RISKS.indexOf(a.risk) - RISKS.indexOf(b.risk));
}

export function purposeSection({ spec }: Guidance): string {
  if (!spec) return "";
  const weight = spec.minimal
    ? "This is the author's own summary. It need not mention all that the change does, and it may be wrong about what the change leaves as it was."
    : "This is the spec.";
  return section("What the change is for", weight, quoted(spec));
}

const INSTRUCTIONS = /(?:^|\/)(?:AGENTS|CLAUDE|CONTRIBUTING)\.md$/;
const LONGEST_QUOTED_INSTRUCTIONS = 1500;

/**
 * At standard depth the checklist stands in for the built-in standards, and long instructions, which are mostly about
 * other things, are only named if the checkout has them as they were read.
 */
export function standardsSection({ prepared, head, base }: Round, directions: string[], paths: string[]): string {
  const own = prepared.standards.filter(
    (one) =>
      one.directions.some((name) => directions.includes(name)) &&
      (one.files?.some((file) => paths.includes(file)) ?? true),
  );
  const isUnchanged = (path: string) =>
    head.entries.has(path) && head.entries.get(path)?.id === base.entries.get(path)?.id;
  const inBrief = (one: SourceText) => {
    if (!one.path) return "";
    const isNamed =
      INSTRUCTIONS.test(one.path) && one.text.length > LONGEST_QUOTED_INSTRUCTIONS && isUnchanged(one.path);
    return isNamed ? `Those in ${markdownCode(one.path)}.` : quoted(one);
  };
  return section("The project's standards", blocks(...own.map(prepared.plan.depth === "standard" ? inBrief : quoted)));
}

/** A claim that is repeated word for word is known again by code, and costs no job. */
export function earlierSection(earlier: Earlier[], paths: string[]): string {
  const known = earlier.filter(({ isOutstanding, finding }) => {
    return isOutstanding && finding.source !== "leftover" && paths.includes(finding.file);
  });
  const rows = known.map(({ finding: { file, line, quote, claim, trigger, severity, direction } }) =>
    JSON.stringify({ file, line, quote, claim, trigger, severity, direction }),
  );
  const rule = "Check each. If it is still true, report it again with these very words. If not, leave it out.";
  return section("Found in an earlier round", rule, rows.length > 0 ? codeBlock(rows.join("\n"), "json") : "");
}

export function specsSection({ specs }: Guidance, files: ChangedFile[]): string {
  const paths = new Set(files.flatMap(({ before, after }) => [before.path, after.path]));
  const rows = specs.flatMap((spec) => {
    const anchors = spec.anchors
      .filter(({ file }) => paths.has(file))
      .map(({ file, symbols }) => [file, ...symbols].join(" "));
    return anchors.length > 0
      ? `${spec.id} (${anchors.join("; ")}${spec.isStale ? "; marked stale" : ""}): ${specText(spec)}`
      : [];
  });
  return section(
    "What is recorded about this code",
    "A change that makes one of these untrue needs a reason.",
    bullets(rows),
  );
}

export function lessonsSection({ lessons }: Guidance): string {
  return section("Lessons from earlier work on this code", lessonsAsPrompt(lessons));
}

export function ledgerSection({ ledger }: Guidance): string {
  const rows = ledger.flatMap(({ file, claim, reason }) =>
    claim ? `${file ?? "any file"}: ${claim} Reason: ${reason}` : [],
  );
  const rule = "Do not raise these again, in any wording. A different defect on the same lines is still wanted.";
  return section("Turned down by a person", rule, bullets(rows.reverse()));
}

export function neighboursSection(all: Neighbours[], paths: string[], budget: number): string {
  let left = budget;
  const parts = all
    .filter(({ path }) => paths.includes(path))
    .flatMap(({ path, callers, tests }) => [
      ...(tests.length > 0 ? [`Tests near ${markdownCode(path)}: ${tests.map(markdownCode).join(", ")}`] : []),
      ...callers.map(({ name, uses, more }) => {
        const rest = more > 0 ? ` (and ${more} more)` : "";
        return `Uses of ${markdownCode(name)}, from ${markdownCode(path)}${rest}:\n${codeBlock(uses.join("\n"))}`;
      }),
    ])
    .filter((part) => {
      left -= part.length;
      return left >= 0;
    });
  const caveat = "These were found by name, so some may be namesakes, and indirect uses are missing.";
  return section("Callers and tests", caveat, blocks(...parts));
}
