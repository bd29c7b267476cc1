import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Config, GuardName } from "../project/config-schema.ts";
import { SignalboxError } from "../system/errors.ts";
import { realPathOrNull } from "../system/state-folder.ts";
import { Conversation } from "./conversation.ts";
import type { HookEvent } from "./event.ts";

/** One event, with all that a guard can learn about it. */
export interface Moment {
  event: HookEvent;
  /** The top of the working tree. */
  root: string;
  conversation: Conversation;
  /** Reading the config takes longer than a whole quiet hook, so a guard asks only once it has work to do. */
  isOn(guard: GuardName): Promise<boolean>;
}

/** The lines that the agent should read. None when all is well. */
export type Guard = (moment: Moment) => Promise<string[]>;

export function openMoment(event: HookEvent): Moment {
  const root = workingTreeOf(event.cwd);
  let config: Promise<Config> | undefined;
  return {
    event,
    root,
    conversation: new Conversation(root, event),
    async isOn(guard) {
      config ??= configOf(root);
      return (await config).hooks?.[guard] !== false;
    },
  };
}

/** Found without starting git, which a quiet hook has no time for. */
function workingTreeOf(cwd: string): string {
  for (let folder = realPathOrNull(cwd) ?? cwd; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder))
      throw new SignalboxError(`${cwd} is not in a git repository, so it is not guarded.`);
  }
}

async function configOf(root: string): Promise<Config> {
  const [{ loadConfig }, { readInside }] = await Promise.all([
    import("../project/config.ts"),
    import("../system/files.ts"),
  ]);
  return loadConfig(
    (path) => readInside(root, path),
    () => {},
  );
}
