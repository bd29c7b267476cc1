import type { Config } from "../config-schema.ts";
import { asRecord } from "../data-file.ts";

export const KEEL_FILE = ".keel/project.yaml";

/**
 * The config, with the two keys that every command shares filled in from keel's project file. The file is not
 * validated here: a mistake in a key that only `scan` reads must not stop `check`.
 */
export function withKeelDefaults(config: Config, keel: unknown): Config {
  const project = asRecord(keel);
  const knobs = asRecord(project.knobs);
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  return {
    ...config,
    base_branch: config.base_branch ?? text(project.base_branch),
    // keel has one command that both builds and tests.
    commands: { ...config.commands, test: config.commands?.test ?? text(knobs.build_gate_cmd) },
  };
}
