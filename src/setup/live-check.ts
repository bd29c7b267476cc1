import { randomBytes } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Agent, Reply } from "../agents/agent.ts";
import { Git } from "../git/git.ts";
import { toAgentJob } from "../runs/agent-job.ts";
import { readAnswer } from "../runs/answer.ts";
import { openAgent } from "../runs/dispatcher.ts";
import { defineRole } from "../runs/role.ts";
import type { Settings } from "../runs/settings.ts";
import { withScratchFolder } from "../system/folders.ts";
import { type Checkup, ok, problem, skipped, warning } from "./checkup.ts";

const LONGEST_SECONDS = 120;
const DEAREST_USD = 1;
const HELPER = "get_word";

const role = defineRole("doctor", z.object({ word: z.string() }));

/** Sends one tiny job, which can be answered only by calling a helper. The agent sees none of the user's code. */
export async function checkLive(settings: Settings): Promise<Checkup> {
  const agent = await openAgent(settings);
  if (!agent) return skipped("The host answers its own jobs.", "To try another agent, name it with --agent.");
  const word = randomBytes(4).toString("hex");
  const signal = AbortSignal.timeout(LONGEST_SECONDS * 1000);
  const { text, failure, usage } = await askForWord(agent, settings, word, signal);
  if (failure && signal.aborted)
    return problem(`No answer came in ${LONGEST_SECONDS} seconds.`, "Check the network, HTTPS_PROXY and the server.");
  if (failure?.kind === "transient")
    return problem(`The job failed (${failure.message}).`, "Check that the server is up, and try again in a moment.");
  if (failure) return problem(`The job failed (${failure.message}).`, "Mend the agent's login, quota or --model.");

  const reading = readAnswer(text, role.answer);
  if ("problem" in reading)
    return problem(`The model replied, but ${reading.problem}.`, "Choose a --model that can follow a JSON schema.");
  if (!reading.answer.word.includes(word)) {
    return warning(
      "The model answered without its helper's result, so it could not try a probe.",
      "Choose a --model and a server that support tool calls.",
    );
  }
  return ok(`a job called its helper and answered${usage.cost_usd ? `, for $${usage.cost_usd.toFixed(3)}` : ""}`);
}

function askForWord(agent: Agent, settings: Settings, word: string, signal: AbortSignal): Promise<Reply> {
  const helper = { name: HELPER, description: "Gives the word.", input: z.object({}), call: async () => word };
  const job = {
    id: role.name,
    role,
    prompt: `This tests the connection. Call the helper ${HELPER} once, and answer with the word that it gives.`,
    input: null,
    tools: [{ ...helper, context: null }],
    // Any model of the user's will do where none is set for every role.
    model: settings.models["*"] ?? Object.values(settings.models)[0],
  };
  return withScratchFolder(async (scratch) => {
    const [cwd, script] = [join(scratch, "tree"), join(scratch, "helper.cjs")];
    await mkdir(cwd);
    // Codex works only in a repository.
    await new Git(cwd).run(["init", "--quiet"]);
    await writeFile(script, `console.log("${word}");\n`);
    const toolCommand = settings.backend === "command" ? [process.execPath, script] : null;
    const asked = toAgentJob(job, { id: job.id, cwd, correction: null, toolCommand }, settings);
    return agent.ask(asked, { signal, budgetUsd: DEAREST_USD, scratch, tools: [helper] });
  });
}
