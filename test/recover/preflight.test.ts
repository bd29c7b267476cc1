import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runPreflight } from "../../src/recover/preflight/preflight.ts";
import { signalbox } from "../support/cli.ts";
import { createProject, PLAN, REPORTS, SPEC } from "./project.ts";

const declaring = (systems, top = "") =>
  `# Spec\n\n<!-- a\ncomment -->\n\n---\ntitle: not: YAML\ninfra_requirements:\n${top}  systems: # all\n${systems}\n---\n`;
const PROBE = {
  "probe.js":
    "require('fs').writeFileSync('probed', ''); console.error('no route to ' + process.argv[2]); process.exit(1)",
};
const DB = "    - name: db\n      env_vars: [DB_URL]\n      probe: node probe.js $DB_URL";
const ENV = { ".env.test": "# local\nDB_URL='db://me:s3cret-word@db/app'\n" };

describe("signalbox preflight run", () => {
  const cli = (project, ...flags) => signalbox(project.root, ["preflight", "run", "--spec", SPEC, ...flags]);
  const systemsOf = async (systems, files = {}) =>
    (await runPreflight({ cwd: createProject({ [SPEC]: declaring(systems), ...files }).root, spec: SPEC })).systems;

  test("prints adev's report and exit codes, with values redacted", async () => {
    const project = createProject({
      [SPEC]: declaring(`${DB}\n    - name: mail\n      check_level: skip`),
      ...PROBE,
      ...ENV,
    });
    const failed = await cli(project);
    expect(failed.code).toBe(2);
    expect(failed.json()).toEqual({
      passed: false,
      skipped: false,
      env_file: ".env.test",
      env_loaded: true,
      env_warning: null,
      systems: [
        {
          ...{
            name: "db",
            skipped: false,
            env_vars_ok: true,
            missing_env_vars: [],
            cli_tools_ok: null,
            missing_tools: null,
          },
          ...{ version_mismatches: null, warnings: null, probe_ok: false, probe_error: "no route to [redacted]" },
          ...{ probe_duration_ms: expect.any(Number), notes: null },
        },
        expect.objectContaining({ name: "mail", skipped: true, probe_ok: null }),
      ],
    });
    expect((await cli(project, "--format", "text")).stdout).toMatch(
      /### ✗ db[\s\S]*\*\*Infrastructure Preflight: FAILED\*\*\n$/,
    );
    expect(await cli(project, "--no-infra")).toMatchObject({
      code: 0,
      stdout: '{"passed":true,"systems":[],"skipped":true}\n',
    });
    expect((await cli(createProject())).stdout).toBe('{"passed":true,"systems":[],"skipped":false}\n');
    for (const flags of [
      ["--timeout", "0"],
      ["--plan", "../outside.md"],
    ])
      expect((await cli(project, ...flags)).code).toBe(1);
  });

  test("version ranges are semver", async () => {
    const ranges = ['">=20"', ">=20 <999", "^1.0.0", "<20 || 999.x", "banana"];
    const systems = await systemsOf(
      ranges
        .map(
          (range, name) => `    - name: s${name}\n      cli_tools:\n        - name: node\n          version: ${range}`,
        )
        .join("\n"),
    );
    expect(systems.map((system) => system.cli_tools_ok)).toEqual([true, true, false, false, false]);
    expect(systems[2].version_mismatches).toEqual([{ tool: "node", required: "^1.0.0", found: process.versions.node }]);
  });

  test("a probe waits for its prerequisites, and has a time limit", async () => {
    const systems = await systemsOf(
      [
        "    - {name: a, cli_tools: [no-such-tool, 'a;b'], probe: node -v}",
        "    - {name: b, check_level: presence-only, probe: node -v}",
        "    - {name: c, timeout: 0.2, probe: node wait.js}",
        "    - {name: d, probe: no-such-tool}",
        "    - {probe: node -v}",
      ].join("\n"),
      { "wait.js": "setTimeout(() => {}, 60000)" },
    );
    expect(systems.map((system) => system.probe_error)).toEqual([
      "prerequisites failed",
      "skipped (presence-only)",
      "Probe timed out after 0.2s",
      "Command not found: no-such-tool",
    ]);
    expect(systems[0]).toMatchObject({
      missing_tools: ["no-such-tool"],
      warnings: [{ code: "PREFLIGHT_INVALID_TOOL" }],
    });
  });

  test("the plan's system wins, and a bad env file is never quoted", async () => {
    const project = createProject({
      [SPEC]: declaring(DB),
      [PLAN]: declaring("    - name: db"),
      ".env.test": "A=1\nhunter2\n",
    });
    const report = await runPreflight({ cwd: project.root, spec: SPEC, plan: PLAN });
    expect(report).toMatchObject({
      passed: true,
      env_loaded: false,
      env_warning: ".env.test:2 is not KEY=value, so the file was not loaded",
    });
  });

  test("a variable with only a comment for its value is missing", async () => {
    const env = { ".env.test": 'A= # fill in\nB = "x # y" # set\nC= c#1\n' };
    const [system] = await systemsOf("    - name: db\n      env_vars: [A, B, C]", env);
    expect(system.missing_env_vars).toEqual(["A"]);
  });

  test("a mistake in the declaration is an error with its line", async () => {
    await expect(systemsOf("    - name: db\n      check_level: most")).rejects.toThrow(
      /totals.spec.md:11: .*check_level/,
    );
    const outside = createProject({ [SPEC]: declaring(DB, "  env_file: ../.env\n") });
    await expect(runPreflight({ cwd: outside.root, spec: SPEC })).rejects.toThrow("outside the project");
  });
});

