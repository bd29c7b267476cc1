import type { Span } from "../../syntax/definitions.ts";
import { Lexed } from "../../syntax/lexed.ts";
import { asRecord } from "../data-file.ts";
import { captures, fromToml, keysOf, type Reader, stringsIn } from "./fields.ts";

/** `rich` from `rich[jupyter] >= 13`. Options, paths and URLs name no package. */
function packagesIn(requirements: string[]): string[] {
  return requirements.flatMap((line) => /^[a-z\d][\w.-]*(?=$|[\s[<>=!~;@(])/i.exec(line.trim()) ?? []);
}

export const pyproject = fromToml((data) => {
  const project = asRecord(data.project);
  const tool = asRecord(data.tool);
  const poetry = asRecord(tool.poetry);
  const groups = [project["optional-dependencies"], data["dependency-groups"], asRecord(tool.pdm)["dev-dependencies"]];
  const poetryTables = [poetry, ...Object.values(asRecord(poetry.group))].map((group) => asRecord(group).dependencies);
  const lists = [
    project.dependencies,
    ...groups.map(asRecord).flatMap(Object.values),
    asRecord(tool.uv)["dev-dependencies"],
    asRecord(data["build-system"]).requires,
  ];
  return {
    name: stringsIn(project.name ?? poetry.name)[0] ?? null,
    programs: [project.scripts, project["gui-scripts"], poetry.scripts].flatMap(keysOf),
    dependencies: [
      ...packagesIn(lists.flatMap(stringsIn)),
      ...[...poetryTables, poetry["dev-dependencies"]].flatMap(keysOf).filter((name) => name !== "python"),
    ],
    extras: [...groups, poetry.extras, poetry.group].flatMap(keysOf),
    ranges: { python: stringsIn(project["requires-python"] ?? asRecord(poetry.dependencies).python)[0] },
  };
});

export const requirementsFile: Reader = (text) => ({ dependencies: packagesIn(text.split("\n")) });

export const setupConfig: Reader = (text) => {
  const sections = new Map(text.split(/^\[/m).map((section) => [section.split("]", 1)[0], section]));
  const setting = (section: string, key: string) =>
    new RegExp(`^${key} *=(.*(?:\\n[ \\t].*)*)`, "m").exec(sections.get(section) ?? "")?.[1]?.trim();
  const extras = captures(sections.get("options.extras_require") ?? "", /^([\w.-]+) *=/gm);
  const lists = [
    setting("options", "install_requires"),
    ...extras.map((extra) => setting("options.extras_require", extra)),
  ];
  return {
    name: setting("metadata", "name") ?? null,
    programs: captures(setting("options.entry_points", "console_scripts") ?? "", /([\w.-]+) *=/g),
    dependencies: packagesIn(lists.join("\n").split("\n")),
    extras,
    ranges: { python: setting("options", "python_requires") },
  };
};

/** A program, so only what it spells out is read: in the call itself, or in a variable that the call names. */
export const setupScript: Reader = (text) => {
  const lexed = new Lexed(text, "python");
  const { code, skeleton } = lexed;
  const call = skeleton.search(/\bsetup\(/);
  if (call < 0) return null;
  const argument = (key: string): Span | undefined => {
    const given = new RegExp(`\\b${key} *= *(?=(\\w*))`).exec(skeleton.slice(call));
    const assigned = given?.[1] && new RegExp(`^${given[1]} *= *`, "m").exec(skeleton);
    if (!given) return undefined;
    const start = assigned ? assigned.index + assigned[0].length : call + given.index + given[0].length;
    const span = lexed.literalAt(start) ?? lexed.bracketsAt(start);
    return span?.start === start ? span : undefined;
  };
  const strings = (key: string) => {
    const span = argument(key);
    return (span ? lexed.literalsIn(span) : []).map(({ content, end }) => ({ content, isKey: code[end] === ":" }));
  };
  const values = (key: string) => strings(key).flatMap(({ content, isKey }) => (isKey ? [] : content));
  const assignedExtras = captures(code, /\bextras\w*\[["']([\w.-]+)["']\] *=/gi);
  return {
    name: values("name")[0] ?? null,
    programs: captures(values("entry_points").join("\n"), /([\w.-]+) *= *[\w.]+:/g),
    dependencies: packagesIn(["install_requires", "tests_require", "extras_require"].flatMap(values)),
    extras: [
      ...strings("extras_require").flatMap(({ content, isKey }) => (isKey && /^[\w.-]+/.exec(content)) || []),
      ...assignedExtras,
    ],
    ranges: { python: values("python_requires")[0] },
  };
};
