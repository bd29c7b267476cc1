import { baseName } from "../../../text/paths.ts";
import type { Declared, Source } from "./source.ts";

const CONDITION = /^[ \t]*#[ \t]*(?:if|ifdef|ifndef|elif)\b((?:.*\\\n)*.*)/gm;
const MACRO = /^[ \t]*#[ \t]*define[ \t]+(?=(\w+)(\()?)/gm;
/** The compiler's and the platform's names, and the guards of headers. */
const NOT_OURS = /^(?:_|defined$|WIN32$|NDEBUG$|DEBUG$|\d)|(?:_H|_HPP|_HH|INCLUDED)_*$/;
const CMAKE_OPTION = /^[ \t]*(?:cmake_dependent_)?option\s*\(\s*(\w+)(?:\s+"(?:[^"\\]|\\.)*"\s+(\w+))?/gim;
const CMAKE_CACHED = /^[ \t]*set\s*\(\s*(\w+)\s+("[^"]*"|\S+)\s+CACHE\s+(?!INTERNAL)(?![^)]*\bFORCE\b)/gim;
const CMAKE_FUNCTION = /^[ \t]*(?:function|macro)\s*\(\s*(\w+)/gim;

/** What the users of a C or C++ project set to change its build. */
export function readSwitches(source: Source): Declared[] {
  const { path, text, code } = source;
  const switches = (found: Iterable<RegExpExecArray>) =>
    Array.from(found, ({ 1: name = "", 2: value, index }): Declared => ({ name, kind: "switch", at: index, value }));
  if (source.dialect === "cpp") return [...tested(source), ...macros(source)];
  if (/\.h\w*\.(?:in|cmake)$/.test(path)) return switches(text.matchAll(/^#[ \t]*cmakedefine(?:01)?[ \t]+(\w+)/gm));
  if (/^meson(?:_options\.txt|\.options)$/.test(baseName(path)))
    return switches(code.matchAll(/^option\(\s*'([\w-]+)'/gm));
  if (source.language.comments !== "cmake") return [];
  const options = switches([...code.matchAll(CMAKE_OPTION), ...code.matchAll(CMAKE_CACHED)]);
  return [
    ...options
      .filter(({ name }) => !name.startsWith("CMAKE_"))
      .map((option) => ({ ...option, about: source.bracketsFrom(code.indexOf("(", option.at)) })),
    ...switches(code.matchAll(CMAKE_FUNCTION)).map((found): Declared => ({ ...found, kind: "function" })),
  ];
}

function tested(source: Source): Declared[] {
  return [...source.code.matchAll(CONDITION)].flatMap(({ 1: condition = "", index }) =>
    (condition.replace(/__has_\w+ ?\([^)]*\)/g, "").match(/\w+/g) ?? [])
      .filter((name) => !NOT_OURS.test(name))
      .map((name): Declared => ({ name, kind: "switch", at: index })),
  );
}

/** A macro holds to the end of the file, though it stands in a function or in code that the grammar gave up on. */
function macros(source: Source): Declared[] {
  const parsed = new Set(source.definitions.filter(({ local }) => !local).map(({ at }) => at));
  return [...source.code.matchAll(MACRO)].flatMap(({ 0: lead, 1: name = "", 2: parenthesis, index }): Declared[] => {
    const at = index + lead.length;
    return parsed.has(at) ? [] : [{ name, kind: parenthesis ? "function" : "variable", at }];
  });
}
