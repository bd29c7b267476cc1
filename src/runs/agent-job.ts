import { z } from "zod";
import type { AgentJob } from "../agents/agent.ts";
import { fillTemplate } from "../text/template.ts";
import { joinWords } from "../text/words.ts";
import correctionText from "./correction.md";
import helpersText from "./helpers.md";
import howToAnswer from "./how-to-answer.md";
import type { Job } from "./job.ts";
import { forRole, type Settings } from "./settings.ts";

const ACCESS = {
  read: "Only read it: if a file in it changes or is added, your answer is void.",
  write: "Make your changes by editing its files, and do not commit.",
};

export interface AttemptPlace {
  id: string;
  cwd: string;
  correction: string | null;
  /** What runs a tool from a shell, less the tool's name. Null for a backend that calls tools itself. */
  toolCommand: string[] | null;
}

/** The job as its agent gets it. What is added here depends on the attempt, so it is no part of the job's key. */
export function toAgentJob(job: Job<unknown>, placement: AttemptPlace, settings: Settings): AgentJob {
  const { id, cwd, correction, toolCommand } = placement;
  const { name: role, schema } = job.role;
  const access = job.access ?? "read";
  const tools = (toolCommand ? (job.tools ?? []) : []).map(({ name, description, input }) => ({
    name,
    description,
    input_schema: { ...z.toJSONSchema(input, { target: "draft-7", io: "input" }) },
    command: [...(toolCommand ?? []), name],
  }));
  const helpers = tools.map(
    (tool) =>
      `- \`${joinWords([...tool.command, "FILE"])}\`\n  ${tool.description}\n  Input: ${JSON.stringify(tool.input_schema)}`,
  );
  // A host may hand the prompt alone to a subagent, which starts in the user's working tree.
  const place = settings.backend === "host" ? `at ${cwd}` : "in your working folder";
  const sections = [
    job.prompt,
    helpers.length > 0 && fillTemplate(helpersText, { helpers: helpers.join("\n") }),
    fillTemplate(howToAnswer, { place, access: ACCESS[access], schema: JSON.stringify(schema) }),
    correction !== null && fillTemplate(correctionText, { problem: correction }),
  ];
  const prompt = `${sections.flatMap((section) => (section ? section.trimEnd() : [])).join("\n\n")}\n`;
  const model = job.model ?? forRole(settings.models, role);
  const effort = job.effort ?? forRole(settings.efforts, role);
  return { id, role, prompt, schema, cwd, access, input: job.input ?? null, model, effort, tools };
}
