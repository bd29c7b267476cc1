import { appendFile, readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { defineRole } from "../../../src/runs/role.ts";
import { defineTool, describeResult } from "../../../src/runs/tool.ts";

const reader = defineRole("reader", z.object({ claims: z.array(z.string()) }));
const checker = defineRole("checker", z.object({ holds: z.boolean() }));
const editor = defineRole("editor", z.object({ summary: z.string() }));

const tryCommand = defineTool({
  name: "try_command",
  description: "Runs a shell line in a fresh checkout.",
  input: z.object({ line: z.string() }),
  run: ({ line }, { commit }, workspace) =>
    workspace.withCheckout(commit, async (checkout) => describeResult(await workspace.exec(checkout, line))),
});

/** Shaped like a review: a reader for each file, a checker for each claim at once, then an edit, a command and a post. */
export const demo = {
  name: "demo",
  roles: ["reader", "checker", "editor"],
  tools: [tryCommand],
  async run(run, options) {
    if (options.exec) await run.workspace.requireSandbox();
    const files = await run.step("list", () => run.git.records(["ls-tree", "-r", "-z", "--name-only", run.commit]));
    run.phase("reading");
    const read = await run.all(
      files.filter((file) => file.endsWith(".txt")).map((file) => readAndCheck(run, file, options)),
    );
    const held = read.flat().sort();
    const diff = options.edit ? await edit(run, options) : null;
    const output = options.exec ? await exec(run, options.exec) : null;
    if (options.post) await post(run, options.post, held);
    return { held, diff, output, ...run.notes.outcome() };
  },
};

async function readAndCheck(run, file, { shell, retries }) {
  const reading = await run.ask({
    id: `reader/${file}`,
    role: reader,
    prompt: `Read ${file}.`,
    input: { file },
    shell,
    retries,
  });
  if (reading.status !== "done") return [];
  // Work of the workflow's own, which the run does not see, lies between two jobs.
  await run.git.run(["cat-file", "-e", `${run.commit}:${file}`]);
  const checks = reading.answer.claims.map(async (claim) => {
    const tools = [tryCommand.offer({ commit: run.commit })];
    const check = await run.ask({
      id: `checker/${claim}`,
      role: checker,
      prompt: `Check ${claim}.`,
      input: { claim },
      tools,
    });
    return check.status === "done" && check.answer.holds ? [claim] : [];
  });
  return (await run.all(checks)).flat();
}

async function edit(run, { shell }) {
  const result = await run.ask({ id: "editor", role: editor, prompt: "Edit.", input: {}, access: "write", shell });
  return result.changes ? run.git.run(["diff", "--name-status", run.commit, result.changes.commit]) : null;
}

function exec({ workspace, ...run }, line) {
  return workspace.withCheckout(run.commit, async (checkout) => describeResult(await workspace.exec(checkout, line)));
}

/** An effect that must happen once, with a gap between it and its record. */
function post(run, file, held) {
  const line = `${run.id} ${held}\n`;
  const effect = async () => {
    await appendFile(file, line);
    await sleep(Number(process.env.DEMO_GAP_MS ?? 0));
    return true;
  };
  const reconcile = async () => (await readFile(file, "utf8").catch(() => "")).includes(line) || undefined;
  return run.step("post", effect, { input: held, reconcile });
}
