import { z } from "zod";
import { asRecord, parseJsonFile, requireValid } from "../project/data-file.ts";
import { writeAtomically } from "../runs/stored.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { readNamedFile } from "../system/files.ts";
import type { Omission } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { redactedJson } from "../text/redact.ts";
import type { Harvest, Scan } from "./context.ts";
import { asJson, findingSchema, type ScanFinding } from "./finding.ts";
import { WHOLE } from "./options.ts";
import { totalByArea } from "./plan/jobs.ts";
import { areaSummarySchema, openQuestionSchema } from "./result.ts";

const FORMAT = "signalbox.scan-shard";
const VERSION = 1;
const REMEDY = "Give a file that `scan --save` wrote.";

const shardSchema = outcomeSchema.pick({ skipped: true, not_checked: true }).extend({
  shard: z.object({ index: z.int().positive(), count: z.int().positive() }),
  commit: z.string().regex(/^[0-9a-f]{40,64}$/),
  /** The digest of the jobs of all shards. */
  plan: z.string(),
  fetched_at: z.iso.datetime(),
  areas: z.array(areaSummarySchema),
  reused_jobs: z.int(),
  open_questions: z.array(openQuestionSchema),
  findings: z.array(findingSchema),
});

type SavedShard = z.infer<typeof shardSchema> & { path: string };

export interface MergedShards {
  harvest: Harvest<ScanFinding>;
  commit: string;
  fetchedAt: string;
  notChecked: Omission[];
}

export async function saveShard({ run, brief }: Scan, path: string, plan: string, harvest: Harvest): Promise<void> {
  const shard: z.infer<typeof shardSchema> = {
    shard: brief.selection.shard ?? WHOLE,
    commit: run.commit,
    plan,
    fetched_at: brief.fetchedAt,
    ...harvest,
    findings: harvest.findings.map(asJson),
    not_checked: run.notes.outcome().not_checked,
  };
  try {
    await writeAtomically(path, `${redactedJson({ format: FORMAT, version: VERSION, ...shard }, 2)}\n`);
  } catch (error) {
    throw new SignalboxError(`Cannot write ${path} (${messageOf(error)}). Mend that, then resume ${run.id}.`);
  }
}

/** Throws unless the files are exactly the shards of one scan. */
export async function mergeShards(paths: string[]): Promise<MergedShards> {
  const shards = (await Promise.all(paths.map(readShard))).sort((a, b) => a.shard.index - b.shard.index);
  const first = shards[0] as SavedShard;
  for (const [position, shard] of shards.entries()) requireSameScan(first, shard, shards[position - 1]);
  const { count } = first.shard;
  if (shards.length < count) {
    const present = new Set(shards.map(({ shard }) => shard.index));
    const missing = Array.from({ length: count }, (_, index) => index + 1).filter((index) => !present.has(index));
    const names = missing.map((index) => `${index}/${count}`).join(", ");
    throw new SignalboxError(
      `Missing ${missing.length === 1 ? "shard" : "shards"}: ${names}. Give --merge the file of each.`,
    );
  }
  return {
    harvest: {
      areas: totalByArea(shards.flatMap(({ areas }) => areas)),
      reused_jobs: shards.reduce((sum, { reused_jobs }) => sum + reused_jobs, 0),
      open_questions: shards.flatMap(({ open_questions }) => open_questions),
      findings: shards.flatMap(({ findings }) => findings),
      skipped: first.skipped,
    },
    commit: first.commit,
    fetchedAt: shards.map(({ fetched_at }) => fetched_at).sort()[0] as string,
    notChecked: shards.flatMap(({ shard, not_checked }) =>
      not_checked.map(({ what, why }) => ({ what: `${what}, in shard ${shard.index}/${count}`, why })),
    ),
  };
}

function requireSameScan(first: SavedShard, shard: SavedShard, previous: SavedShard | undefined): void {
  const both = `${first.path} and ${shard.path}`;
  if (shard.commit !== first.commit) {
    const commits = `${first.commit.slice(0, 12)} and ${shard.commit.slice(0, 12)}`;
    throw new SignalboxError(`${both} are from different commits, ${commits}. Give every shard the same --at.`);
  }
  if (shard.shard.count !== first.shard.count || shard.plan !== first.plan || shard.shard.index > shard.shard.count) {
    throw new SignalboxError(`${both} are from different scans. Give every shard the same N, scope and config.`);
  }
  if (previous?.shard.index === shard.shard.index) {
    throw new SignalboxError(`${previous.path} and ${shard.path} are both shard ${shard.shard.index}. Give each once.`);
  }
}

async function readShard(path: string): Promise<SavedShard> {
  const bytes = await readNamedFile(path);
  if (!bytes) throw new SignalboxError(`There is no file ${path}. ${REMEDY}`);
  const file = await parseJsonFile(path, bytes, REMEDY);
  const { format, version } = asRecord(file.value);
  if (format !== FORMAT) throw file.errorAt([], "this is not a saved shard");
  if (version !== VERSION) {
    throw new SignalboxError(
      `${path} has format version ${JSON.stringify(version)}. Merge it with the release that wrote it.`,
    );
  }
  return { ...requireValid(file, shardSchema, (key) => `${key} is missing or damaged`), path };
}
