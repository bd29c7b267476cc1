import { structuredPatch } from "diff";
import type { ProjectCommands } from "../../findings/commands.ts";
import { withDependencies } from "../../findings/prepare.ts";
import { BadProbeError, probeSchema } from "../../findings/probe.ts";
import { excerpt, type Observation, observe } from "../../findings/run-probe.ts";
import type { Job } from "../../runs/job.ts";
import { defineTool } from "../../runs/tool.ts";
import { blocks, codeBlock } from "../../text/markdown.ts";
import { truncate } from "../../text/terminal.ts";
import type { Round } from "./context.ts";

interface Sides {
  base: string;
  head: string;
  commands: ProjectCommands;
}

const LONGEST_DIFFERENCE = 12_000;

export const compare = defineTool({
  name: "compare",
  description: "Runs one script before the change and after it, and shows where the outputs differ.",
  input: probeSchema.pick({ files: true, command: true, build: true }),
  async run(script, { base, head, commands }: Sides, workspace) {
    const probe = probeSchema.parse({ ...script, expect: "", fix: [] });
    try {
      // The head goes first: it is the one that refuses a script which would replace a file of the project.
      const after = await observe(workspace, probe, commands, { commit: head, onlyNew: true });
      return describeDifference(await observe(workspace, probe, commands, { commit: base }), after);
    } catch (error) {
      if (error instanceof BadProbeError) return `Not run: ${error.message}.`;
      throw error;
    }
  },
});

/** What a job needs in order to run the project's code. */
export function runningCode({ run, prepared }: Round): Pick<Job<unknown>, "shell" | "tools" | "prepare"> {
  const { base_commit: base, head_commit: head, plan } = prepared;
  const { commands } = plan;
  return {
    shell: true,
    tools: [compare.offer({ base, head, commands })],
    prepare: withDependencies(run.workspace, commands),
  };
}

function describeDifference(before: Observation, after: Observation): string {
  const [old, now] = [transcript(before), transcript(after)];
  // The output is shown all the same, since a script that fails to load does so on both sides.
  if (old === now) return blocks("No difference. Both print:", codeBlock(excerpt(now)));
  const hunks = structuredPatch("", "", old, now, "", "", { context: 1, maxEditLength: 2000 })?.hunks;
  if (!hunks) return blocks("Nearly all differs. Before:", codeBlock(excerpt(old)), "After:", codeBlock(excerpt(now)));
  const lines = hunks.map((hunk) => hunk.lines.join("\n")).join("\n...\n");
  return blocks("`-` is before the change, and `+` after it:", codeBlock(truncate(lines, LONGEST_DIFFERENCE), "diff"));
}

function transcript({ build, output, status, code }: Observation): string {
  const failedBuild = build && build.status !== "passed" ? `[the build failed]\n${excerpt(build.output)}\n` : "";
  return `${failedBuild}${output.trimEnd()}\n[${status === "timeout" ? "timed out" : `exit code ${code}`}]\n`;
}
