import type { Config } from "../../project/config-schema.ts";
import { type FileRole, isProse, roleOf } from "../../project/file-roles.ts";
import { globMatcher } from "../../project/globs.ts";
import { languageOf } from "../../syntax/languages.ts";
import type { DiffedFile } from "./changes.ts";
import { type Concern, findConcerns } from "./concerns.ts";
import type { ContextEntry } from "./context-entries.ts";
import type { PlannedFile } from "./prepared.ts";

type Tier = PlannedFile["risk"];

export interface RatedFile extends DiffedFile, PlannedFile {
  role: FileRole;
  /** Empty unless its risk is high. */
  concerns: Concern[];
}

const TIERS = ["high", "medium", "low"] as const;
const SPACE_MATTERS = /\.(?:pyi?|ya?ml|mk|hs|nim|coffee|fs|elm|sh|bash)$|(?:^|\/)[^./]+$/;

/** The repository's own tiers come first: globs in the config, and paths that its risk entries put in backticks. */
export async function rateFiles(files: DiffedFile[], config: Config, entries: ContextEntry[]): Promise<RatedFile[]> {
  const written = [
    ...TIERS.map((tier) => ({
      tier,
      globs: [config.review?.risk?.[tier] ?? []].flat(),
      why: `matched by review.risk.${tier}`,
    })),
    ...entries.flatMap(({ id, text }) => {
      const tier =
        id.startsWith("ACTION-REVIEW-RISK-") && TIERS.find((name) => text.toLowerCase().includes(`**${name} tier**`));
      const globs = [...text.matchAll(/`([^`\s]*[/*][^`\s]*)`/g)].map(([, glob]) => glob as string);
      return tier ? [{ tier, globs, why: `named in ${id}` }] : [];
    }),
  ];
  const rules = await Promise.all(written.map(async (rule) => ({ ...rule, matches: await globMatcher(rule.globs) })));
  return files.map((file) => {
    const role = roleIn(file);
    const own = rate(file, role);
    const rule = rules.find(({ matches }) => matches(file.path));
    if (!rule) return { ...file, role, ...own };
    return {
      ...file,
      role,
      risk: rule.tier,
      risk_reason: rule.why,
      concerns: rule.tier === "high" ? own.concerns : [],
    };
  });
}

function isCode({ path, before, after }: DiffedFile): boolean {
  return languageOf(path, after || before)?.isCode ?? false;
}

/** The text tells a script with no ending from a file such as `.gitignore`, which its path cannot. */
function roleIn(file: DiffedFile): FileRole {
  const role = isProse(file.path) ? "doc" : roleOf(file.path);
  return role === "source" && !isCode(file) ? "config" : role;
}

function rate(file: DiffedFile, role: FileRole): { risk: Tier; risk_reason: string; concerns: Concern[] } {
  const plain = (risk: Tier, risk_reason: string) => ({ risk, risk_reason, concerns: [] });
  if (role === "test") return plain("low", "a test");
  if (isProse(file.path)) return plain("low", "documentation");
  if (role === "example") return plain("low", "an example");
  if (role === "vendored") return plain("low", "vendored or generated");
  const sightings = findConcerns(file, isCode(file));
  // A migration's name is its place in the order, so renaming one is no small thing.
  const isMigration = sightings.some(({ concern }) => concern === "migration");
  if (file.status === "renamed" && file.before === file.after && !isMigration) return plain("low", "only renamed");
  if (file.status === "modified" && isOnlyLayout(file)) return plain("low", "only its layout or mode changes");
  if (sightings.length > 0) {
    const risk_reason = sightings.map(({ concern, sign }) => `${concern} (${sign})`).join(", ");
    return { risk: "high", risk_reason, concerns: sightings.map(({ concern }) => concern) };
  }
  if (role === "doc") return plain("low", "documentation");
  return plain("medium", isCode(file) ? "logic" : "configuration or data");
}

/** Indentation and blank lines alone. Space inside a line may be inside a string. */
function isOnlyLayout({ path, before, after }: DiffedFile): boolean {
  const flattened = (text: string) =>
    text
      .split("\n")
      .flatMap((line) => (SPACE_MATTERS.test(path) ? line.trimEnd() : line.trim()) || [])
      .join("\n");
  return flattened(before) === flattened(after);
}
