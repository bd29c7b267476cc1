import {
  badge,
  bullets,
  code,
  inMarkdown,
  inTerminal,
  lines,
  notChecked,
  type Report,
  stack,
  table,
} from "../report/report.ts";
import { count } from "../text/terminal.ts";
import type { DoctorCheck, DoctorResult } from "./doctor.ts";
import type { InitResult } from "./init.ts";

export function initReport(result: InitResult): Report {
  const { files, detected, dry_run, not_checked } = result;
  const found = Object.entries({ "base branch": detected.base_branch, ...detected.commands });
  const would = dry_run ? { created: "would create", updated: "would update", removed: "would remove" } : {};
  const words: Record<string, string | undefined> = { ...would, kept: "kept yours" };
  const isNew = files.some(({ status }) => status !== "unchanged" && status !== "kept");
  const hasNewHook = files.some(({ path, status }) => path === ".codex/hooks.json" && status === "created");
  const next = bullets([
    hasNewHook && ["to let Codex run the hook: approve it under ", code("/hooks")],
    !result.ignores_rounds && [
      "to keep the rounds of reviews out of git, but not their ledger of rejections: ",
      code("signalbox init --ignore-rounds"),
    ],
    ["to find stale docs: ", code("signalbox check")],
    ["to see what the other commands need: ", code("signalbox doctor")],
  ]);
  const body = stack(
    table(
      ["Detected", "Value"],
      found.map(([name, value]) => [name, value ?? "none found"]),
    ),
    table(
      ["File", "Status"],
      files.map(({ path, status }) => [path, words[status] ?? status]),
    ),
    bullets(not_checked.map(({ what, why }) => `Not written: ${what}: ${why}.`)),
    !dry_run && isNew ? lines("Next, commit these files, and:", next) : "Nothing was changed.",
  );
  return { outcome: result, body };
}

const TONES = { ok: "green", warning: "amber", problem: "red", skipped: "grey" } as const;

export function doctorReport(result: DoctorResult): Report {
  const { checks } = result;
  const having = (status: DoctorCheck["status"]) => checks.filter((check) => check.status === status).length;
  const found = ({ status, detail, needed_by }: DoctorCheck) =>
    status === "problem" ? `${detail.replace(/\.?$/, ".")} Needed by ${needed_by}.` : detail;
  const withRemedy = checks.flatMap((check) => [
    [badge(check.status.padEnd(7), TONES[check.status]), check.name, found(check)],
    ...(check.remedy ? [["", "", code(check.remedy)]] : []),
  ]);
  const body = stack(
    inTerminal(table([], withRemedy, "bare")),
    inMarkdown(
      table(
        ["Check", "Status", "Found", "Remedy"],
        checks.map((check) => [check.name, check.status, found(check), check.remedy]),
      ),
    ),
    notChecked(result),
    [
      having("problem") > 0 ? count(having("problem"), "problem") : "No problems",
      having("warning") > 0 && `, ${count(having("warning"), "warning")}`,
      ".",
    ],
  );
  return { outcome: result, body };
}
