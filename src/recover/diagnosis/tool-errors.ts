/** A failure of the tooling, not of the agent's code. */
export interface ToolProblem {
  /** The state of the tooling in our own words, the same each time. It names a package or program at most. */
  cause: string;
  /** What mends it. Null where the error does not tell. */
  advice: string | null;
  /** A command that mends it. */
  fix: string[] | null;
}

/** What the advice depends on. */
export interface Tooling {
  packageManager: string;
  /** The packages that the root's package.json lists. */
  dependencies: string[];
  files: string[];
}

interface KnownError {
  /** Its first group that matches is the name passed to `problem`. A name cannot start with `-`, so it is never an option. */
  pattern: RegExp;
  problem(name: string, tooling: Tooling): ToolProblem | null;
}

const mend = (cause: string, advice: string, fix: string[] | null = null): ToolProblem => ({ cause, advice, fix });

/** The first that matches is taken, so the specific ones come first. */
const KNOWN_ERRORS: KnownError[] = [
  {
    pattern: /Cannot find module ['"`]?[@.]prisma\/client|@prisma\/client did not initialize/,
    problem: () =>
      mend("the Prisma client is not generated", "Generate the Prisma client after each schema change.", [
        "npx",
        "prisma",
        "generate",
      ]),
  },
  {
    pattern:
      /(?:Cannot find (?:module|package)|Failed to resolve import|Can't resolve) ['"`]((?:@\w[\w.-]*\/)?\w[\w.-]*)(?=[/'"`])/,
    problem(name, { packageManager, dependencies, files }) {
      if (files.some((path) => path.startsWith(`${name}/`))) return null;
      const cause = `the package ${name} is not installed`;
      if (dependencies.includes(name))
        return mend(cause, "Install the project's dependencies.", [packageManager, "install"]);
      return mend(cause, `Add ${name} to the project's dependencies.`, [
        packageManager,
        packageManager === "npm" ? "install" : "add",
        name,
      ]);
    },
  },
  {
    pattern: /No module named ['"]?(\w+)/,
    problem(name, { files }) {
      if (files.some((path) => new RegExp(`^(src/)?${name}(/|\\.py$)`).test(path))) return null;
      const cause = `the Python module ${name} is not installed`;
      // A module's name is often not its package's, so no package is installed by that name.
      const listed = files.includes("requirements.txt")
        ? ["python3", "-m", "pip", "install", "-r", "requirements.txt"]
        : null;
      return mend(
        cause,
        `Install the package that provides ${name} in the project's environment.`,
        files.includes("uv.lock") ? ["uv", "sync"] : listed,
      );
    },
  },
  {
    pattern: /missing go\.sum entry|no required module provides package|updates to go\.mod needed/,
    problem: () => mend("go.mod is out of date", "Tidy the Go module after changing imports.", ["go", "mod", "tidy"]),
  },
  {
    pattern: /package-lock\.json.{0,60} in sync|OUTDATED_LOCKFILE|lockfile needs to be updated/,
    problem: (_, { packageManager }) =>
      mend("the lockfile is out of date", "Install again after each edit to the dependencies.", [
        packageManager,
        "install",
      ]),
  },
  {
    pattern: /Executable doesn't exist at \S*playwright/,
    problem: () =>
      mend("Playwright has no browsers", "Install Playwright's browsers.", ["npx", "playwright", "install"]),
  },
  {
    pattern:
      /command not found: (\w[\w.-]*)|(\w[\w.-]*): command not found|sh: (?:\d+: )?(\w[\w.-]*): not found|'(\w[\w.-]*)' is not recognized as|spawn (\w[\w.-]*) ENOENT|"(\w[\w.-]*)": executable file not found/m,
    problem(name, { packageManager, dependencies }) {
      const cause = `the program ${name} is not installed`;
      if (!dependencies.includes(name === "tsc" ? "typescript" : name))
        return mend(cause, `Install ${name}, or put it on PATH.`);
      return mend(cause, "Install the project's dependencies.", [packageManager, "install"]);
    },
  },
  {
    pattern:
      /[Ee]nvironment variable(?: not found:)? ["'`]?([A-Z][A-Z\d_]{2,})\b|\b([A-Z][A-Z\d]*_[A-Z\d_]+)["'`]? (?:is not set|must be set|is required)/,
    problem: (name) => mend(`the variable ${name} is not set`, `Set ${name} in the agent's environment.`),
  },
  {
    pattern: /Cannot connect to the Docker daemon/,
    problem: () => mend("Docker is not running", "Start Docker."),
  },
  {
    pattern:
      /(?:ECONNREFUSED|[Cc]onnection refused)(?: \S*:(\d{2,5})\b)?|[Cc]ould not connect to server|Failed to connect to \S+ port (\d+)/,
    problem: (port) =>
      mend(
        `the service${port && ` on port ${port}`} is not running`,
        `Start the service${port && ` on port ${port}`}, or correct its address.`,
      ),
  },
  {
    pattern: /ENOTFOUND|EAI_AGAIN|ETIMEDOUT|Could not resolve host|Temporary failure in name resolution/,
    problem: () =>
      mend("a host cannot be reached", "Check the network, the proxy and what the agent's sandbox allows."),
  },
  {
    pattern: /EADDRINUSE|[Aa]ddress already in use/,
    problem: () => mend("a port is already in use", "Stop the process that holds the port, or choose another port."),
  },
  {
    pattern:
      /authentication failed|Bad credentials|Permission denied \(publickey|ENEEDAUTH|\bE401\b|gh auth login|token (?:has )?expired/i,
    problem: () => mend("the credentials are missing or refused", "Log in again, or give the agent valid credentials."),
  },
  {
    pattern: /EACCES|EPERM|: Permission denied|Read-only file system|Operation not permitted/,
    problem: () =>
      mend("a file's permissions bar the tool", "Correct the file's owner or mode, or widen the agent's sandbox."),
  },
  { pattern: /ENOSPC|No space left on device/, problem: () => mend("the disk is full", "Free some disk space.") },
  {
    pattern: /heap out of memory|Cannot allocate memory|OOMKilled/,
    problem: () => mend("the tool runs out of memory", "Give the tool more memory, or run less at once."),
  },
  {
    pattern:
      /EBADENGINE|Unsupported engine|NODE_MODULE_VERSION|requires (?:Node(?:\.js)?|Python|go|rustc) (?:version )?[>v\d]/i,
    problem: () =>
      mend("the runtime has the wrong version", "Switch to the version that the project asks for, then reinstall."),
  },
  {
    pattern: /index\.lock'?: File exists/,
    problem: () =>
      mend("git's index is locked", "Wait for the other git process or, if there is none, remove .git/index.lock."),
  },
  {
    pattern: /Missing script: "?(\w[\w:-]*)/,
    problem: (name) =>
      mend(`package.json has no script ${name}`, `Add the script ${name}, or correct the command in the plan.`),
  },
  {
    pattern:
      /(?:[Ff]ailed to (?:load|parse|read)|[Ii]nvalid|[Cc]ould not (?:load|parse)|[Ee]rror (?:in|parsing|loading))\b.{0,80}?([\w.-]{0,40}(?:config[\w.]*\.(?:[cm]?[jt]s|json|ya?ml)|rc\.\w+|\.toml))\b/,
    problem: (name) => mend(`the configuration in ${name} is not valid`, `Correct ${name}.`),
  },
];

export function knownToolProblem(output: string, tooling: Tooling): (ToolProblem & { line: string }) | undefined {
  const lines = output.split("\n").map((line) => line.slice(0, 500).trim());
  for (const { pattern, problem } of KNOWN_ERRORS) {
    for (const line of lines) {
      const match = pattern.exec(line);
      const found = match && problem(match.slice(1).find(Boolean) ?? "", tooling);
      if (found) return { ...found, line };
    }
  }
  return undefined;
}
