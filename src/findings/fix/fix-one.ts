import { withCommitFiles } from "../../git/commit-files.ts";
import type { Git } from "../../git/git.ts";
import { roleOf } from "../../project/file-roles.ts";
import type { Run } from "../../runs/run.ts";
import { baseName, isUnder, joinInside } from "../../text/paths.ts";
import { findQuote } from "../citation.ts";
import { findCause } from "../failures.ts";
import { provedFix, provingProbe } from "../finding.ts";
import type { Fix } from "./apply.ts";
import { type Attempt, askFixer, type Fixable, withEdits, withRestored } from "./candidates.ts";
import { findOverwritten } from "./later-edits.ts";
import { type Checks, type Objection, objectionTo, sight } from "./verify.ts";

export interface Setting {
  /** What was reviewed or scanned. The run's own commit is the working tree when fixing began. */
  reviewed: { git: Git; commit: string };
  /** That working tree with the fixes so far. */
  current: string;
  checks: Checks;
  /** The folder of the rounds, which no fix may change. */
  records: string | null;
}

export type Made =
  | { status: "made"; fix: Fix; by: "probe" | "fixer"; summary: string | null }
  | { status: "already-fixed" | "left" | "failed"; reason: string };

const FIXER_TRIES = 2;
export const RUNNER_FILE =
  /^(?:package\.json|[Mm]akefile|conftest\.py|pyproject\.toml|setup\.cfg|(?:pytest|tox)\.ini|(?:vitest|vite|jest)\.config\.\w+|\.(?:mocharc|taprc|rspec).*)$/;

/** Finds an edit that passes every check: the proved one if it still does, else a fixer's. Nothing is applied. */
export async function makeFix(run: Run, finding: Fixable, setting: Setting): Promise<Made> {
  const stale = await whyNotNow(run, finding, setting);
  if (stale) return stale;
  const { current } = setting;
  const probe = provingProbe(finding);
  const own = probe ? [{ finding_id: finding.finding_id, probe }] : [];
  const checks = { ...setting.checks, probes: [...own, ...setting.checks.probes] };
  const earlier: Attempt[] = [];
  const attempt = async (commit: string, by: "probe" | "fixer", summary: string | null): Promise<Made | null> => {
    const fix = await withoutStrays(run, setting, commit, probe?.files ?? []);
    const objection = await examine(run, finding, { ...setting, checks }, fix);
    if (!objection) return { status: "made", fix, by, summary };
    earlier.push({ ...objection, diff: await run.git.run(["diff-tree", "-p", current, fix.after]) });
    if (!objection.isUnknown) return null;
    run.notes.notChecked(`the fix for ${finding.finding_id}`, objection.why);
    return { status: "failed", reason: objection.why };
  };

  const edits = provedFix(finding);
  const proved = edits && (await withEdits(run, current, edits));
  let made = proved ? await attempt(proved, "probe", null) : null;
  for (let tries = 0; !made && tries < FIXER_TRIES; tries++) {
    const answer = await askFixer(run, finding, { commit: current, checks, earlier: [...earlier] });
    if (answer.commit === null) return { status: "failed", reason: answer.why };
    made = await attempt(answer.commit, "fixer", answer.summary);
  }
  return made ?? { status: "failed", reason: `every fix was dropped, the last because ${earlier.at(-1)?.why}` };
}

async function whyNotNow(run: Run, finding: Fixable, { current, checks }: Setting): Promise<Made | null> {
  const probe = provingProbe(finding);
  const seen = probe && (await sight(run, probe, checks.commands, current));
  if (seen?.status === "passes") return { status: "already-fixed", reason: "its probe passes" };
  if (seen?.status === "inconclusive") {
    const more = finding.side ? `See \`signalbox review probe ${finding.finding_id}\`` : findCause(seen.output).line;
    const reason = `its probe now fails in another way. ${more}`;
    run.notes.notChecked(finding.finding_id, reason);
    return { status: "failed", reason };
  }
  if (seen || (finding.side ?? "head") !== "head" || finding.line === null) return null;
  const text = await withCommitFiles(run.git, current, (files) => files.text(finding.file));
  if (findQuote(text ?? "", finding.quote, finding.line)) return null;
  const finder = finding.side ? "review" : "scan";
  return { status: "left", reason: `its code has changed since the ${finder}. Run \`signalbox ${finder}\` again` };
}

/** A fixer that tried the probe may have left it behind. */
export async function withoutStrays(
  run: Run,
  { current: before, records }: Setting,
  commit: string,
  tried: { path: string }[],
): Promise<Fix> {
  const changed = (after: string) => run.git.records(["diff-tree", "-r", "-z", "--name-only", before, after]);
  const probeFiles = tried.map(({ path }) => joinInside("", path));
  const isStray = (file: string) =>
    probeFiles.includes(file) || roleOf(file) === "record" || (records !== null && isUnder(records, file));
  const after = await withRestored(run, before, commit, (await changed(commit)).filter(isStray));
  return { before, after, files: await changed(after) };
}

async function examine(
  run: Run,
  finding: Fixable,
  setting: Setting,
  { before, after, files }: Fix,
): Promise<Objection | null> {
  if (files.length === 0) return { why: "it changes none of the project's files" };
  const overwritten = await findOverwritten(
    run.git,
    { reviewed: setting.reviewed, start: run.commit, fixed: after },
    files,
  );
  if (overwritten) return { why: `it changes lines of ${overwritten} that were edited after the review` };
  const listed = (filter: string) =>
    run.git.records(["diff-tree", "-r", "-z", "--name-only", `--diff-filter=${filter}`, before, after]);
  const isOther = (file: string) => file !== finding.file;
  const removed = (await listed("D")).find((file) => isOther(file) && roleOf(file) === "test");
  if (removed) return { why: `it removes the test ${removed}` };

  const objection = await objectionTo(run, setting.checks, before, after);
  // Tests pass easily once they, or the files that choose them, have been changed to suit.
  const added = new Set(await listed("A"));
  const decidesTests = (file: string) =>
    RUNNER_FILE.test(baseName(file)) || (roleOf(file) === "test" && !added.has(file));
  const judges = files.filter((file) => isOther(file) && decidesTests(file));
  if (objection || judges.length === 0) return objection;
  const asBefore = await objectionTo(run, setting.checks, before, await withRestored(run, before, after, judges));
  return asBefore && { ...asBefore, why: `${asBefore.why}, unless it also changes ${judges.join(", ")}` };
}
