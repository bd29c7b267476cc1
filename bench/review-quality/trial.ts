import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { mapLimited, unique } from "../../src/system/collections.ts";
import { runProcess } from "../../src/system/process.ts";
import type { Desk, Handout } from "./desk.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** One run of the program, which can take many calls to finish. */
export interface Unit {
  key: string;
  arm: string;
  /** For messages. No model sees it. */
  name: string;
  cwd: string;
  args: string[];
}

interface Driver {
  /** The flags that choose a backend. */
  agent: string[];
  desk: Desk;
  parallel: number;
}

export type Result<Own> = Own & { run_id: string; complete: boolean; usage: { jobs: number } };

/** One measurement, in a folder of its own: the program as it was built at the start, its runs, and their results. */
export class Trial {
  readonly #folder: string;
  readonly #source: string;

  constructor(folder: string, source = "bench/review-quality/program.ts") {
    this.#source = source;
    this.#folder = folder;
  }

  path(...steps: string[]): string {
    return join(this.#folder, ...steps);
  }

  result<Own>(key: string): Result<Own> | null {
    return load(this.path("results", `${key}.json`));
  }

  /** The length of every prompt that a run sent, as its agents got them. */
  promptCharacters(arm: string, runId: string): number {
    const jobs = this.path(arm, "state/runs", runId, "jobs");
    const attempts = readdirSync(jobs, { recursive: true, encoding: "utf8" }).filter((path) =>
      /attempt-\d+\.json$/.test(path),
    );
    return attempts.reduce((sum, path) => sum + (load<{ prompt: string }>(join(jobs, path))?.prompt.length ?? 0), 0);
  }

  /** Takes every unit as far as it goes. `pending` has the jobs that wait for the host. */
  async advance(units: Unit[], driver: Driver): Promise<{ pending: Handout[]; problems: string[] }> {
    for (const arm of unique(units.map((unit) => unit.arm))) await this.#build(arm);
    const problems: string[] = [];
    const open = units.filter(({ key }) => !this.result(key)?.complete);
    const pending = await mapLimited(open, driver.parallel, (unit) =>
      this.#advance(unit, driver).catch((error) => {
        problems.push(`${unit.name}: ${error.message}`);
        return [];
      }),
    );
    return { pending: pending.flat().sort((a, b) => a.number - b.number), problems };
  }

  async #advance(unit: Unit, { agent, desk }: Driver): Promise<Handout[]> {
    if (!existsSync(join(unit.cwd, "../prepared"))) throw new Error("Run prepare first.");
    const progressFile = this.path("progress", `${unit.key}.json`);
    const before = load<{ run_id: string; handouts: Handout[] }>(progressFile);
    const earlier = (before?.handouts ?? []).map((one) => ({ ...one, isNew: false }));
    if (earlier.length > 0 && earlier.every((one) => desk.isUntouched(one))) return earlier;

    const end = await this.#call(unit, [...(before ? ["resume", before.run_id] : unit.args), ...agent]);
    const handouts: Handout[] = [];
    for (const { id } of end.status === "waiting" ? end.pending : []) {
      const { prompt, role } = await this.#call(unit, ["jobs", "show", end.run_id, id]);
      const submit = [...this.#program(unit.arm), "jobs", "submit", end.run_id, id];
      handouts.push(desk.handOut({ prompt, role, submit }, earlier));
    }
    if (end.run_id) save(progressFile, JSON.stringify({ run_id: end.run_id, handouts }));
    for (const one of earlier) if (!handouts.some(({ number }) => number === one.number)) desk.withdraw(one);
    if (end.status === "waiting") return handouts;
    if (end.status !== "interrupted") save(this.path("results", `${unit.key}.json`), JSON.stringify(end, null, 2));
    if (!end.complete) throw new Error(`incomplete: ${JSON.stringify(end.not_checked)}`);
    return [];
  }

  async #call({ arm, cwd }: Unit, args: string[]) {
    const { stdout, stderr } = await runProcess([...this.#program(arm), ...args, "--json"], {
      cwd,
      timeoutSeconds: 86_400,
    });
    if (!stdout.trim()) throw new Error(stderr.trim());
    return JSON.parse(stdout);
  }

  /** Each arm has its own, with its state beside it, so that no checkout lies near the claims or the known bugs. */
  #program(arm: string): string[] {
    return [process.execPath, this.path(arm, "program/cli.js")];
  }

  /** Once, since a job's key holds its prompt: an edit to the source halfway would have every job asked again. */
  async #build(arm: string): Promise<void> {
    if (existsSync(this.path(arm, "program"))) return;
    const { build } = await import("tsdown");
    const outDir = this.path(arm, "building");
    rmSync(outDir, { recursive: true, force: true });
    const { bundling, default: product } = await import("../../tsdown.config.ts");
    const entry = { ...(product.entry as Record<string, string>), cli: join(ROOT, this.#source) };
    await build({ ...bundling, dts: false, config: false, cwd: ROOT, entry, outDir, clean: false, logLevel: "silent" });
    symlinkSync(join(ROOT, "node_modules"), join(outDir, "node_modules"));
    save(join(outDir, "package.json"), '{"type": "module"}');
    renameSync(outDir, this.path(arm, "program"));
  }
}

function load<Value>(file: string): Value | null {
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : null;
}

function save(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}
