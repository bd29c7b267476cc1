import { homedir } from "node:os";
import { knownStateFolders } from "../system/state-folder.ts";
import { escapeRegExp } from "../text/names.ts";

/** These are run again, or are the project's own text, and must stay as they are. */
const VERBATIM = ["probe", "commands", "quote", "excerpt"];

/** A round may be committed, so what commands and models said loses the folders of this machine. */
export function withoutMachinePaths<Data>(data: Data, root: string | undefined): Data {
  const under = (folder: string, rest = "") =>
    new RegExp(`(?:file://|(?<![\\w./-]))${escapeRegExp(folder)}${rest}[\\\\/]`, "g");
  const replacements: [RegExp, string][] = [
    ...knownStateFolders().flatMap((folder): [RegExp, string][] => [
      [under(folder, "[\\\\/]\\S*?[\\\\/]tree"), ""],
      [under(folder), "$$SIGNALBOX_HOME/"],
    ]),
    ...(root ? [[under(root), ""] as [RegExp, string]] : []),
    [under(homedir()), "~/"],
  ];
  const visit = (value: unknown): unknown => {
    if (typeof value === "string")
      return replacements.reduce((text, [place, name]) => text.replace(place, name), value);
    if (Array.isArray(value)) return value.map(visit);
    if (value === null || typeof value !== "object") return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, VERBATIM.includes(key) ? inner : visit(inner)]),
    );
  };
  return visit(data) as Data;
}
