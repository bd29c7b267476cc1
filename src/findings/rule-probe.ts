import { z } from "zod";
import { parseJson } from "../project/data-file.ts";
import { escapeRegExp } from "../text/names.ts";
import { baseName } from "../text/paths.ts";
import type { Probe } from "./probe.ts";

/* A probe that runs an ACDSL rule. ACDSL exits 1 for much besides a hit, so such a probe has more to show. */

/** Otherwise each run is logged in the user's home. */
export const RULE_ENVIRONMENT = { ACDSL_VERDICTS_ENABLED: "0" };

const FILE_LIST = "acdsl-probe-files.txt";
const RULE = /^\s*\/\/acdsl:(\S+) +(\S+)(.*)/m;
const OWN_KEYS = ["anchor", "anchor-not", "why", "lifetime", "reach", "projected", "empty", "needs"];
const registrySchema = z.record(z.string(), z.looseObject({ argv: z.array(z.string()).min(1) }));

export function isRuleProbe({ command, files }: Probe): boolean {
  const runsAcdsl = command.some((word, index) => baseName(word) === "acdsl" && command[index + 1] === "check");
  return runsAcdsl || files.some(({ path }) => path.endsWith(".acdsl"));
}

/** The rule that the probe brings. Null for one that runs a rule of the project's own. */
export function ruleOf({ files }: Probe): { id: string; verifier: string; parameters: string[] } | null {
  const rules = files.filter(({ path }) => path.endsWith(".acdsl"));
  const [, id, verifier, pairs = ""] = RULE.exec(rules.map(({ content }) => content).join("\n")) ?? [];
  const parameters = [...pairs.matchAll(/([\w-]+)="((?:\\.|[^"\\])*)"/g)]
    .filter(([, key = ""]) => !OWN_KEYS.includes(key))
    .map(([, key, value = ""]) => `${key}=${value.replace(/\\(["\\])/g, "$1")}`);
  return id && verifier ? { id, verifier, parameters: parameters.sort() } : null;
}

export function fixtureOf({ files }: Probe): string | null {
  return files.find(({ path }) => /(?:^|\/)fixtures\//.test(path))?.path ?? null;
}

/** The run of the rule's verifier alone on its fixture, or why there can be none. Null for a probe that brings no rule. */
export function fixtureTrial(probe: Probe): { probe: Probe; fixture: string } | { flaw: string } | null {
  const [rule, fixture] = [ruleOf(probe), fixtureOf(probe)];
  if (!rule) return null;
  if (!fixture) return { flaw: "its rule has no failing example in a `fixtures/` folder" };
  const registries = probe.files.map(({ content }) => registrySchema.safeParse(parseJson(content)).data);
  const argv = registries.map((registry) => registry?.[rule.verifier]?.argv).find(Boolean);
  if (!argv) return { flaw: `no registry among its files has the verifier ${rule.verifier}` };
  const files = [...probe.files, { path: FILE_LIST, content: `${fixture}\n` }];
  return { probe: { ...probe, files, command: [...argv, FILE_LIST, ...rule.parameters], build: false }, fixture };
}

/** Whether the run reports a violation in that file, in ACDSL's plain or JSON output or a verifier's own. */
export function hasHit({ code, output }: { code: number | null; output: string }, file: string): boolean {
  return code === 1 && new RegExp(`(?:^|"message": ?")(?:\\./)?${escapeRegExp(file)}:\\d+:`, "m").test(output);
}
