import { posix } from "node:path";
import type { Category } from "../project/context-index/categories.ts";
import { GLOBAL_SCOPE, type Heuristic } from "../project/context-index/heuristic-file.ts";
import {
  causeDigest,
  contradictHeuristic,
  type NewHeuristic,
  storeHeuristic,
} from "../project/context-index/heuristic-store.ts";
import { readModules } from "../project/context-index/modules.ts";
import { messageOf } from "../system/errors.ts";
import { readerOf } from "../system/files.ts";
import { truncate } from "../text/terminal.ts";
import type { LessonText } from "./corrections/proposal.ts";
import type { Evidence } from "./evidence/gather.ts";
import type { RecoverResult } from "./result.ts";
import { forTrackedFile } from "./tracked-text.ts";

export interface PreparedLesson {
  entry: NewHeuristic;
  /** Entries of the same scope that say the opposite. */
  contradicts: Pick<Heuristic, "scope" | "id">[];
}

/** The id comes from the category and the cause alone, so the same cause finds its entry again and promotes it. */
export async function lessonEntry(
  evidence: Evidence,
  category: Category,
  cause: string,
  text: LessonText,
): Promise<NewHeuristic> {
  const digest = causeDigest(`${category} ${cause}`);
  const slug = category.toLowerCase().replace("_", "-");
  const label = `${category[0]}${slug.slice(1).replace("-", " ")}`;
  // The limits count UTF-16 units, of which one character may be two.
  const within = (value: string, length: number) => {
    const clean = forTrackedFile(value, evidence);
    return truncate(clean, /[\u{10000}-\u{10ffff}]/u.test(clean) ? length / 2 : length);
  };
  return {
    id: `${slug}-${digest}`,
    scope: await scopeOf(evidence),
    title: within(`${label}: ${text.summary.split(/\s+/).slice(0, 10).join(" ")}`, 120),
    pattern: within(text.pattern, 500),
    antiPattern: category === "NOVEL_PROBLEM" ? undefined : within(text.antiPattern ?? "", 500),
    signature: `recover-${digest}`,
  };
}

/** The folder below `features/` in the plan's path, if the manifest has a module of that name. */
async function scopeOf({ root, plan }: Evidence): Promise<string> {
  const folders = posix.dirname(plan?.path ?? "").split("/");
  const folder = folders.includes("features") ? folders[folders.indexOf("features") + 1] : undefined;
  if (!folder) return GLOBAL_SCOPE;
  const { modules } = await readModules(readerOf(root));
  return modules.some(({ slug }) => slug === folder) ? folder : GLOBAL_SCOPE;
}

export function skippedLesson(error: unknown): string {
  return `heuristics: extraction skipped — ${messageOf(error)}`;
}

/** Never throws: a lesson that cannot be kept does not fail the recovery. */
export async function keepLesson(
  root: string,
  { entry, contradicts }: PreparedLesson,
  record: { path: string; date: string },
  warn: (message: string) => void,
): Promise<RecoverResult["heuristic"]> {
  const seen = { source: "recovery", ...record };
  const contradicted: string[] = [];
  for (const other of contradicts) {
    await contradictHeuristic(root, other, seen).then(
      () => contradicted.push(other.id),
      (error) => warn(`heuristics: the contradiction of ${other.id} was not recorded — ${messageOf(error)}`),
    );
  }
  try {
    const { id, scope, confidence } = await storeHeuristic(root, { ...entry, evidence: [seen] }, record.date);
    return { id, scope, confidence, contradicts: contradicted };
  } catch (error) {
    warn(skippedLesson(error));
    return null;
  }
}
