import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import picomatch from "picomatch";
import { parse } from "yaml";
import { TestRepo, tempFolder } from "../support/repo.ts";

// As much of a GitHub runner as action.yml and the example workflows use. Their own scripts really run.

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const readYaml = (path) => parse(readFileSync(join(ROOT, path), "utf8"));
export const isOurAction = ({ uses }) => uses?.startsWith("OWNER/signalbox@") ?? false;

/** GitHub's operators are JavaScript's, and what a context lacks is empty. */
function evaluate(expression, context) {
  const lookUp = (path) => path.split(".").reduce((value, key) => value?.[key], context) ?? "";
  const source = expression.replace(/'[^']*'|cancelled\(\)|[a-z][\w.-]*/g, (word) =>
    word.startsWith("'") ? word : JSON.stringify(word === "cancelled()" ? false : lookUp(word)),
  );
  return new Function(`return ${source}`)();
}

const expand = (text, context) =>
  String(text).replace(/\$\{\{(.*?)\}\}/gs, (_, inner) => evaluate(inner.trim(), context));
const expandAll = (values, context) =>
  Object.fromEntries(Object.entries(values ?? {}).map(([key, text]) => [key, expand(text, context)]));

function shouldRun({ if: condition = "1" }, context, hasFailed) {
  const bare = condition.replace(/^\$\{\{|\}\}$/g, "").trim();
  return (!hasFailed || bare.includes("cancelled()")) && Boolean(evaluate(bare, context));
}

/** One machine: a checkout, a temporary folder, a log and a job summary. `env` outranks every workflow's own. */
export function createJob(workspace, env = {}, actionPath = ROOT) {
  const temp = tempFolder();
  const summaryFile = join(temp, "summary");
  writeFileSync(summaryFile, "");
  const job = {
    log: "",
    /** The steps of our action that use another one. They are not run. */
    used: [],
    temp,
    summary: () => readFileSync(summaryFile, "utf8"),

    async script(step, context, inherited) {
      const output = join(tempFolder(), "output");
      writeFileSync(output, "");
      const files = {
        GITHUB_OUTPUT: output,
        GITHUB_STEP_SUMMARY: summaryFile,
        GITHUB_ACTION_PATH: actionPath,
        RUNNER_TEMP: temp,
      };
      const child = spawn("bash", ["-eo", "pipefail", "-c", expand(step.run, context)], {
        cwd: resolve(workspace, expand(step["working-directory"] ?? ".", context)),
        env: {
          ...process.env,
          SIGNALBOX_HOME: join(temp, "state"),
          ...files,
          ...inherited,
          ...expandAll(step.env, context),
          ...env,
        },
      });
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (job.log += chunk));
      const [code] = await once(child, "close");
      return {
        code,
        outputs: Object.fromEntries(
          [...readFileSync(output, "utf8").matchAll(/^(.+?)=(.*)$/gm)].map((match) => match.slice(1)),
        ),
      };
    },

    async action(given = {}, inherited = {}) {
      const { inputs, outputs, runs } = readYaml("action.yml");
      const defaults = Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, input.default]));
      // On another system the step that sets up the sandbox is skipped, so no test changes the machine.
      const context = { inputs: { ...defaults, ...given }, runner: { os: "Test" }, steps: {} };
      let code = 0;
      for (const step of runs.steps) {
        if (!shouldRun(step, context, code !== 0)) continue;
        if (step.uses) {
          job.used.push({ uses: step.uses, ...expandAll(step.with, context) });
          continue;
        }
        context.steps[step.id] = await job.script(step, context, inherited);
        code = context.steps[step.id].code;
      }
      return {
        code,
        outputs: Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, expand(value, context)])),
      };
    },
  };
  return job;
}

/** Unless a policy allows it, a public repository runs nothing on pull_request_target. */
function isTriggered({ on }, { event_name, event }) {
  if (!event_name) return true;
  if (event_name === "pull_request_target" && !event.repository.private) return false;
  return event_name in on && (on[event_name]?.types?.includes(event.action) ?? true);
}

/** Runs an example's jobs in order, each in a new clone of `origin`. Returns those that ran, with `code` and `log`. */
export async function runWorkflow(name, origin, github, env = {}) {
  const workflow = readYaml(`examples/workflows/${name}.yml`);
  const artifacts = new Map();
  if (!isTriggered(workflow, github)) return { jobs: [], artifacts };
  const needs = {};
  const ran = [];
  for (const [id, definition] of Object.entries(workflow.jobs)) {
    const shared = { github, needs, inputs: github.event?.inputs, vars: {}, secrets: { ANTHROPIC_API_KEY: "made-up" } };
    if (
      !shouldRun(
        definition,
        shared,
        ran.some(({ code }) => code !== 0),
      )
    )
      continue;
    const shards = (definition.strategy?.matrix.shard ?? [null]).map(async (shard) => {
      const clone = new TestRepo();
      clone.git("clone", "--quiet", `file://${origin.root}`, ".");
      const job = Object.assign(createJob(clone.root, env), { id, code: 0 });
      const context = { ...shared, matrix: { shard }, runner: { temp: job.temp }, steps: {} };
      context.env = expandAll({ ...workflow.env, ...definition.env }, context);
      for (const step of definition.steps) {
        if (!shouldRun(step, context, job.code !== 0)) continue;
        const inputs = expandAll(step.with, context);
        if (step.run) context.steps[step.id] = await job.script(step, context, context.env);
        else if (isOurAction(step))
          context.steps[step.id] = await job.action(inputs, { ...context.env, ...expandAll(step.env, context) });
        else context.steps[step.id] = moveArtifacts(step.uses, inputs, clone.root, artifacts);
        job.code ||= context.steps[step.id].code;
      }
      needs[id] = { outputs: expandAll(definition.outputs, context) };
      return job;
    });
    ran.push(...(await Promise.all(shards)));
  }
  return { jobs: ran, artifacts };
}

function moveArtifacts(action, { name, pattern = name, path }, workspace, artifacts) {
  if (action.includes("upload-artifact")) {
    artifacts.set(name, tempFolder());
    cpSync(path, join(artifacts.get(name), statSync(path).isFile() ? basename(path) : ""), { recursive: true });
  }
  if (action.includes("download-artifact")) {
    mkdirSync(resolve(workspace, path), { recursive: true });
    for (const [stored, folder] of artifacts) {
      if (picomatch.isMatch(stored, pattern)) cpSync(folder, resolve(workspace, path), { recursive: true });
    }
  }
  return { code: 0 };
}
