import type { View } from "../git/view.ts";
import type { Config } from "../project/config-schema.ts";
import { isWordList } from "../project/file-roles.ts";
import { groupBy } from "../system/collections.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { escapeRegExp } from "../text/names.ts";
import { type Baseline, matchBaseline, writeBaseline } from "./baseline.ts";
import type { DocCheck } from "./docs.ts";
import { diffOf, planFixes, writeFixes } from "./fix.ts";
import { type CheckOptions, isPartial } from "./options.ts";
import type { BaselineEntry, CheckResult, DocFinding, RuledFinding } from "./result.ts";

interface Choices {
  options: CheckOptions;
  config: Config;
  baseline: Baseline | null;
  notes: OutcomeNotes;
}

type Ruling = Pick<RuledFinding, "rule" | "why">;

/** Does with the findings what the user chose: drops some, fixes some, and leaves those that fail the check. */
export async function sortOut(view: View, found: DocCheck, { options, config, baseline, notes }: Choices) {
  const exists = (file: string) => view.history.files.has(file);
  const { covered, unused } = matchBaseline(baseline?.entries ?? [], oncePerLine(found.docs), exists);
  const coveredLines = new Set([...covered].map(lineOf));
  const known = { rule: "baseline", why: `${baseline?.name} lists it` };
  const filter = filterOf(options, config.check);
  const suppressed = [...found.suppressed];
  const stays = (finding: DocFinding) => {
    const ruling = filter(finding) ?? (coveredLines.has(lineOf(finding)) ? known : null);
    if (ruling) suppressed.push({ ...finding, ...ruling, fixable: false });
    return !ruling;
  };
  const [standing, possible] = [found.docs.filter(stays), found.possible.filter(stays)];

  const rewrites = options.fix ? await planFixes(view.repository.root, standing, notes) : [];
  const fixed = new Set(options.dryRun ? [] : await writeFixes(view.repository.root, rewrites));
  let docs = oncePerLine(standing.filter((finding) => !fixed.has(finding)));

  const { complete, skipped } = notes.outcome();
  const isWritten = !!baseline?.writeTo && complete;
  if (baseline?.writeTo && !complete) notes.warn(`${baseline.name} was not written, since the check is incomplete.`);
  if (baseline?.writeTo && complete) {
    await writeBaseline(baseline.name, baseline.writeTo, docs);
    if (baseline.glob && !isWordList(baseline.glob)) {
      notes.warn(`Any job that is not given ${baseline.name} takes the names in it for code. Call it *baseline*.json.`);
    }
    suppressed.push(...docs.map((finding) => ({ ...finding, ...known, fixable: false })));
    docs = [];
  }
  const unread = new Set(skipped.map(({ what }) => what));
  const sawAll = complete && !isPartial(options) && options.at === undefined;
  const isObsolete = ({ file, dead_link }: BaselineEntry) =>
    sawAll && !unread.has(file) && (options.deadLinks || !dead_link);

  const shown = options.excerpts ? (await import("./excerpts.ts")).withExcerpts(view, docs) : docs;
  return {
    docs: await shown,
    possible: oncePerLine(possible),
    suppressed: oncePerLine(suppressed),
    fixed: oncePerLine([...fixed]),
    ...(options.dryRun && { diff: await diffOf(rewrites) }),
    ...(baseline && { baseline: { file: baseline.name, written: isWritten, obsolete: unused.filter(isObsolete) } }),
  } satisfies Partial<CheckResult>;
}

/** Tells why the user's flags or config drop a finding. `--kind` outranks all that the config says of kinds. */
function filterOf(options: CheckOptions, config: Config["check"]): (finding: DocFinding) => Ruling | null {
  const wanted: string[] | null | undefined = options.kinds ?? (config?.kinds && [config.kinds].flat());
  const unwanted: string[] = [options.ignoreKinds ?? [], (!options.kinds && config?.ignore_kinds) || []].flat();
  const names = [options.ignoreNames ?? [], config?.ignore_names ?? []].flat().map((name) => ({
    name,
    pattern: new RegExp(`^${name.split("*").map(escapeRegExp).join(".*")}$`, "s"),
  }));
  return ({ kind, reference, name }) => {
    if (unwanted.includes(kind) || (wanted && !wanted.includes(kind))) {
      return { rule: "ignore-kind", why: `the kind ${kind} is left out` };
    }
    const ignored = names.find(({ pattern }) => pattern.test(reference) || pattern.test(name));
    return ignored ? { rule: "ignore-name", why: `the name ${ignored.name} is ignored` } : null;
  };
}

const lineOf = ({ file, line, reference, commit }: DocFinding) => [file, line, reference, commit].join("\0");

/** In reading order. A link whose label repeats its path is one finding. */
function oncePerLine<F extends DocFinding>(findings: F[]): F[] {
  const same = groupBy(findings, lineOf);
  return [...same.values()]
    .map((group) => group.find(({ kind }) => kind === "link") ?? (group[0] as F))
    .sort((a, b) => (a.file === b.file ? a.line - b.line || a.column - b.column : a.file < b.file ? -1 : 1));
}
