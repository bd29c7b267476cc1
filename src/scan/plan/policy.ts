import { CONFIG_FILE, loadConfig, type ReadFile } from "../../project/config.ts";
import type { Config } from "../../project/config-schema.ts";
import { globMatcher } from "../../project/globs.ts";
import { DEFAULT_ACTIVITY_FOLDER } from "../../project/keel/activity.ts";
import { fnmatcher } from "../../project/keel/fnmatch.ts";
import { KEEL_FILE } from "../../project/keel/project-file.ts";
import { type KeelProject, parseKeelProject } from "../../project/keel/project-schema.ts";
import { SignalboxError } from "../../system/errors.ts";
import { joinInside } from "../../text/paths.ts";

const DEFAULTS = { similarity: 0.6, maxJobFiles: 60, maxJobBytes: 200_000 };

/** Globs keep the meaning that they have in the file they came from. */
export interface Globs {
  dialect: "fnmatch" | "gitignore";
  patterns: string[];
}

/** The project's settings for a scan, wherever each came from. */
export interface Policy {
  sources: string[];
  baseBranch: string | null;
  /** `owner/name`, where keel's file gives both. */
  slug: string | null;
  /** Sorted by name. */
  areas: { name: string; globs: Globs }[];
  ignore: Globs;
  tier3: Globs;
  docs: Globs;
  labels: string[];
  similarity: number;
  maxJobFiles: number;
  maxJobBytes: number;
  /** Null outside a keel project. */
  activityFolder: string | null;
}

export interface Project {
  policy: Policy;
  config: Config;
  keel: KeelProject | null;
}

/** Each setting comes from keel's project file, else from ours, else from the defaults. */
export async function loadProject(read: ReadFile, warn: (message: string) => void): Promise<Project> {
  const [config, keel, own] = await Promise.all([
    loadConfig(read, warn),
    readKeelProject(read, warn),
    read(CONFIG_FILE),
  ]);
  const ours = config.scan ?? {};
  const theirs = keel?.policy_pack?.scan ?? {};
  const prefer = <T>(key: string, fromKeel: T | null | undefined, fromOurs: T | null | undefined) => {
    if (fromKeel != null && fromOurs != null && JSON.stringify(fromKeel) !== JSON.stringify(fromOurs)) {
      warn(`${CONFIG_FILE}: ${key} is not used by scan, because ${KEEL_FILE} sets it too.`);
    }
    return fromKeel ?? fromOurs;
  };
  const globs = (isKeels: unknown, patterns: string | string[] | null | undefined): Globs => ({
    dialect: isKeels ? "fnmatch" : "gitignore",
    patterns: [patterns ?? []].flat(),
  });
  const { tier3_globs, docs_gate_paths, docs_only_allowlist } = keel?.knobs ?? {};
  const policy: Policy = {
    sources: [...(keel ? [KEEL_FILE] : []), ...(own ? [CONFIG_FILE] : [])],
    baseBranch: prefer("base_branch", keel?.base_branch, config.base_branch) ?? null,
    slug: keel?.owner && keel.repo ? `${keel.owner}/${keel.repo}` : null,
    areas: Object.entries(prefer("scan.areas", theirs.areas, ours.areas) ?? {})
      .map(([name, patterns]) => ({ name, globs: globs(theirs.areas, patterns) }))
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
    ignore: globs(false, ours.ignore),
    tier3: globs(tier3_globs, prefer("scan.tier3_globs", tier3_globs, ours.tier3_globs)),
    docs: globs(keel, keel ? [...(docs_gate_paths ?? []), ...(docs_only_allowlist ?? [])] : ["*.md", "*.rst"]),
    labels: prefer("scan.labels", theirs.issue_labels?.regression, ours.labels) ?? [],
    similarity:
      prefer("scan.near_text_similarity", theirs.near_text_similarity, ours.near_text_similarity) ??
      DEFAULTS.similarity,
    maxJobFiles: ours.max_job_files ?? DEFAULTS.maxJobFiles,
    maxJobBytes: ours.max_job_bytes ?? DEFAULTS.maxJobBytes,
    activityFolder: keel && joinInside("", keel.policy_pack?.reports?.activity ?? DEFAULT_ACTIVITY_FOLDER),
  };
  return { policy, config, keel };
}

async function readKeelProject(read: ReadFile, warn: (message: string) => void): Promise<KeelProject | null> {
  const bytes = await read(KEEL_FILE);
  if (!bytes) return null;
  const parsed = await parseKeelProject(KEEL_FILE, bytes, warn);
  if ("project" in parsed) return parsed.project;
  const [first, ...others] = parsed.problems;
  throw new SignalboxError(others.length > 0 ? `${first} \`signalbox scan validate\` lists every mistake.` : first);
}

export type PathTest = (path: string) => boolean;

export async function matcherOf({ dialect, patterns }: Globs): Promise<PathTest> {
  if (dialect === "gitignore") return globMatcher(patterns);
  const tests = patterns.map(fnmatcher);
  return (path) => tests.some((test) => test(path));
}
