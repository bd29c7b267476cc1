import { join } from "node:path";
import { z } from "zod";
import { openRepository } from "../git/repository.ts";
import { CONFIG_FILE, loadConfig } from "../project/config.ts";
import { unique } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import { readInside } from "../system/files.ts";
import { appended, flag, type OptionsOf } from "../system/options.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { outcomeSchema } from "../system/outcome-schema.ts";
import { configText, type Detected, detectedSchema, detectProject } from "./config-text.ts";
import { HOOK_HOSTS, hookWarnings, setHook } from "./hooks.ts";
import { compareFile, createFile, exists, requireRoom } from "./new-file.ts";
import { SKILL_HOSTS, skillFiles } from "./skills.ts";

const INSTALLED_SCHEMA = "./node_modules/signalbox/schemas/config.schema.json";
const MISNAMED_CONFIG = "signalbox.yml";
const ROUNDS = "/*/reviews/round-*/";
const ROUNDS_IGNORE = {
  path: "plans/.gitignore",
  text: `# The rounds of \`signalbox review\`. The ledger beside them stays tracked, so that a rejection holds for everyone.\n${ROUNDS}\n`,
};

function hostsIn(list: string, earlier: unknown): unknown[] {
  const names = list.toLowerCase().trim();
  return names === "none" ? [] : appended(names.replace("both", "claude,codex").split(/[\s,]+/), earlier);
}

const hosts = z.array(z.enum(SKILL_HOSTS));

export const initOptions = {
  skills: flag.of("--skills <agents>", "claude, codex, both with a comma, or none (default: both)", hosts, {
    expects: `${SKILL_HOSTS.join(", ")} or none`,
    fromText: hostsIn,
  }),
  hooks: flag.on("--hooks", "also add `signalbox hook` to Claude Code's and Codex's project settings"),
  removeHooks: flag.on("--remove-hooks", "take it out of them again, and do nothing else"),
  ignoreRounds: flag.on("--ignore-rounds", "have git ignore the rounds of reviews, but not their ledger"),
  dryRun: flag.on("--dry-run", "only say what would be written"),
};
export type InitOptions = OptionsOf<typeof initOptions>;

export const initResultSchema = outcomeSchema.extend({
  detected: detectedSchema,
  dry_run: z.boolean(),
  ignores_rounds: z.boolean().describe("git ignores the rounds of reviews, or will."),
  files: z
    .array(z.object({ path: z.string(), status: z.enum(["created", "unchanged", "kept", "updated", "removed"]) }))
    .describe("From the repository's root. `kept` is a file that was there with other content."),
});
export type InitResult = z.infer<typeof initResultSchema>;

/** Writes a first config and the skills, and on request the hook's settings. It replaces nothing. */
export async function init(options: InitOptions = {}): Promise<InitResult> {
  const { cwd = ".", skills = SKILL_HOSTS, hooks = false, removeHooks = false, dryRun = false } = options;
  const repository = await openRepository(cwd);
  const { root, bare } = repository;
  if (bare) throw new SignalboxError("This repository has no working tree to write in. Run this in a clone.");
  const notes = new OutcomeNotes();
  const detected = await detectProject(repository);
  const wanted = removeHooks ? [] : [...(await configFile(root, detected, notes)), ...skillFiles(unique(skills))];
  const git = repository.git.with({ GIT_LITERAL_PATHSPECS: "0" });
  const wereIgnored = (await git.ask(["check-ignore", "--no-index", "plans/any/reviews/round-1/review.json"])) !== null;
  if (options.ignoreRounds && !wereIgnored) wanted.push(ROUNDS_IGNORE);

  const files: InitResult["files"] = [];
  const write = async (path: string, work: () => Promise<InitResult["files"][number]["status"]>) => {
    try {
      files.push({ path, status: await work() });
    } catch (error) {
      if (!(error instanceof SignalboxError)) throw error;
      notes.notChecked(path, error.message.replace(/\.$/, ""));
    }
  };
  for (const { path, text } of wanted) await write(path, () => addFile(root, path, text, dryRun));
  for (const host of hooks || removeHooks ? HOOK_HOSTS : [])
    await write(host.path, () => setHook(root, host, hooks, dryRun));
  for (const message of hooks ? await hookWarnings(root) : []) notes.warn(message);
  const ignoring = files.find(({ path }) => path === ROUNDS_IGNORE.path)?.status;
  if (ignoring === "kept") notes.notChecked(ROUNDS_IGNORE.path, `it is there already. Add the line ${ROUNDS} to it`);
  const ignores_rounds = wereIgnored || ignoring === "created";
  return { ...notes.outcome(), detected, dry_run: dryRun, ignores_rounds, files };
}

async function addFile(root: string, path: string, text: string, dryRun: boolean) {
  const found = await compareFile(root, path, text);
  if (found === "absent") await requireRoom(root, path);
  if (found === "absent" && !dryRun) await createFile(root, path, text);
  return ({ absent: "created", same: "unchanged", other: "kept" } as const)[found];
}

async function configFile(root: string, detected: Detected, notes: OutcomeNotes) {
  if ((await exists(join(root, MISNAMED_CONFIG))) && !(await exists(join(root, CONFIG_FILE)))) {
    notes.notChecked(CONFIG_FILE, `${MISNAMED_CONFIG} is there, and is not read. Rename it to ${CONFIG_FILE}`);
    return [];
  }
  const allButOurs = async (path: string) => (path === CONFIG_FILE ? null : readInside(root, path));
  const keel = await loadConfig(allButOurs, () => {});
  const schema = (await exists(join(root, INSTALLED_SCHEMA))) ? INSTALLED_SCHEMA : null;
  return [{ path: CONFIG_FILE, text: configText(detected, keel, schema) }];
}
