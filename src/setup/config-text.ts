import { stringify } from "yaml";
import type { Config } from "../project/config-schema.ts";
import { DEFAULT_LIMITS } from "../runs/limits.ts";
import type { Detected } from "./detect.ts";

/** A first `signalbox.yaml`. A key that keel's project file sets is left to it, and one that is unknown is a comment. */
export function configText({ base_branch, commands }: Detected, keel: Config, schemaPath: string | null): string {
  const setting = (key: string, value: string | null, example: string, fromKeel?: unknown) => {
    if (fromKeel) return `# ${key}: taken from .keel/project.yaml`;
    return value === null ? `# ${key}: ${example}` : stringify({ [key]: value }, { lineWidth: 0 }).trimEnd();
  };
  return `${schemaPath ? `# yaml-language-server: $schema=${schemaPath}\n` : ""}# Settings of signalbox. Every key is optional, and flags outrank them.

# Changes are reviewed against this branch, and scans read it.
${setting("base_branch", base_branch, "main", keel.base_branch)}

# Reviews and probes run these in a sandboxed checkout, with no network.
commands:
  ${setting("build", commands.build, "make")}
  ${setting("test", commands.test, "make test", keel.commands?.test)}
  # Without a set-up, the checkout borrows the dependencies that you have installed.
  # setup: make deps

# Docs that \`signalbox check\` leaves out.
# check:
#   ignore: ["docs/archive/**"]

# The US dollars after which a run starts no more jobs.
# limits:
#   max_cost: ${DEFAULT_LIMITS.maxCost}
`;
}
