import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, rmdir } from "node:fs/promises";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import type { Repository } from "../git/repository.ts";
import { parseJsonFile } from "../project/data-file.ts";
import { hasCode, messageOf, SignalboxError } from "../system/errors.ts";
import { isInside, readInside, writeInside } from "../system/files.ts";
import { sharedLock, withLock } from "../system/lock.ts";
import { resolveSafely, UnsafePathError, writeSafely } from "../system/safe-path.ts";
import { redactedJson } from "../text/redact.ts";
import { conclude } from "./conclude.ts";
import type { RoundsOptions } from "./options.ts";
import { withoutMachinePaths } from "./portable.ts";
import { recordMarkdown, reviewMarkdown } from "./report/record.ts";
import { REVIEW_VERSION, type ReviewResult, type RoundFacts, resultSchema } from "./result.ts";

/** Where the rounds of one review are kept. It is JSON data. */
export interface Rounds {
  slug: string;
  /** The top of the repository. A run that an earlier release began lacks it. */
  root?: string;
  /** Absolute. It holds `round-<r>/`, the ledger and the running record, and may not exist yet. */
  folder: string;
  /** That folder from the repository's root, or null when it lies outside. */
  path: string | null;
  /** Named by `--out`. The newest round's files are then at its top too, where a script finds them. */
  isOut: boolean;
}

export const LEDGER_FILE = "rejected.json";
const RECORD_FILE = "record.md";
const REMEDY = "Restore the file, or remove its round's folder.";

export async function findRounds(repository: Repository, options: RoundsOptions): Promise<Rounds> {
  const { root, prefix } = repository;
  const slug = await slugOf(repository, options);
  const isOut = options.out !== undefined;
  const folder = isOut ? resolve(root, prefix, options.out ?? "") : await resolveSafely(root, `plans/${slug}/reviews`);
  const path = isInside(root, folder) ? relative(root, folder).replaceAll(sep, "/") : null;
  if (path === "") throw new SignalboxError("--out is the top of the repository. Name a folder of its own.");
  return { slug, root, folder, path, isOut };
}

async function slugOf({ root, prefix, git }: Repository, { slug, spec, pr }: RoundsOptions): Promise<string> {
  if (slug !== undefined) {
    if (/^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(slug)) return slug;
    throw new SignalboxError(`--slug ${slug} cannot name a folder. Use letters, digits and hyphens.`);
  }
  if (pr !== undefined) return `pr-${pr}`;
  const specFile = spec && !spec.includes("\0") && resolve(root, prefix, spec);
  const [top, plan, more] = specFile && existsSync(specFile) ? relative(root, specFile).split(sep) : [];
  if (top === "plans" && plan && more) return plan;
  const branch = (await git.ask(["branch", "--show-current"])) || "detached";
  const slugify = (name = "") => (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["branch"]).join("-");
  const [whole, last] = [slugify(branch), slugify(branch.split("/").at(-1))];
  return !existsSync(join(root, "plans", whole)) && existsSync(join(root, "plans", last, "design")) ? last : whole;
}

/** Ascending. Rounds that another tool wrote are among them. */
export async function roundNumbers({ folder }: Rounds): Promise<number[]> {
  const names = await readdir(folder).catch((error) => {
    if (hasCode(error, "ENOENT")) return [];
    if (hasCode(error, "ENOTDIR")) {
      throw new SignalboxError(`A file is in the way of the folder ${folder}. Name another folder with --out.`);
    }
    throw new SignalboxError(`Cannot list ${folder}: ${messageOf(error)}`);
  });
  const numbers = names.flatMap((name) => /^round-([1-9]\d*)$/.exec(name)?.[1] ?? []).map(Number);
  // An earlier release left an empty folder where it could not store a round.
  const areUnused = await Promise.all(numbers.map((round) => isUnused(join(folder, `round-${round}`))));
  return numbers.filter((_, index) => !areUnused[index]).sort((a, b) => a - b);
}

function isUnused(folder: string): Promise<boolean> {
  return readdir(folder).then(
    (names) => names.length === 0,
    (error) => hasCode(error, "ENOENT"),
  );
}

/** Our own rounds, oldest first. */
export async function readRounds(rounds: Rounds): Promise<ReviewResult[]> {
  const stored = (await roundNumbers(rounds)).map(async (round) => {
    const path = `round-${round}/review.json`;
    const bytes = await readInside(rounds.folder, path);
    const result = bytes && (await parseRound(join(rounds.path ?? rounds.folder, path), bytes));
    return result ? [{ ...storedIn(join(rounds.folder, `round-${round}`), result), round }] : [];
  });
  return (await Promise.all(stored)).flat();
}

