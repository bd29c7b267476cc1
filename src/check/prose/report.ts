import { inCommit } from "../../drift/describe.ts";
import { type Content, lines, type Report, reportOf, rows, sentences, soft, strong } from "../../report/report.ts";
import { groupBy } from "../../system/collections.ts";
import { count, truncate } from "../../text/terminal.ts";
import type { AboutResult, AffectedResult, AffectedSection, SectionRow } from "./result.ts";

const MOST_ROWS = 15;

type Shown = { all?: boolean | undefined };

function titleOf({ file, line, end_line, heading }: SectionRow): Content {
  return [strong(`${file}:${line}-${end_line}`), heading && `  ${heading}`];
}

function listOf<Row>(sections: Row[], { all }: Shown, draw: (row: Row) => Content) {
  const shown = all ? sections : sections.slice(0, MOST_ROWS);
  const rest = sections.length - shown.length;
  return { list: lines(...shown.map(draw)), rest: rest > 0 && `--all lists the other ${rest}.` };
}

function affectedLines(section: AffectedSection): Content {
  const { changes, commits, edited } = section;
  const files = [...groupBy(changes, ({ file }) => file)].map(([file, own]) => {
    const named = own.flatMap(({ definition, change }) =>
      definition ? `${definition}${change === "changed" ? "" : ` (${change})`}` : [],
    );
    return named.length > 0 ? `${file}: ${named.join(", ")}` : file;
  });
  const [newest, ...older] = commits;
  const when = newest && soft(inCommit(newest), older.length > 0 && ` and ${count(older.length, "earlier commit")}`);
  return lines([titleOf(section), edited && soft("  (edited too)")], rows([...files, when]));
}

export function affectedReport(result: AffectedResult, options: Shown = {}): Report {
  const { sections, sections_checked: checked } = result;
  const { list, rest } = listOf(sections, options, affectedLines);
  const summary =
    sections.length > 0
      ? sentences(
          `The code of ${sections.length} of ${count(checked, "section")} has changed. The likeliest to be wrong come first.`,
          rest,
          "With `--prose` in place of `--affected`, an agent reads them.",
        )
      : "No section's code has changed.";
  return reportOf(result, list, summary);
}

export function aboutReport(result: AboutResult, options: Shown = {}): Report {
  const { about, sections, sections_checked: checked } = result;
  const { list, rest } = listOf(sections, options, (section) =>
    lines(titleOf(section), rows([soft(truncate(section.through.join(", "), 110))])),
  );
  const verb = sections.length === 1 ? "describes" : "describe";
  const summary = `${sections.length || "None"} of ${count(checked, "section")} ${verb} ${about || "the code"}.`;
  return reportOf(result, list, sentences(summary, rest));
}
