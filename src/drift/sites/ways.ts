import { extensionOf, folderOf, isUnder, joinInside, relativePath } from "../../text/paths.ts";
import type { Destination } from "../formats/format.ts";
import type { Way } from "./site.ts";
import type { Tree } from "./tree.ts";

/** Where a site serves its pages and files. An address has no slash at either end, no `.html` and no `index`. */
export interface Addresses {
  of(path: string): Promise<string | null>;
  find(address: string): Promise<string | null>;
}

/** The path of something from a folder that holds it. */
export function below(folder: string, path: string): string | null {
  return isUnder(folder, path) ? path.slice(folder ? folder.length + 1 : 0) : null;
}

export function asAddress(path: string): string {
  return path.replace(/\.html?$/, "").replace(/(?:^|\/)index$/, "");
}

/** With the `./` and the closing slash of the target that it replaces. */
function inMannerOf(target: string, spelled: string): string {
  const dot = target.startsWith("./") && !/^\.{0,2}(?:\/|$)/.test(spelled) ? "./" : "";
  return dot + spelled + (target.endsWith("/") && !spelled.endsWith("/") ? "/" : "");
}

function spellFrom(folder: string, path: string, target: string): string | null {
  if (!target.startsWith("/")) return inMannerOf(target, relativePath(folder, path));
  return isUnder(folder, path) ? inMannerOf(target, `/${below(folder, path)}`) : null;
}

/** The target as the path of a file or a folder, from the page's folder or, after a slash, from `root`. */
export function byPath(tree: Tree, page: string, link: Destination, root: string): Way {
  return byPathFrom(tree, link.target.startsWith("/") ? root : folderOf(page), link, "path");
}

export function byPathFrom(tree: Tree, folder: string, { target }: Destination, name: string): Way {
  return {
    name,
    basis: "file",
    async find() {
      const path = joinInside(folder, target);
      return path !== null && (await tree.real(path)) !== null ? path : null;
    },
    spell: async (path) => spellFrom(folder, path, target),
  };
}

/** The same way, but it leads to no folder, and to no file outside `within`. */
export function filesOnly(tree: Tree, way: Way, within = ""): Way {
  const find = async () => {
    const path = await way.find();
    return path !== null && isUnder(within, path) ? tree.firstFile([path]) : null;
  };
  return { ...way, find };
}

/** The target as a page's path from `folder`, less one of the endings. */
export function byStem(tree: Tree, folder: string, { target }: Destination, endings: string[], name: string): Way {
  return {
    name,
    basis: "file",
    async find() {
      const stem = joinInside(folder, target.replace(/\.html$/, ""));
      return stem === null ? null : tree.firstFile(endings.map((ending) => (stem + ending).replace(/^\//, "")));
    },
    async spell(path) {
      const isHtml = target.endsWith(".html");
      const [ending = ""] = endings
        .filter((ending) => path.endsWith(ending) && !(isHtml && ending.startsWith("/")))
        .sort((a, b) => b.length - a.length);
      return spellFrom(folder, path.slice(0, path.length - ending.length) + (isHtml ? ".html" : ""), target);
    },
  };
}

/**
 * The target as a browser follows it. `from` is the address against which a relative one is resolved,
 * and `prefix` is what an absolute one has before the site's own addresses.
 */
export function byAddress(addresses: Addresses, from: string, { target }: Destination, name: string, prefix = ""): Way {
  const isAbsolute = target.startsWith("/");
  return {
    name,
    basis: "address",
    async find() {
      const whole = joinInside(isAbsolute ? "" : from, target);
      const address = whole !== null && isAbsolute ? below(prefix, whole) : whole;
      return address === null ? null : addresses.find(asAddress(address));
    },
    async spell(path) {
      const address = await addresses.of(path);
      if (address === null) return null;
      const isIndex = /(?:^|\/)(?:index|README)\.\w+$/.test(path);
      const page = extensionOf(target) === "html" ? address + (isIndex ? "/index.html" : ".html") : address;
      return spellFrom(isAbsolute ? "" : from, joinInside(isAbsolute ? prefix : "", page) ?? page, target);
    },
  };
}

/** Includes are counted from the page or from a folder that the generator is told of, which is nearly always above it. */
export function includeWays(tree: Tree, folders: string[], link: Destination): Way[] {
  return folders.map((folder, index) =>
    filesOnly(tree, byPathFrom(tree, folder, link, index ? `from ${folder}` : "path")),
  );
}

/** `@/a` and `@site/a` are paths from a folder of the site. */
export function byAlias(tree: Tree, alias: string, folder: string, link: Destination): Way {
  const way = byPathFrom(tree, folder, { ...link, target: link.target.slice(alias.length) }, alias);
  return { ...way, spell: async (path) => `${alias}/${relativePath(folder, path)}` };
}
