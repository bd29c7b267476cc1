import { check } from "../../src/index.ts";
import { createRepo } from "../support/repo.ts";

/** A function with enough of a body to be recognised under another name. */
export const fn = (name, seed = 1) =>
  `export function ${name}(text) {\n  const parts = text.split("${seed}");\n  return parts.map((part) => part.trim()).filter(Boolean);\n}\n`;

/** Each finding as `file:line kind reference`, with `→ successor` where there is one. */
export async function stale(repo, options = {}) {
  const { docs } = await check({ cwd: repo.root, ...options });
  return docs.map(({ file, line, kind, reference, renamed_to: to }) =>
    [`${file}:${line}`, kind, reference, to && `→ ${to}`].filter(Boolean).join(" "),
  );
}

/** A repository whose `parseConfig` became `loadConfig` after the files were written. */
export function renamedAfter(files) {
  const repo = createRepo({ "src/config.ts": fn("parseConfig"), ...files });
  const commit = repo.edit("src/config.ts", "parseConfig", "loadConfig").commit("Split config loading");
  return Object.assign(repo, { renamedIn: commit });
}

/** Checks a repository after one commit that changes `files`. A possible finding has a `?` before it. */
export async function staleAfter(files, changes, options = {}) {
  const repo = createRepo(files);
  repo.commit("Change the code", changes);
  const { docs, possible } = await check({ cwd: repo.root, ...options });
  const line = ({ file, kind, reference, renamed_to: to, value }) =>
    [file, kind, reference, to && `→ ${to}`, value && `is ${value}`].filter(Boolean).join(" ");
  return [...docs.map(line), ...possible.map((finding) => `? ${line(finding)}`)];
}
