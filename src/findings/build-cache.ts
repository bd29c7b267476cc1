import { randomBytes } from "node:crypto";
import { cp, lstat, mkdir, rename, utimes } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout, Provisions } from "../runs/checkout.ts";
import { digest } from "../runs/keys.ts";
import type { Workspace } from "../runs/workspace.ts";
import { namesIn, removeFolder } from "../system/folders.ts";
import { clearLeftovers, temporaryPrefix } from "../system/leftovers.ts";
import { cacheFolder } from "../system/state-folder.ts";
import type { ProjectCommands } from "./commands.ts";
import { COPY_OPTIONS } from "./installed.ts";

/*
 * Compilers' caches, kept between checkouts and runs. No command ever writes a kept cache: each checkout gets a copy.
 * A cache is kept under the commit whose own commands filled it, and only that commit and its descendants get it. So what
 * a change plants there reaches no other branch until it is merged, and what a model's probe plants reaches nothing.
 */

const KEPT_CACHES = 4;

const ownCache = (checkout: Checkout) => join(checkout.folder, "cache");

/** Only caches that go by content: one that goes by a file's time, as Cargo's does, would be wrong for another commit. */
function variablesFor(cache: string): Record<string, string> {
  return { GOCACHE: join(cache, "go"), CCACHE_DIR: join(cache, "ccache"), SIGNALBOX_BUILD_CACHE: cache };
}

export class BuildCache {
  readonly #workspace: Workspace;
  readonly #folder: string;
  /** Commands may come from the change under review, and run at its base. What they fill serves only the same commands. */
  readonly #prefix: string;

  constructor(workspace: Workspace, { setup, build, test }: ProjectCommands) {
    const lines = [setup, build, test].map((stage) => stage.map(({ line, folder }) => [line, folder]));
    this.#workspace = workspace;
    this.#folder = cacheFolder("builds", digest(workspace.root).slice(0, 16));
    this.#prefix = `${digest(lines).slice(0, 16)}-`;
  }

  /** The latest cache that `commit` may use. */
  async find(commit: string): Promise<string | null> {
    for (const name of await this.#latestFirst()) {
      if (!name.startsWith(this.#prefix)) continue;
      const filler = name.slice(this.#prefix.length);
      const isAncestor = await this.#workspace.objects.git.ask(["merge-base", "--is-ancestor", filler, commit]);
      if (isAncestor !== null) return join(this.#folder, name);
    }
    return null;
  }

  /** Gives the checkout a cache of its own. */
  async lend(checkout: Checkout): Promise<Provisions> {
    const [kept, own] = [await this.find(checkout.commit), ownCache(checkout)];
    try {
      if (kept) await utimes(kept, new Date(), new Date());
      if (kept) await cp(kept, own, { ...COPY_OPTIONS, preserveTimestamps: true });
    } catch {
      // Another run has just replaced it, or it holds something that is no file. The build is then cold.
      await removeFolder(own);
    }
    await mkdir(own, { recursive: true });
    return { writable: [own], env: variablesFor(own) };
  }

  /** Takes the cache from a checkout in which nothing but its commit's own code has run, and nothing more will. */
  async keep(checkout: Checkout): Promise<void> {
    const own = ownCache(checkout);
    if (!(await lstat(own).catch(() => null))?.isDirectory() || (await namesIn(own)).length === 0) return;
    await mkdir(this.#folder, { recursive: true });
    clearLeftovers(this.#folder);
    const arriving = join(this.#folder, temporaryPrefix() + randomBytes(4).toString("hex"));
    const kept = join(this.#folder, this.#prefix + checkout.commit);
    try {
      await rename(own, arriving).catch(() => cp(own, arriving, { ...COPY_OPTIONS, preserveTimestamps: true }));
      await utimes(arriving, new Date(), new Date());
      await removeFolder(kept);
      await rename(arriving, kept);
    } catch {
      // Another run was first, or there is no room. Neither makes the build fail.
      await removeFolder(arriving);
    }
    for (const name of (await this.#latestFirst()).slice(KEPT_CACHES)) await removeFolder(join(this.#folder, name));
  }

  async #latestFirst(): Promise<string[]> {
    const names = (await namesIn(this.#folder)).filter((name) => /^[0-9a-f]+-[0-9a-f]+$/.test(name));
    const usedAt = async (name: string) => (await lstat(join(this.#folder, name)).catch(() => null))?.mtimeMs ?? 0;
    const caches = await Promise.all(names.map(async (name) => ({ name, used: await usedAt(name) })));
    return caches.sort((a, b) => b.used - a.used).map(({ name }) => name);
  }
}
