import { blank } from "../../text/lines.ts";
import { matchesIn } from "../../text/matches.ts";
import { baseName } from "../../text/paths.ts";
import type { ScriptReference } from "../reference.ts";
import { hasFileExtension, type Mention, pathIn, symbol } from "./code.ts";

interface Word {
  text: string;
  offset: number;
}

const FLAG = /^[[(]?(--[a-z][a-z0-9]*(?:-[a-z0-9]+)*)(?![\w*<{-])/;
const VARIABLE = /(?<=\$\{?)[A-Z][A-Z0-9_]{2,}\b|(?<![\w$-])[A-Z][A-Z0-9_]{2,}(?==)/g;
const FROM_THE_ROOT = /\b(?:repo(?:sitory)?|monorepo|project|workspace|from(?: the)?) root\b/i;
const PREAMBLE = /^(?:[$>%❯]|sudo|env|time|export|[A-Z_][A-Z0-9_]*=.*)$/;
/** They start the program that is named after them. */
const LAUNCHERS = /^(?:npx|bunx|uvx|node|tsx|bash|sh|python3?|ruby|php)$/;
const PACKAGE_MANAGERS = /^(?:npm|pnpm|yarn|bun)$/;
const BUILT_IN =
  /^(?:i|install|add|remove|rm|update|up|upgrade|ci|init|create|exec|dlx|x|link|publish|pack|audit|outdated|why|list|ls|info|config|version|workspaces?|global|cache|login|set|pm)$/;
const PLACE_OPTION = /^(?:--filter|-F|--workspace|-w|--prefix|--cwd|--dir|--directory|-C)(?:=(.+))?$/;
const WRITES_ITS_ARGUMENTS = /^(?:touch|mkdir|rm|tee|rmdir)$/;
const WRITES_ITS_LAST = /^(?:cp|mv|ln)$/;
const RUNNABLE = /^\.\/.+|\.(?:sh|py|[cm]?[jt]s)$/;
const NAMES_OUTPUT = /^(?:\d?>>?|-o|--out(?:put)?(?:-?(?:file|dir))?)$/;

/** The flags, variables, scripts and paths in shell commands, one or more to a line. */
export function readCommands(text: string): Mention[] {
  const mentions: Mention[] = [];
  let folder: string | null = FROM_THE_ROOT.test(text) ? "/" : null;
  const commands = text.replaceAll("\\\n", "  ").replace(/(?<=^|\s)#.*/gm, blank);
  for (const { 0: command, index } of matchesIn(commands, /(?:[^\n;&|"']|"[^"\n]*"|'[^'\n]*'|["'])+/g)) {
    // Lines of a tree diagram name files, but each relative to the line above.
    if (/[│├└]|[`+]-- /.test(command) || /^-- /.test(command)) continue;
    const all = matchesIn(command, /(?:"[^"]*"|\S)+/g).map((word) => ({
      text: word[0],
      offset: index + word.index,
    }));
    const start = all.findIndex((word) => !PREAMBLE.test(word.text));
    const words = start < 0 ? [] : all.slice(start);
    for (const { 0: name, index: at } of matchesIn(command, VARIABLE)) {
      mentions.push({ reference: symbol(name, "command"), offset: index + at });
    }
    mentions.push(...readScripts(words, folder), ...readFlags(words), ...readPaths(words));
    if (words[0]?.text === "cd") folder = enter(folder, words[1]?.text ?? "");
  }
  return mentions;
}

/** Null for the folder in which the reader starts. */
function enter(folder: string | null, step: string): string | null {
  if (/^(?:\.\.\/?)+$|^-$/.test(step)) return null;
  return folder && folder !== "/" && !step.startsWith("../") ? `${folder}/${step}` : step.replace(/^(?:\.\.\/)+/, "");
}

function readScripts([program, ...rest]: Word[], folder: string | null): Mention[] {
  const tool = program?.text ?? "";
  if (tool !== "make" && !PACKAGE_MANAGERS.test(tool)) return [];
  let place = folder;
  const operands: Word[] = [];
  for (let index = 0; index < rest.length; index++) {
    const word = rest[index] as Word;
    if (word.text === "--" || /^(?:-r|--recursive|--workspaces|-f|--if-present)$/.test(word.text)) {
      if (word.text === "--") break;
      return [];
    }
    const option = PLACE_OPTION.exec(word.text) ?? (tool === "yarn" && word.text === "workspace" ? [] : null);
    if (option) place = (option[1] ?? rest[++index]?.text ?? "").replace(/["']/g, "");
    else if (!word.text.startsWith("-") && !word.text.includes("=")) operands.push(word);
  }
  const script = (word: Word | undefined, runner: ScriptReference["runner"], mayBeProgram = false): Mention[] =>
    word && /^\w[\w:./-]*$/.test(word.text)
      ? [{ reference: { kind: "script", text: word.text, runner, place, mayBeProgram }, offset: word.offset }]
      : [];
  if (tool === "make") return operands.flatMap((word) => script(word, "make"));
  const [verb, name] = operands;
  if (/^run(?:-script)?$/.test(verb?.text ?? "")) return script(name, "package", tool === "bun" || tool === "yarn");
  if (tool === "npm") return /^(?:test|start)$/.test(verb?.text ?? "") ? script(verb, "package") : [];
  const isBuiltIn = BUILT_IN.test(verb?.text ?? "") || (tool === "bun" && /^(?:test|build)$/.test(verb?.text ?? ""));
  return isBuiltIn ? [] : script(verb, "package", true);
}

function readFlags(words: Word[]): Mention[] {
  const mentions: Mention[] = [];
  let program: string | null = null;
  for (const [index, { text, offset }] of words.entries()) {
    const flag = FLAG.exec(text)?.[1];
    if (flag) mentions.push({ reference: { kind: "flag", text: flag, program }, offset: offset + text.indexOf(flag) });
    else if (index === 0 && !text.startsWith("-")) program = /^\/[\w:-]+$/.test(text) ? text : baseName(text);
    // What follows `npm run build --` or `cargo run --` goes to the project's own program.
    else if (text === "--") program = null;
    else if (program && !text.startsWith("-") && launches(program, words[index - 1]?.text)) program = baseName(text);
    else if (PACKAGE_MANAGERS.test(program ?? "") && index === 1 && hasFileExtension(text)) program = baseName(text);
  }
  return mentions;
}

function launches(program: string, previous: string | undefined): boolean {
  return (
    LAUNCHERS.test(program) ||
    (/^(?:uv|poetry|go|bun|deno|pnpm|yarn)$/.test(program) && /^(?:run|exec)$/.test(previous ?? ""))
  );
}

function readPaths(words: Word[]): Mention[] {
  const program = words[0]?.text ?? "";
  // A line that begins with a file which cannot be run is a listing or some output.
  if (WRITES_ITS_ARGUMENTS.test(program) || (hasFileExtension(program) && !RUNNABLE.test(program))) return [];
  return words.flatMap(({ text, offset }, index): Mention[] => {
    const isOutput = NAMES_OUTPUT.test(words[index - 1]?.text ?? "");
    if (isOutput || (WRITES_ITS_LAST.test(program) && index === words.length - 1)) return [];
    const path = pathIn(text.replace(/^["']|["']$|[,.:)]+$/g, ""));
    // A bare name in a command is the reader's own file, unless it is being run.
    if (!path || !(/\w\/./.test(path) || (index <= 1 && RUNNABLE.test(path)))) return [];
    return [{ reference: { kind: "path", text: path }, offset: offset + text.indexOf(path) }];
  });
}
