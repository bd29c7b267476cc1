import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { hasCode, messageOf, SignalboxError } from "../system/errors.ts";
import { userConfigFolder } from "../system/state-folder.ts";
import { parseConfig } from "./config.ts";
import { type UserConfig, userConfigSchema } from "./run-config-schema.ts";

/** The user's own `config.yaml`, or the file that `SIGNALBOX_CONFIG` names. */
export async function loadUserConfig(warn: (message: string) => void): Promise<UserConfig> {
  const chosen = process.env.SIGNALBOX_CONFIG;
  const path = chosen || join(userConfigFolder(), "config.yaml");
  const bytes = await readFile(path).catch((error) => {
    if (!chosen && hasCode(error, "ENOENT", "ENOTDIR")) return null;
    throw new SignalboxError(`Cannot read your config: ${messageOf(error)}. Correct the file, or SIGNALBOX_CONFIG.`);
  });
  return bytes ? parseConfig(path, bytes, userConfigSchema, warn) : {};
}
