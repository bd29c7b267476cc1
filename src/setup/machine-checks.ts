import { tmpdir } from "node:os";
import { agentEnvironment } from "../agents/environment.ts";
import { Git } from "../git/git.ts";
import { openAgent } from "../runs/dispatcher.ts";
import { forRole, type Settings } from "../runs/settings.ts";
import { findExecutable } from "../system/executables.ts";
import { runProcess } from "../system/process.ts";
import { stateFolder } from "../system/state-folder.ts";
import { type Checkup, ok, problem, warning } from "./checkup.ts";

/** The first that takes settings from GIT_CONFIG_COUNT. */
const OLDEST_GIT = { major: 2, minor: 31 };

export async function checkGit(): Promise<Checkup> {
  const said = await new Git(tmpdir()).run(["--version"]);
  const [version = said.trim(), major, minor] = /(\d+)\.(\d+)[.\d]*/.exec(said) ?? [];
  const age = Number(major) - OLDEST_GIT.major || Number(minor) - OLDEST_GIT.minor;
  if (age < 0)
    return problem(`git ${version} is too old.`, `Install ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later.`);
  return ok(version);
}

export function checkState(): Checkup {
  return ok(stateFolder());
}

const LOGINS = {
  claude: { status: ["auth", "status"], remedy: "Run `claude auth login`, or set ANTHROPIC_API_KEY." },
  codex: { status: ["login", "status"], remedy: "Run `codex login`, unless its config.toml names a provider and key." },
};

/** Asks no model, so a key that has been revoked still passes. */
export async function checkAgent(settings: Settings): Promise<Checkup> {
  await openAgent(settings);
  const { backend, command, models } = settings;
  if (backend === "claude" || backend === "codex") return checkProgram(backend);
  if (backend === "command") return ok(`the program ${command?.[0]}`);
  if (backend === "host") return ok("host: the agent that calls signalbox answers its jobs");
  const model = forRole(models, "*");
  if (model) return ok(`api, with the model ${model}`);
  return warning("api has no model for every role.", "Pass --model NAME, or set agent.model in your config.");
}

async function checkProgram(name: keyof typeof LOGINS): Promise<Checkup> {
  const program = findExecutable(name)?.path ?? name;
  const options = { cwd: tmpdir(), env: agentEnvironment(), timeoutSeconds: 30 };
  const version = await runProcess([program, "--version"], options);
  if (version.code !== 0) {
    const said = version.stderr.trim().split("\n").at(-1) || version.status;
    return problem(`${program} does not run (${said}).`, `Install ${name} again, or choose another --agent.`);
  }
  const label = `${name} ${/\d+\.\d+\S*/.exec(version.stdout)?.[0] ?? "of an unknown version"}`;
  const login = await runProcess([program, ...LOGINS[name].status], options);
  // A gateway or another provider may need no login, so this is no more than a warning.
  return login.code === 0 ? ok(`${label}, logged in`) : warning(`${label} reports no login.`, LOGINS[name].remedy);
}
