import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that is removed when the current test ends. */
export function tempFolder(parent = tmpdir()) {
  const folder = realpathSync(mkdtempSync(join(parent, "signalbox-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** A real repository. Its commits are dated one a day from 2026-03-01, unless `commit` is given a date. */
export class TestRepo {
  #day = 0;

  constructor(readonly root = tempFolder()) {}

  git(...args) {
    return this.#run(args, this.#date());
  }

  /** Writes each file; null deletes it. */
  write(files) {
    for (const [path, content] of Object.entries(files)) {
      const target = join(this.root, path);
      if (content === null) {
        rmSync(target, { recursive: true });
      } else {
        mkdirSync(dirname(target), { recursive: true });
        writeFileSync(target, content);
      }
    }
    return this;
  }

  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  /** Replaces every `from` in a file, and fails if there is none. */
  edit(path, from, to) {
    if (!this.read(path).includes(from)) throw new Error(`${path} does not contain ${from}`);
    return this.write({ [path]: this.read(path).replaceAll(from, () => to) });
  }

  move(from, to) {
    mkdirSync(dirname(join(this.root, to)), { recursive: true });
    renameSync(join(this.root, from), join(this.root, to));
    return this;
  }

  /** Writes the files, commits everything and returns the commit's id. */
  commit(message, files = {}, date = this.#date()) {
    this.write(files);
    this.git("add", "--all");
    this.#run(["commit", "--quiet", "--allow-empty", "--message", message], date);
    this.#day++;
    return this.git("rev-parse", "HEAD");
  }

  merge(branch) {
    this.git("merge", "--quiet", "--no-ff", "--message", `Merge ${branch}`, branch);
    this.#day++;
    return this.git("rev-parse", "HEAD");
  }

  shallowClone(depth) {
    const clone = new TestRepo();
    clone.git("clone", "--quiet", `--depth=${depth}`, `file://${this.root}`, ".");
    return clone;
  }

  #date() {
    return new Date(Date.UTC(2026, 2, 1 + this.#day, 12)).toISOString();
  }

  #run(args, date) {
    // git would otherwise start a second process after each commit, to see whether it should tidy up.
    const settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"];
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync("git", [...settings, ...args], { cwd: this.root, env, encoding: "utf8", stdio: "pipe" }).trim();
  }
}

/** A new repository on `main`, with `files` as its first commit when given. */
export function createRepo(files?) {
  const repo = new TestRepo();
  repo.git("init", "--quiet", "--initial-branch=main");
  if (files) repo.commit("Start", files);
  return repo;
}
