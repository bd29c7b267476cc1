import { SignalboxError } from "../system/errors.ts";
import { findExecutable } from "../system/executables.ts";

/** Set by git for its hooks. They would point an agent's git at the user's repository, not at its checkout. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY)$/;

/** Our environment for an agent's program, which needs the user's model login but never the one for GitHub. */
export function agentEnvironment({ keepGitHubToken = false } = {}): NodeJS.ProcessEnv {
  const dropped = (name: string) =>
    GIT_LOCATION.test(name) || (!keepGitHubToken && /^(GH|GITHUB)_(ENTERPRISE_)?TOKEN$/.test(name));
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !dropped(name)));
}

/** What keeps an agent's calls to our tool server from the proxy that `env` names. Programs differ on the case. */
export function loopbackExemption(env: Record<string, string | undefined>): Record<string, string> {
  const given = env.no_proxy || env.NO_PROXY;
  const hosts = given === "*" ? given : [given, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: hosts, no_proxy: hosts };
}

export function requireProgram(name: string, npmPackage: string): string {
  const found = findExecutable(name);
  if (found) return found.path;
  throw new SignalboxError(
    `${name} is not on PATH. Install it (npm install -g ${npmPackage}), or choose another --agent.`,
  );
}
