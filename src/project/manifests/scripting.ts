import { stripComments } from "../../syntax/comments.ts";
import { baseName } from "../../text/paths.ts";
import { asRecord, isRecord, parseJson } from "../data-file.ts";
import { captures, keysOf, type Reader, stringsIn } from "./fields.ts";

const NPM_GROUPS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

export const npmPackage = fromJson("scripts", NPM_GROUPS, "engines", ["node", "npm", "pnpm", "yarn", "bun"]);
export const composer = fromJson("scripts", ["require", "require-dev"], "require", ["php"]);
export const deno = fromJson("tasks", ["imports"], "", []);

function fromJson(scriptsKey: string, dependencyGroups: string[], runtimesKey: string, runtimes: string[]): Reader {
  return (text) => {
    const data = parseJson(text);
    if (!isRecord(data)) return null;
    const [name = null] = stringsIn(data.name);
    const onlyProgram = name && typeof data.bin === "string" ? [baseName(name)] : [];
    const scripts = Object.entries(asRecord(data[scriptsKey]));
    return {
      name,
      programs: Array.isArray(data.bin) ? stringsIn(data.bin).map(baseName) : [...onlyProgram, ...keysOf(data.bin)],
      scripts: new Map(scripts.map(([script, command]) => [script, String(asRecord(command).command ?? command)])),
      dependencies: dependencyGroups.flatMap((group) => keysOf(data[group])),
      ranges: Object.fromEntries(
        runtimes.map((runtime) => [runtime, stringsIn(asRecord(data[runtimesKey])[runtime])[0]]),
      ),
    };
  };
}

/** A gemspec or a Gemfile. Both are programs, so only what they spell out is read. */
export const gems: Reader = (text) => {
  const code = stripComments(text, "hash");
  const executables = /\.executables\s*(?:=|<<)\s*(%w.[\w\s-]*|\[?["'].*)/.exec(code)?.[1] ?? "";
  return {
    name: /\.name\s*=\s*["']([\w.-]+)["']/.exec(code)?.[1] ?? null,
    programs: executables.replace(/^%w|\.freeze/g, "").match(/[\w-]+/g) ?? [],
    dependencies: captures(code, /(?:\.add_\w*dependency|^\s*gem)[ (]+(?:["']|%q<)([\w.-]+)/gm),
    ranges: { ruby: /required_ruby_version\s*=[^"'\n]*["']([^"']+)/.exec(code)?.[1] },
  };
};
