import { unique } from "../../system/collections.ts";
import { escapeRegExp, lineAround, occurrences } from "../../text/names.ts";
import { baseName } from "../../text/paths.ts";
import type { Context, Resolver } from "../context.ts";
import type { FlagReference } from "../reference.ts";
import { IS_TOOL, TOOLS } from "../tools.ts";
import { declaredNames, isAboutPackageOf } from "./relevance.ts";
import { explainSpelling, isShellScript } from "./spelling.ts";

const NAMES_TOOL = new RegExp(String.raw`(?:^|["'\x60(|&;]|\$\()\s*(?:${TOOLS})["'\s]`);
const STARTS_PROGRAM =
  /\b(?:spawn|exec|execa|execFile|subprocess|Popen|system)(?:Sync)?\b[.(]|\bCommand(?:Context|::new)?\(|\.(?:push|append|extend)\(|\bappend\(/;
const DECLARES_OPTION = /flag|option|opt\b|arg|long/i;
const FLAG_BODY = /^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/;

/** The ways in which code can spell `--dry-run`. Libraries add the dashes, and derive `--no-x` from `--x`. */
function phrasesOf(flag: string): string[] {
  const bodies = unique([flag.slice(2), flag.replace(/^--(?:no-)?/, "")]);
  const camel = (body: string) => body.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
  return unique(bodies.flatMap((body) => [body, body.replaceAll("-", "_"), camel(body)]));
}

const declaredAs = (flag: string) => unique([flag, flag.slice(2), flag.slice(2).replaceAll("-", "_")]);

export const flagResolver: Resolver<FlagReference> = {
  phrases: ({ text }) => declaredAs(text),

  async isSuspect(context, { reference: { text, program } }) {
    if (program && IS_TOOL.test(program) && !(await isOwnProgram(context, program))) return false;
    return context.code.holdersNow(text).length === 0;
  },

  mayBeLost: (_, { reference }, mayHaveLost) => declaredAs(reference.text).some((phrase) => mayHaveLost(phrase, "")),

  explain(context, citation, then) {
    const { text, program } = citation.reference;
    const word = text.slice(2);
    return explainSpelling(context, then.snapshot, {
      kind: "flag",
      name: text,
      phrases: declaredAs(text),
      isIn: (code, path) => declares(code, path, text),
      isMeant: (file) => couldTake(program, file) && isAboutPackageOf(context, citation, then, file),
      standsNow: () => context.once(["flag", text], () => isAcceptedNow(context, text)),
      renaming: { word, shape: FLAG_BODY, spell: (body) => `--${body}` },
    });
  },
};

const standsAlone = (code: string, start: number, end: number) => code[start - 1] !== "-" && code[end] !== "-";

function spellings(code: string, phrase: string): number[] {
  return [...occurrences(code, phrase)].filter((index) => standsAlone(code, index, index + phrase.length));
}

/** Generous, where `declares` is strict: a doubt must not become a finding. */
async function isAcceptedNow({ code, sources }: Context, flag: string): Promise<boolean> {
  const positive = flag.replace(/^--no-/, "--");
  await code.learn(phrasesOf(flag));
  for (const phrase of phrasesOf(flag)) {
    const key = new RegExp(String.raw`(["'\x60])${escapeRegExp(phrase)}\1|(?<![\w-])${escapeRegExp(phrase)}: *\{`);
    for (const file of code.holdersNow(phrase)) {
      const text = await sources.code(file);
      if (spellings(text, positive).length > 0 || isDerived(text, positive)) return true;
      if (text.includes(`--[no-]${phrase}`)) return true;
      if (key.test(text) && DECLARES_OPTION.test(text)) return true;
    }
  }
  return false;
}

/** Whether the code takes the flag itself, and does not just pass it to another program. */
function declares(code: string, path: string, flag: string): boolean {
  const isShell = isShellScript(path, code);
  const isOwn = (index: number) => {
    const { before, after } = lineAround(code, index, index + flag.length);
    if (isShell) return /^[=*"']*(?:\|\S+)?\)|^ {2,}\w/.test(after) || /(?:==?\s*["']?|usage.*)$/i.test(before);
    const statement = statementBefore(code, index);
    return !NAMES_TOOL.test(statement) && !STARTS_PROGRAM.test(statement);
  };
  const isDeclaredBare = (index: number) => {
    const { before, after } = lineAround(code, index, index + flag.length - 2);
    if (/--\[no-\]$/.test(before) || isInOptionTable(code, before, code.slice(index + flag.length - 2))) return true;
    return (
      /^["']/.test(after) && /(?:Flags\(\)\.\w+\(|flag\.\w+\(|\.(?:option|long)\(|\blong ?= ?)[^"']*["']$/.test(before)
    );
  };
  return (
    spellings(code, flag).some(isOwn) || spellings(code, flag.slice(2)).some(isDeclaredBare) || isDerived(code, flag)
  );
}

/** An entry for Node's `parseArgs` or for C's `getopt_long`. */
function isInOptionTable(code: string, before: string, rest: string): boolean {
  if (/^["']?: *\{\s*type: *["'](?:string|boolean)/.test(rest)) return code.includes("parseArgs");
  return /\{ *"$/.test(before) && /^", *(?:\w+_argument|[012]),/.test(rest) && code.includes("struct option");
}

/** The lines that lead up to an offset, as far back as each runs on into the next. */
function statementBefore(code: string, index: number): string {
  const lines = code.slice(Math.max(0, index - 600), index).split("\n");
  let first = lines.length - 1;
  while (first > 0 && /[[(,+\\]\s*$/.test(lines[first - 1] as string)) first--;
  return lines.slice(first).join(" ");
}

/** clap and typer name a flag after a field or a parameter. */
function isDerived(code: string, flag: string): boolean {
  const field = flag.slice(2).replaceAll("-", "_");
  return [...occurrences(code, field)].some((index) => {
    const { after } = lineAround(code, index, index + field.length);
    if (!after.startsWith(":")) return false;
    if (code.includes(" typer") && /\b(?:import|from) typer\b/.test(code)) return !/["']--/.test(after);
    const attributes =
      /#\[[\s\S]*\]\s*(?:pub(?:\(\w+\))? )?$/.exec(code.slice(Math.max(0, index - 600), index))?.[0] ?? "";
    // Those of the fields above end at a comma that follows a type.
    return /\blong\b(?! ?=)/.test(attributes.split(/\w: [^\n]*,\n/).at(-1) ?? "");
  });
}

async function isOwnProgram(context: Context, program: string): Promise<boolean> {
  const { history, layout } = context;
  const isBuilt = [`cmd/${program}`, `bin/${program}`].some((path) => layout.has(history.now, path));
  return isBuilt || (await declaredNames(context)).has(program);
}

/** A slash command, or a script that is named in full, takes only the flags of its own folder or file. */
function couldTake(program: string | null, file: string): boolean {
  if (program?.startsWith("/")) return file.split("/").includes(program.slice(1));
  return !program || !/\.(?:sh|py)$/.test(program) || baseName(file) === program;
}