/** One `review.json`, wherever it lies. */
export async function readRoundFile(path: string): Promise<ReviewResult> {
  const bytes = await readFile(path).catch((error) => {
    throw new SignalboxError(`Cannot read ${path}: ${messageOf(error)}`);
  });
  const result = await parseRound(path, bytes);
  if (!result) throw new SignalboxError(`${path} was not written by \`signalbox review\`. Name a round's review.json.`);
  return storedIn(dirname(resolve(path)), result);
}

/** Null for a file with no version, as the railroad procedure writes. Keys that we do not know are kept. */
async function parseRound(path: string, bytes: Buffer): Promise<ReviewResult | null> {
  const file = await parseJsonFile(path, bytes, REMEDY);
  const { version } = Object(file.value);
  if (version === undefined) return null;
  if (version !== REVIEW_VERSION) {
    throw new SignalboxError(`${path} has format version ${version}. Use the release of signalbox that wrote it.`);
  }
  const parsed = resultSchema.loose().safeParse(file.value);
  if (parsed.success) return parsed.data;
  const keys = (parsed.error.issues[0]?.path ?? []) as (string | number)[];
  throw file.errorAt(keys, `${keys.join(".")} is missing or wrong`);
}

/** Commands that read these rounds and then write one take turns. */
export function withRoundsLock<T>(rounds: Rounds, work: () => Promise<T>): Promise<T> {
  return withLock(sharedLock(rounds.folder), { activity: "storing a round of this branch" }, work);
}

/** Concludes the round, and writes or replaces its files and the running record. The caller holds the lock. */
export async function writeRound(rounds: Rounds, facts: RoundFacts & { round: number }): Promise<ReviewResult> {
  const name = `round-${facts.round}`;
  const result = storedIn(join(rounds.folder, name), conclude(facts));
  const portable = storedIn(posix.join(rounds.path ?? "", name), result, posix.join);
  const stored = withoutMachinePaths<ReviewResult>(JSON.parse(redactedJson(portable)), rounds.root);
  await mkdir(rounds.folder, { recursive: true }).catch((error) => {
    throw new SignalboxError(`Cannot create ${rounds.folder}: ${messageOf(error)}. Name another place with --out.`);
  });
  const folder = await resolveSafely(rounds.folder, name);
  if (await isUnused(folder)) await writeWhole(folder, stored);
  else await writeFiles(folder, stored);
  const all = await readRounds(rounds);
  if (rounds.isOut && all.at(-1)?.round === facts.round) await writeFiles(rounds.folder, stored);
  await writeRecord(rounds, all);
  return result;
}

function storedIn(folder: string, result: ReviewResult, inside = join): ReviewResult {
  const probes_dir = result.probes.length > 0 ? inside(folder, "probes") : "";
  return {
    ...result,
    handoff_json: inside(folder, "review.json"),
    handoff_md: inside(folder, "review.md"),
    probes_dir,
  };
}

/** A new round appears by one rename, so a kill or a full disk leaves none of it. */
async function writeWhole(folder: string, result: ReviewResult): Promise<void> {
  const draft = join(dirname(folder), ".round-draft");
  await rm(draft, { recursive: true, force: true });
  try {
    await mkdir(draft);
    await writeFiles(draft, result);
    if (existsSync(folder)) await rmdir(folder);
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function writeFiles(folder: string, result: ReviewResult): Promise<void> {
  const probes = await resolveSafely(folder, "probes");
  const earlier = (await readdir(probes).catch(() => [])).filter((id) => existsSync(join(probes, id, "probe.json")));
  for (const id of earlier) await rm(join(probes, id), { recursive: true });
  for (const { finding_id, probe } of result.findings) {
    if (!probe) continue;
    await writeSafely(probes, `${finding_id}/probe.json`, `${JSON.stringify(probe, null, 2)}\n`);
    // With its own ending, the project's test runner or compiler would pick the copy up.
    for (const { path, content } of probe.files) {
      await writeSafely(probes, `${finding_id}/files/${path.replaceAll("..", "__")}.txt`, content).catch((error) => {
        if (!(error instanceof UnsafePathError)) throw error;
      });
    }
  }
  await writeInside(folder, "review.md", `${reviewMarkdown(result)}\n`);
  await writeInside(folder, "review.json", `${JSON.stringify(result, null, 2)}\n`);
}

const [RECORD_START, RECORD_END] = ["<!-- signalbox:rounds -->", "<!-- /signalbox:rounds -->"];

/** What a person wrote around our part stays. */
async function writeRecord({ folder }: Rounds, all: ReviewResult[]): Promise<void> {
  const old = (await readInside(folder, RECORD_FILE))?.toString() ?? "";
  const [start, end] = [old.indexOf(RECORD_START), old.lastIndexOf(RECORD_END)];
  const [before, after] =
    start >= 0 && end > start ? [old.slice(0, start), old.slice(end + RECORD_END.length)] : [old && `${old}\n`, "\n"];
  await writeInside(folder, RECORD_FILE, `${before}${RECORD_START}\n\n${recordMarkdown(all)}\n\n${RECORD_END}${after}`);
}
