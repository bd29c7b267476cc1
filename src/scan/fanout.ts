import { pathSpellings } from "../findings/citation.ts";
import type { ReadFile } from "../project/config.ts";
import { type Lesson, lessonsFor } from "../project/lessons.ts";
import { mapLimited, remember } from "../system/collections.ts";
import { readerOf, readInside } from "../system/files.ts";
import { count } from "../text/terminal.ts";
import { cite } from "./cite.ts";
import type { Harvest, Scan } from "./context.ts";
import { asJson, type Claim, fromJson, isCandidate, type ScanFinding, setAside } from "./finding.ts";
import { type AreaPart, type JobPlan, sizeOf, totalByArea } from "./plan/jobs.ts";
import { matcherOf, type PathTest } from "./plan/policy.ts";
import type { OpenQuestion } from "./result.ts";
import { scannerJob } from "./scanner.ts";
import type { Standing } from "./standing.ts";

/** A scanner's answer as it is kept. `cited` pins each file that a finding names, since some lie outside the job. */
interface KeptAnswer {
  findings: ScanFinding[];
  cited: [path: string, blob: string | null][];
}

interface JobEnd {
  findings: Claim[];
  reused: boolean;
  question: OpenQuestion | null;
}

/**
 * One scanner for each job, all at once. One that fails leaves an open question, and the others go on.
 * `standing` can give the harvest at any moment from now on.
 */
export async function fanOut(scan: Scan, plan: JobPlan, standing: Standing): Promise<Harvest> {
  const ends = plan.jobs.map((job) => unanswered(job, "the scan stopped before its scanner answered"));
  standing.harvest = () => harvestOf(scan, plan, ends);
  const { run, brief } = scan;
  const isHighRisk = await matcherOf(brief.policy.tier3);
  const lessons = await run.step("lessons", () => lessonsOfJobs(run.root, plan.jobs), { input: plan.digest });
  for (const warning of await run.step("lesson-warnings", () => lessonWarnings(run.root, plan.jobs)))
    run.notes.warn(warning);
  await run.all(
    plan.jobs.map(async (job, index) => {
      ends[index] = await scanOne(scan, job, lessons[index] ?? [], isHighRisk);
    }),
  );
  return harvestOf(scan, plan, ends);
}

function unanswered(job: AreaPart, why: string): JobEnd {
  return { findings: [], reused: false, question: { area: job.area, job: job.name, why, files: pathsOf(job) } };
}

function harvestOf({ brief }: Scan, plan: JobPlan, ends: JobEnd[]): Harvest {
  const { changed, areas, paths } = brief.selection;
  const scope = (changed ?? areas ?? paths) && new Set([...plan.jobs.flatMap(pathsOf), ...plan.otherShards]);
  const inScope = (finding: Claim) =>
    scope && isCandidate(finding) && !finding.paths.some((path) => scope.has(path))
      ? setAside(finding, "out_of_scope", "it lies outside the files that were asked for")
      : finding;
  return {
    areas: totalByArea(plan.jobs.map(sizeOf)),
    reused_jobs: ends.filter(({ reused }) => reused).length,
    open_questions: ends.flatMap(({ question }) => question ?? []),
    findings: ends.flatMap(({ findings }) => findings).map(inScope),
    skipped: plan.skipped,
  };
}

const pathsOf = ({ files }: AreaPart) => files.map(({ path }) => path);

function lessonsOfJobs(root: string, jobs: AreaPart[]): Promise<Lesson[][]> {
  const contents = new Map<string, Promise<Buffer | null>>();
  const read: ReadFile = (path) => remember(contents, path, () => readInside(root, path));
  return mapLimited(jobs, 1, (job) => lessonsFor(read, pathsOf(job)));
}

async function lessonWarnings(root: string, jobs: AreaPart[]): Promise<string[]> {
  const warnings: string[] = [];
  const read: ReadFile = readerOf(root);
  await lessonsFor(read, jobs.flatMap(pathsOf), (warning) => warnings.push(warning));
  return warnings;
}

async function scanOne(scan: Scan, job: AreaPart, lessons: Lesson[], isHighRisk: PathTest): Promise<JobEnd> {
  const { run, files, cache } = scan;
  const request = scannerJob(job, lessons, isHighRisk);
  const source = { area: job.area, job: job.name };
  const blobOf = (path: string) => files.entries.get(path)?.id ?? null;
  const slot = cache.slot<KeptAnswer>("scanner", [request.prompt, request.role.schema, job.files]);
  const kept = await slot.read(({ cited }) => cited.every(([path, blob]) => blobOf(path) === blob));
  if (kept)
    return {
      findings: kept.findings.map((finding) => fromJson({ ...finding, ...source })),
      reused: true,
      question: null,
    };

  const result = await run.ask(request);
  if (result.status !== "done") return unanswered(job, result.why);
  const findings = await mapLimited(result.answer.findings, 4, (reported) => cite(reported, source, files));
  const reviewed = new Set(result.answer.files_reviewed.flatMap(pathSpellings));
  const unread = pathsOf(job).filter((path) => !reviewed.has(path));
  if (unread.length === 0) {
    const cited = findings.flatMap(({ paths }) => paths);
    await slot.write({ findings: findings.map(asJson), cited: cited.map((path) => [path, blobOf(path)]) });
    return { findings, reused: false, question: null };
  }
  const why = `its scanner left ${count(unread.length, "file")} unread`;
  for (const path of unread) run.notes.notChecked(path, "its scanner did not read it. Scan it again with --paths");
  return { findings, reused: false, question: { ...source, why, files: unread } };
}
