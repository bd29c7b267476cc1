import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { joinWords } from "../../src/text/words.ts";
import { signalbox } from "./cli.ts";

const PROGRAM = fileURLToPath(new URL("./agent-program.mjs", import.meta.url));
const RAW = Symbol("raw");

/** In place of an answer: exactly what the agent's program prints, its exit code, and the usage that it reports. */
export function raw({ stdout = "", stderr = "", exit = 0, usage = undefined }) {
  return { [RAW]: true, stdout, stderr, exit, usage };
}

/** In place of an answer: the agent never replies. */
export function hang() {
  return new Promise(() => {});
}

/**
 * An agent for `--agent command` whose answers come from this test. `script` is a function of the job, or an object of
 * them by role, and may be async, edit `job.cwd` or assert. It returns the answer, `raw(…)` or `hang()`. A script
 * that throws fails the test.
 *
 *     const agent = await scriptedAgent({ lane: (job) => ({ findings: [] }) });
 *     await signalbox(repo.root, ["review", ...agent.flags]);
 *     expect(agent.asked("lane")).toHaveLength(2);
 */
export async function scriptedAgent(script) {
  const jobs = [];
  const pids = [];
  const errors = [];
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    createInterface({ input: socket })
      .on("error", () => {})
      .once("line", async (line) => {
        const { job, pid } = JSON.parse(line);
        jobs.push(job);
        pids.push(pid);
        const reply = await answerOf(script, job).catch((error) => {
          errors.push(error);
          return raw({ stderr: "the script threw", exit: 1 });
        });
        socket.end(JSON.stringify(reply?.[RAW] ? reply : { stdout: JSON.stringify(reply) }));
      });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
    if (errors.length > 0) throw errors[0];
  });
  const command = [process.execPath, PROGRAM, String(server.address().port)];
  return {
    /** Every job so far, in the order asked, and the process that got each. */
    jobs,
    pids,
    asked: (role) => jobs.filter((job) => job.role === role),
    /** For the CLI. */
    flags: ["--agent", "command", "--agent-command", joinWords(command)],
    /** For the library. */
    options: { agent: "command", agentCommand: command },
  };
}

async function answerOf(script, job) {
  const answer = typeof script === "function" ? script : script[job.role];
  if (!answer) throw new Error(`The script has no answer for the role ${job.role}.`);
  return answer(job);
}

/**
 * Plays the host: runs the command with `--agent host --json`, and answers its jobs from the script until it ends.
 * Returns the last process's result, with the jobs of each pause in `rounds`.
 */
export async function playHost(cwd, args, script, options = {}) {
  const rounds = [];
  let result = await signalbox(cwd, [...args, "--agent", "host", "--json"], options);
  while (result.code === 4) {
    const { run_id, pending } = result.json();
    const answerOne = async ({ id }) => {
      const job = (await signalbox(cwd, ["jobs", "show", run_id, id, "--json"], options)).json();
      const input = JSON.stringify(await answerOf(script, job));
      const submitted = await signalbox(cwd, ["jobs", "submit", run_id, id, "-"], { ...options, input });
      if (submitted.code !== 0) throw new Error(submitted.stderr);
      return job;
    };
    rounds.push(await Promise.all(pending.map(answerOne)));
    result = await signalbox(cwd, ["resume", run_id], options);
  }
  return { ...result, rounds };
}
