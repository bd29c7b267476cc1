import type { FixReport } from "../findings/fix/fix-all.ts";
import type { Edit, Probe } from "../findings/probe.ts";
import { count } from "../text/terminal.ts";
import { joinWords } from "../text/words.ts";
import type { Content } from "./report.ts";
import { code, details, edit, excerpt, pair, stack, table } from "./report.ts";

/** A probe with what it printed. `fix` is left out for one that proved nothing. */
export function probeShown({ command, files }: Probe, outputs: Content[], fix: Edit[] = []): Content {
  const sources = files.map(({ path, content }) => excerpt({ caption: path, file: path, text: content, firstLine: 1 }));
  const probe = details(["Probe ", code(joinWords(command))], stack(...sources), { look: "probe" });
  return stack(probe, pair(...outputs), ...fix.map(edit));
}

export function describeFix({ reason, made_by, checked_by, files, commit, test }: FixReport): string {
  if (reason !== null) return reason;
  const source = made_by === "probe" ? "the proved fix" : "a fixer's edit";
  const mended = files.filter((file) => !test?.files.includes(file));
  const checks = checked_by.length > 0 ? `checked by ${checked_by.join(", ")}` : "with no probe or test to check it";
  const tested =
    test && (test.reason ? `no test was kept: ${test.reason}` : `a test in ${test.files.join(", ")} fails without it`);
  const where = (mended.length > 0 ? mended : files).join(", ");
  return [`${source} in ${where}, ${checks}`, tested, commit && `commit ${commit.slice(0, 7)}`]
    .filter(Boolean)
    .join("; ");
}

export function fixTable(fixes: FixReport[]): Content {
  return table(
    ["Finding", "Status", "Detail"],
    fixes.map((fix) => [fix.finding_id, fix.status, describeFix(fix)]),
  );
}

export function appliedCount(fixes: FixReport[]): string {
  const applied = fixes.filter(({ status }) => status === "applied").length;
  return `Applied ${applied} of ${count(fixes.length, "fix", "fixes")}`;
}
