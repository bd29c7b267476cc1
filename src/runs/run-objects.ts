import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Git, GitError } from "../git/git.ts";
import { hasCode } from "../system/errors.ts";
import { Checkout, GIT_LINK, isolatedGit } from "./checkout.ts";
import { writeAtomically } from "./stored.ts";

/** A run's own git objects, backed by the repository's, which are only read. Checkouts borrow both and copy neither. */
export class RunObjects {
  readonly directory: string;
  /** git in the user's repository. It also reads the run's objects, and writes new ones there. */
  readonly git: Git;
  readonly #root: string;
  #facts?: Promise<{ shallowFile: string; format: string }>;
  #config?: Promise<string>;

  constructor(repositoryRoot: string, runFolder: string) {
    this.#root = repositoryRoot;
    this.directory = join(runFolder, "objects");
    this.git = new Git(repositoryRoot, { GIT_OBJECT_DIRECTORY: this.directory });
  }

  /** Links the store to the repository, and copies in the objects of `extra`, such as a snapshot's. */
  async prepare(extra?: string): Promise<void> {
    const objects = (await new Git(this.#root).run(["rev-parse", "--git-path", "objects"])).trimEnd();
    if (extra) {
      await cp(extra, this.directory, {
        recursive: true,
        force: false,
        filter: (path) => path !== join(extra, "info"),
      });
    }
    await mkdir(join(this.directory, "pack"), { recursive: true });
    await writeAtomically(join(this.directory, "info/alternates"), `${resolve(this.#root, objects)}\n`);
  }

  /** Every object directory that git in a checkout reads. */
  async directories(): Promise<string[]> {
    const found = new Set([this.directory]);
    for (const directory of found) {
      const alternates = await readFile(join(directory, "info/alternates"), "utf8").catch(() => "");
      for (const [line] of alternates.matchAll(/^[^#\n].*/gm)) found.add(resolve(directory, line));
    }
    return [...found];
  }

  /** `commit` is a full id. The checkout shares no refs, index, hooks or config with the repository. */
  async checkOut(commit: string, folder: string): Promise<Checkout> {
    if (!/^[0-9a-f]{40,64}$/.test(commit)) throw new TypeError(`A checkout needs a commit's full id, not ${commit}.`);
    this.#facts ??= this.#readFacts();
    const { shallowFile, format } = await this.#facts;
    const checkout = new Checkout(folder, commit);
    const gitDirectory = join(folder, "git");
    await mkdir(checkout.path, { recursive: true });
    await this.#initialise(checkout.path, gitDirectory, format);
    await writeFile(join(checkout.path, ".git"), GIT_LINK);
    await writeFile(join(gitDirectory, "objects/info/alternates"), `${this.directory}\n`);
    await writeFile(join(gitDirectory, "HEAD"), `${commit}\n`);
    await cp(shallowFile, join(gitDirectory, "shallow")).catch((error) => {
      if (!hasCode(error, "ENOENT")) throw error;
    });
    await this.#writeFiles(checkout);
    await cp(join(folder, "index"), join(gitDirectory, "index"), { preserveTimestamps: true });
    return checkout;
  }

  /** git probes the file system for the first checkout. The others take its config, which spares a process each. */
  async #initialise(tree: string, gitDirectory: string, format: string): Promise<void> {
    const init = ["init", "--quiet", "--template=", `--object-format=${format}`, "--separate-git-dir", gitDirectory];
    this.#config ??= isolatedGit(tree)
      .run(init)
      .then(() => readFile(join(gitDirectory, "config"), "utf8"));
    const config = await this.#config;
    await Promise.all(["objects/info", "refs"].map((name) => mkdir(join(gitDirectory, name), { recursive: true })));
    await writeFile(join(gitDirectory, "config"), config);
  }

  async #writeFiles({ git, commit }: Checkout): Promise<void> {
    const write = () => git.run(["read-tree", "--reset", "-u", commit]);
    try {
      await write();
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      await fetchAllFiles(this.git, commit);
      await write();
    }
  }

  async #readFacts() {
    const answer = await new Git(this.#root).run(["rev-parse", "--show-object-format", "--git-path", "shallow"]);
    const [format = "sha1", shallowFile = ""] = answer.split("\n");
    return { format, shallowFile: resolve(this.#root, shallowFile) };
  }
}

/** A partial clone would fetch each missing file in a request of its own. A diff over all of them makes that one. */
export async function fetchAllFiles(git: Git, commit: string): Promise<void> {
  const emptyTree = (await git.run(["hash-object", "-t", "tree", "--stdin"], "")).trim();
  await git.run(["diff-tree", "-r", "--shortstat", emptyTree, commit]);
}
