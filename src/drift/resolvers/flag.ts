import { languageOf } from "../../syntax/languages.ts";
import { mapLimited, unique } from "../../system/collections.ts";
import { escapeRegExp, lineAround, occurrences } from "../../text/names.ts";
import { baseName } from "../../text/paths.ts";
import type { Context, Resolver } from "../context.ts";
import type { FlagReference } from "../reference.ts";
import { explainSpelling } from "./spelling.ts";

/** Tools that projects call and docs show. Their flags are theirs, unless the project is that tool. */
const TOOLS =
  "git|gh|npm|npx|pnpm|yarn|bunx?|deno|node|pipx?|uvx?|poetry|cargo|rustup|go|docker|podman|kubectl|helm|curl|wget|" +
  "tar|rsync|ssh|grep|rg|jq|make|cmake|mvn|gradle|dotnet|brew|apt(?:-get)?|systemctl|aws|gcloud|vercel|tsc|eslint|" +
  "biome|prettier|vitest|jest|pytest|ruff|mypy|ffmpeg|tmux|claude|codex";
const IS_TOOL = new RegExp(`^(?:${TOOLS})$`);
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

export const flagResolver: Resolver<FlagReference> = {
  phrases: ({ text }) => [text, ...phrasesOf(text)],

  async isSuspect(context, { reference: { text, program } }) {
    if (program && IS_TOOL.test(program) && !(await isOwnProgram(context, program))) return false;
    return !(await context.once(["flag", text], () => isAcceptedNow(context, text)));
  },

  explain(context, { reference: { text } }, then) {
    const word = text.slice(2);
    return explainSpelling(context, then.snapshot, {
      kind: "flag",
      name: text,
      phrases: [text, word, word.replaceAll("-", "_")],
      isIn: (code, path) => declares(code, path, text),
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
  for (const file of code.holdersNow(flag)) if (spellings(await sources.code(file), flag).length > 0) return true;
  for (const phrase of phrasesOf(flag)) {
    const key = new RegExp(String.raw`(["'\x60])${escapeRegExp(phrase)}\1|(?<![\w-])${escapeRegExp(phrase)}: *\{`);
    for (const file of code.holdersNow(phrase)) {
      const text = await sources.code(file);
      if (spellings(text, positive).length > 0 || isDerived(text, positive)) return true;
      if (key.test(text) && DECLARES_OPTION.test(text)) return true;
    }
  }
  return false;
}

/** Whether the code takes the flag itself, and does not just pass it to another program. */
function declares(code: string, path: string, flag: string): boolean {
  const isShell = languageOf(path, code)?.grammar === "bash" || !path.includes(".");
  const isOwn = (index: number) => {
    const { before, after } = lineAround(code, index, index + flag.length);
    if (isShell) return /^[=*"']*(?:\|\S+)?\)|^ {2,}\w/.test(after) || /(?:==?\s*["']?|usage.*)$/i.test(before);
    const statement = statementBefore(code, index);
    return !NAMES_TOOL.test(statement) && !STARTS_PROGRAM.test(statement);
  };
  const isDeclaredBare = (index: number) => {
    const { before, after } = lineAround(code, index, index + flag.length - 2);
    return (
      /^["']/.test(after) && /(?:Flags\(\)\.\w+\(|flag\.\w+\(|\.(?:option|long)\(|\blong ?= ?)[^"']*["']$/.test(before)
    );
  };
  return (
    spellings(code, flag).some(isOwn) || spellings(code, flag.slice(2)).some(isDeclaredBare) || isDerived(code, flag)
  );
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
  if (!code.includes(field) || !/#\[(?:arg|clap|structopt)\(|\btyper\b/.test(code)) return false;
  const attribute = String.raw`\blong\b(?! ?=)[^\]]*\](?:\s*#\[.*\])*\s*(?:pub(?:\(\w+\))? )?${field}:`;
  return new RegExp(String.raw`${attribute}|\b${field}:.*\bOption\((?![^)]*["']--)`).test(code);
}

/** Whether the repository builds or ships a program of that name. */
function isOwnProgram(context: Context, program: string): Promise<boolean> {
  return context.once(["program", program], async () => {
    const { history, layout, sources } = context;
    if ([`cmd/${program}`, `bin/${program}`].some((path) => layout.has(history.now, path))) return true;
    const manifests = [...history.files].filter(([path]) =>
      /^(?:package\.json|Cargo\.toml|pyproject\.toml)$/.test(baseName(path)),
    );
    const names = new RegExp(
      `^\\s*"?name"? ?[:=] "${program}"|"bin": \\{[^}]*"${program}":|^(?:scripts\\.)?${program} = "[\\w.]+:`,
      "m",
    );
    return (await mapLimited(manifests, 16, async ([, { id }]) => names.test(await sources.text(id)))).includes(true);
  });
}
