import { runProgram } from "../../../src/cli/program.ts";
import { defineCommand } from "../../../src/commands/command.ts";
import { table } from "../../../src/commands/table.ts";
import { openRepository } from "../../../src/git/repository.ts";
import { loadConfig } from "../../../src/project/config.ts";
import { reportOf, verbatim } from "../../../src/report/report.ts";
import { agentOptions } from "../../../src/runs/options.ts";
import { startRun } from "../../../src/runs/start.ts";
import { readInside } from "../../../src/system/files.ts";
import { flag } from "../../../src/system/options.ts";
import { demo } from "./workflow.ts";

const command = defineCommand({
  name: "demo",
  options: {
    edit: flag.on("--edit", ""),
    shell: flag.on("--shell", ""),
    retries: flag.whole("--retries <n>", "", 0),
    exec: flag.text("--exec <line>", ""),
    post: flag.text("--post <file>", ""),
    identity: flag.text("--identity <key>", ""),
    ...agentOptions,
  },
  report: (result) => reportOf(result, `Held: ${result.held.join(", ")}`, verbatim(result.output ?? "")),
  needsAttention: (result) => result.held.length > 0,
  workflow: async () => demo,
  async run(given) {
    const repository = await openRepository(given.cwd);
    const warnings = [];
    const config = await loadConfig(
      (path) => readInside(repository.root, path),
      (warning) => warnings.push(warning),
    );
    const { edit, shell, retries, exec, post, identity } = given;
    const options = { edit, shell, retries, exec, post };
    return startRun(demo, { repository, config, options, identity, warnings }, given);
  },
});

table.demo = { summary: "a run apart from any real job", load: async () => ({ commands: [command] }) };

await runProgram(process.argv.slice(2), "0.0.0");
