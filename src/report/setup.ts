import type { DoctorCheck, DoctorResult } from "../setup/doctor.ts";
import type { InitResult } from "../setup/init.ts";
import { markdownTable, markdownText } from "../text/markdown.ts";
import { count, oneLine } from "../text/terminal.ts";
import { blocks, notCheckedMarkdown, notCheckedText } from "./outcome.ts";
import type { Painter } from "./paint.ts";
import { viewsOf } from "./run-layout.ts";

export const initViews = viewsOf<InitResult>(({ files, detected, dry_run, not_checked }, { table, plain, code }) => {
  const { base_branch, commands } = detected;
  const found = Object.entries({ "base branch": base_branch, ...commands });
  const would = dry_run ? { created: "would create", updated: "would update", removed: "would remove" } : {};
  const words: Record<string, string | undefined> = { ...would, kept: "kept yours" };
  const isNew = files.some(({ status }) => status !== "unchanged" && status !== "kept");
  const hasNewHook = files.some(({ path, status }) => path === ".codex/hooks.json" && status === "created");
  const next = [
    "Next, commit these files, and:",
    ...(hasNewHook ? [`- to let Codex run the hook: approve it under ${code("/hooks")}`] : []),
    `- to find stale docs: ${code("signalbox check")}`,
    `- to see what the other jobs need: ${code("signalbox doctor")}`,
  ].join("\n");
  return blocks(
    table(
      ["Detected", "Value"],
      found.map(([name, value]) => [name, value ?? "none found"]),
    ),
    files.length > 0 &&
      table(
        ["File", "Status"],
        files.map(({ path, status }) => [path, words[status] ?? status]),
      ),
    not_checked.map(({ what, why }) => `- Not written: ${plain(`${what}: ${why}.`)}`).join("\n"),
    isNew && !dry_run ? next : "Nothing was changed.",
  );
});

const COLOURS = { ok: "green", warning: "yellow", problem: "red", skipped: "dim" } as const;

function summary({ checks }: DoctorResult): string {
  const having = (status: DoctorCheck["status"]) => checks.filter((check) => check.status === status).length;
  const problems = having("problem") > 0 ? count(having("problem"), "problem") : "No problems";
  return having("warning") > 0 ? `${problems}, ${count(having("warning"), "warning")}.` : `${problems}.`;
}

function detailOf({ status, detail, needed_by }: DoctorCheck): string {
  return status === "problem" ? `${detail.replace(/\.?$/, ".")} Needed by ${needed_by}.` : detail;
}

export const doctorViews = {
  text(result: DoctorResult, paint: Painter): string {
    const width = Math.max(...result.checks.map(({ name }) => name.length));
    const lines = result.checks.flatMap((check) => [
      `${paint(COLOURS[check.status], check.status.padEnd(7))}  ${check.name.padEnd(width)}  ${oneLine(detailOf(check))}`,
      ...(check.remedy ? [`${" ".repeat(width + 11)}${paint("cyan", oneLine(check.remedy))}`] : []),
    ]);
    return blocks(lines.join("\n"), notCheckedText(result, paint), summary(result));
  },
  markdown(result: DoctorResult): string {
    const row = (check: DoctorCheck) =>
      [check.name, check.status, detailOf(check), check.remedy ?? ""].map(markdownText);
    const table = markdownTable(["Check", "Status", "Found", "Remedy"], result.checks.map(row));
    return blocks(table, notCheckedMarkdown(result), summary(result));
  },
};