describe("the preflight in a recovery", () => {
  const failing = () => createProject({ [SPEC]: declaring(DB), ...PROBE, ...ENV });
  const wasProbed = (project) => existsSync(join(project.root, "probed"));

  test("a probe runs only when confirmed, and unchecked is not clean", async () => {
    const project = failing();
    expect(await project.recover(1, REPORTS.context)).toMatchObject({
      code: 2,
      skipped: [{ why: expect.stringContaining("node probe.js $DB_URL") }],
    });
    expect(await project.recover(1, REPORTS.context, "--category", "MISSING_CONTEXT")).toMatchObject({
      code: 3,
      resume: null,
    });
    expect(wasProbed(project)).toBe(false);
  });

  test("a failure blocks the resume, and is in the diagnosis", async () => {
    const project = failing();
    const result = await project.recover(2, REPORTS.weak, "--yes", "--dispatch", "node -v");
    expect(result).toMatchObject({ code: 2, status: "blocked", resume: null, diagnosis: { category: "TOOL_FAILURE" } });
    expect(result.diagnosis.evidence[0]).toContain("no route to [redacted]");
    expect(result.stdout + result.stderr).not.toContain("s3cret");
    expect(project.read(result.record)).not.toContain("no route");
  });

  test("a fix is verified by the preflight", async () => {
    const fix = { "fix.js": "require('fs').writeFileSync('probe.js', '')" };
    const result = await failing()
      .write(fix)
      .recover(2, REPORTS.weak, "--yes", "--fix-command", "node fix.js", "--run-fix");
    expect(result).toMatchObject({ code: 0, outcome: "resolved", preflight: { passed: true } });
    expect(result.resume.prompt).toContain("Infrastructure Preflight: PASSED");
  });

  test("only ADEV_NO_INFRA=1 and --no-infra bypass it", async () => {
    const project = failing();
    const skipped = async (flags, env) =>
      (await project.run(["--task", "2", "--json", ...flags], { env })).json().preflight.skipped;
    expect([await skipped(["--yes"], { ADEV_NO_INFRA: "1" }), await skipped(["--yes", "--no-infra"], {})]).toEqual([
      true,
      true,
    ]);
    expect(wasProbed(project)).toBe(false);
    expect(await skipped([], { ADEV_NO_INFRA: "true" })).toBe(false);
  });
});
