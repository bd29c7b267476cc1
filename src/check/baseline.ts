import { mkdir } from "node:fs/promises";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { z } from "zod";
import type { View } from "../git/view.ts";
import type { Config } from "../project/config-schema.ts";
import { type KeyPath, parseJsonFile } from "../project/data-file.ts";
import { groupBy } from "../system/collections.ts";
import { messageOf, SignalboxError } from "../system/errors.ts";
import { readInside, readNamedFile, replaceFile } from "../system/files.ts";
import { decode } from "../text/decode.ts";
import { joinInside } from "../text/paths.ts";
import type { CheckOptions } from "./options.ts";
import { type BaselineEntry, baselineEntrySchema, type DocFinding } from "./result.ts";

/** The key that tells a baseline from any other file. Its value is the format's version. */
const MARK = "signalbox_baseline";
const fileSchema = z.object({ [MARK]: z.literal(1), findings: z.array(baselineEntrySchema) });

/** No line, commit or wording is part of it, so an entry outlives edits around its finding and a squashed merge. */
const identityOf = ({ file, kind, reference }: BaselineEntry) => [file, kind, reference].join("\0");

export interface Baseline {
  /** As the user named it. */
  name: string;
  /** Matches the file, if it lies in the repository. */
  glob: string | null;
  entries: BaselineEntry[];
  /** The absolute path, when it is to be written afresh. */
  writeTo: string | null;
}

/** The baseline that a flag names, from the current folder, or else the config's, from the root. */
export async function openBaseline(view: View, options: CheckOptions, config: Config): Promise<Baseline | null> {
  const { root, prefix } = view.repository;
  const flagged = options.writeBaseline ?? options.baseline;
  const name = flagged ?? config.check?.baseline;
  if (!name) return null;
  const inside = isAbsolute(name) ? joinInside("", relative(root, name)) : joinInside(flagged ? prefix : "", name);
  if (!flagged && !inside)
    throw new SignalboxError(`check.baseline, ${name}, is outside the repository. Name a file inside it.`);
  const path = resolve(root, flagged ? prefix : "", name);
  const glob = inside && `/${inside}`;
  if (options.writeBaseline) {
    await requireReplaceable(name, path);
    return { name, glob, entries: [], writeTo: path };
  }
  const bytes = flagged
    ? await readNamedFile(path)
    : ((await view.read(inside ?? "")) ?? (await readInside(root, inside ?? "")));
  return { name, glob, entries: await readEntries(name, bytes), writeTo: null };
}

async function readEntries(name: string, bytes: Buffer | null): Promise<BaselineEntry[]> {
  const remedy = `Write it with \`signalbox check --write-baseline ${name}\`.`;
  if (!bytes) throw new SignalboxError(`There is no baseline ${name}. ${remedy}`);
  const file = await parseJsonFile(name, bytes, remedy);
  const parsed = fileSchema.safeParse(file.value);
  if (parsed.success) return parsed.data.findings;
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  const problem = `${path.join(".")}: ${message.replace(/^Invalid input: /, "")}`;
  throw file.errorAt(path as KeyPath, path[0] === "findings" ? problem : "this is no baseline of version 1");
}

/** Throws if `path` holds something else, before any time is spent. A baseline with a merge conflict may be replaced. */
async function requireReplaceable(name: string, path: string): Promise<void> {
  const old = decode((await readNamedFile(path)) ?? Buffer.alloc(0));
  if (old?.trim() === "" || old?.includes(`"${MARK}"`)) return;
  throw new SignalboxError(`${name} is not a baseline, so it is not replaced. Name another file, or delete it first.`);
}

/** One entry for each finding, on a line of its own, so that two branches which each fix some merge cleanly. */
export async function writeBaseline(name: string, path: string, findings: DocFinding[]): Promise<void> {
  const entries = findings
    .map(({ file, kind, reference, change }) => ({
      file,
      kind,
      reference,
      ...(change === "dead" && { dead_link: true }),
    }))
    .sort((a, b) => (identityOf(a) < identityOf(b) ? -1 : 1));
  const rows = entries.map((entry) => `\n    ${JSON.stringify(entry)}`).join(",");
  try {
    await mkdir(dirname(path), { recursive: true });
    await replaceFile(path, `{\n  "${MARK}": 1,\n  "findings": [${rows}\n  ]\n}\n`);
  } catch (cause) {
    throw new SignalboxError(`Cannot write ${name} (${messageOf(cause)}). Name another file.`, { cause });
  }
}

/** Each entry covers one finding. One whose page is gone may cover the same reference on the page that it became. */
export function matchBaseline(entries: BaselineEntry[], findings: DocFinding[], exists: (file: string) => boolean) {
  const homeless = (entry: BaselineEntry) => identityOf({ ...entry, file: "" });
  const unused = groupBy(entries, (entry) => (exists(entry.file) ? identityOf(entry) : homeless(entry)));
  const covered = findings.filter((one) => unused.get(identityOf(one))?.pop() ?? unused.get(homeless(one))?.pop());
  return { covered: new Set(covered), unused: [...unused.values()].flat() };
}
