import { matchesIn } from "../../text/matches.ts";
import { baseName } from "../../text/paths.ts";
import { splitCommands } from "../../text/words.ts";
import type { Mention, ScriptReference } from "../reference.ts";
import { hasFileExtension, pathIn, symbol } from "./code.ts";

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
  // A listing is no script: an apostrophe in its output must not quote the lines after it.
  for (const { 0: line, index } of matchesIn(text, /(?:\\\n|.)+/g)) {
    // Lines of a tree diagram name files, but each relative to the line above.
    if (/[│├└]|[`+]-- /.test(line) || /^-- /.test(line)) continue;
    for (const command of splitCommands(line)) {
      const all = command.words.map(({ start, end }) => ({ text: line.slice(start, end), offset: index + start }));
      const start = all.findIndex((word) => !PREAMBLE.test(word.text));
      const words = start < 0 ? [] : all.slice(start);
      mentions.push(...all.flatMap(readVariables), ...readScripts(words, folder), ...readFlags(words));
      mentions.push(...readSubcommands(words), ...readPaths(words));
      if (words[0]?.text === "cd") folder = enter(folder, words[1]?.text ?? "");
    }
  }
  return mentions;
}

function readVariables({ text, offset }: Word): Mention[] {
  return matchesIn(text, VARIABLE).map(({ 0: name, index }) => ({
    reference: symbol(name, "command"),
    offset: offset + index,
  }));
}

/** The first two plain words after a program's name. */
function readSubcommands(words: Word[]): Mention[] {
  const [program, ...rest] = LAUNCHERS.test(words[0]?.text ?? "") ? words.slice(1) : words;
  if (!program || !/^[a-z][\w-]*$/.test(program.text)) return [];
  const end = rest.findIndex(({ text }) => !/^[a-z][a-z0-9]+(?:[-_][a-z0-9]+)*$/.test(text));
  const steps = rest.slice(0, end < 0 ? 2 : Math.min(end, 2));
  return steps.map(({ text, offset }) => ({ reference: { kind: "command", text, program: program.text }, offset }));
}

/** Null for the folder in which the reader starts. */
function enter(folder: string | null, step: string): string | null {
  if (/^(?:\.\.\/?)+$|^-$/.test(step)) return null;
  return folder && folder !== "/" && !step.startsWith("../") ? `${folder}/${step}` : step.replace(/^(?:\.\.\/)+/, "");
}

function readScripts([program, ...rest]: Word[], folder: string | null): Mention[] {
  const tool = program?.text ?? "";
  if (!/^(?:make|just|composer|deno)$/.test(tool) && !PACKAGE_MANAGERS.test(tool)) return [];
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
  if (tool === "just") return script(verb, "just");
  if (tool === "deno") return verb?.text === "task" ? script(name, "deno") : [];
  if (tool === "composer") return script(/^run(?:-script)?$/.test(verb?.text ?? "") ? name : verb, "composer");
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
    if (!path) return [];
    const isPlaced = /\w\/./.test(path) || (index <= 1 && RUNNABLE.test(path));
    if (!isPlaced && (index === 0 || !hasFileExtension(path))) return [];
    const reference = { kind: "path", text: path, ...(!isPlaced && { isArgument: true }) } as const;
    return [{ reference, offset: offset + text.indexOf(path) }];
  });
}
