import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { mapLimited } from "../../src/system/collections.ts";
import { runProcess } from "../../src/system/process.ts";
import { joinWords } from "../../src/text/words.ts";
import { opaque } from "./cases.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** One run of the program, which can take many calls to finish. */
export interface Unit {
  key: string;
  /** For messages. No model sees it. */
  name: string;
  cwd: string;
  args: string[];
}

export type Result<Own> = Own & { complete: boolean; usage: { jobs: number } };

/** One measurement, in a folder of its own: the program as it was built at the start, its runs, and their results. */
export class Trial {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  path(...steps: string[]): string {
    return join(this.#folder, ...steps);
  }

  result<Own>(key: string): Result<Own> | null {
    const file = this.path("results", `${key}.json`);
    return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : null;
  }

  /** Takes every unit as far as it goes. `pending` names a file for each job that waits for the host. */
  async advance(units: Unit[], agent: string[], parallel: number): Promise<{ pending: string[]; problems: string[] }> {
    await this.#build();
    const problems: string[] = [];
    const open = units.filter(({ key }) => !this.result(key)?.complete);
    const pending = await mapLimited(open, parallel, (unit) =>
      this.#advance(unit, agent).catch((error) => {
        problems.push(`${unit.name}: ${error.message}`);
        return [];
      }),
    );
    return { pending: pending.flat().sort(), problems };
  }

  async #advance({ key, cwd, args }: Unit, agent: string[]): Promise<string[]> {
    if (!existsSync(join(cwd, "../prepared"))) throw new Error("Run prepare first.");
    const idFile = this.path("run-ids", key);
    const command = existsSync(idFile) ? ["resume", readFileSync(idFile, "utf8")] : args;
    const end = await this.#call(cwd, [...command, ...agent]);
    if (end.run_id) save(idFile, end.run_id);
    if (end.status === "waiting") {
      return mapLimited(end.pending, 1, ({ id }: { id: string }) => this.#offer(cwd, end.run_id, id));
    }
    if (end.status !== "interrupted") save(this.path("results", `${key}.json`), JSON.stringify(end, null, 2));
    if (!end.complete) throw new Error(`incomplete: ${JSON.stringify(end.not_checked)}`);
    return [];
  }

  /** Writes a file that is all that a fresh agent needs. A job that is asked again gets a new one. */
  async #offer(cwd: string, runId: string, jobId: string): Promise<string> {
    const { prompt, role } = await this.#call(cwd, ["jobs", "show", runId, jobId]);
    const name = `${role}-${opaque(runId, jobId, prompt)}`;
    const answer = this.path("answers", `${name}.json`);
    mkdirSync(dirname(answer), { recursive: true });
    const submit = joinWords([...this.#program(), "jobs", "submit", runId, jobId, answer]);
    const handIn = `Write the answer to ${answer}, and run the command below. If it is refused, correct it and run it again.`;
    return save(this.path("jobs", `${name}.md`), `${prompt}\n## Handing in\n\n${handIn}\n\n    ${submit}\n`);
  }

  async #call(cwd: string, args: string[]) {
    const { stdout, stderr } = await runProcess([...this.#program(), ...args, "--json"], { cwd, timeoutSeconds: 86_400 });
    if (!stdout.trim()) throw new Error(stderr.trim());
    return JSON.parse(stdout);
  }

  #program(): string[] {
    return [process.execPath, this.path("program/cli.js")];
  }

  /** Once, since a job's key holds its prompt: an edit to the source halfway would have every job asked again. */
  async #build(): Promise<void> {
    if (existsSync(this.path("program"))) return;
    const { build } = await import("tsdown");
    const outDir = this.path("building");
    rmSync(outDir, { recursive: true, force: true });
    const entry = { cli: join(ROOT, "bench/review-quality/program.ts") };
    const format = { platform: "node", fixedExtension: false, dts: false, loader: { ".md": "text" } } as const;
    await build({ ...format, config: false, cwd: ROOT, entry, outDir, clean: false, logLevel: "silent" });
    symlinkSync(join(ROOT, "node_modules"), join(outDir, "node_modules"));
    save(join(outDir, "package.json"), '{"type": "module"}');
    renameSync(outDir, this.path("program"));
  }
}

function save(file: string, content: string): string {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}
