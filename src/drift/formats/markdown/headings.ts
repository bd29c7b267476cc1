import type { Anchor } from "../format.ts";

const CUSTOM_ID =
  /\s?(?:\\?\{:? ?#([^\s{}\\]+)(?:[ \\][^{}]*)?\}|\[#([\w-]+)\]|\{\/\* ?#?([\w-]+) ?\*\/\}|<!-- ?#([\w-]+) ?-->)$/;
const DESTINATION = String.raw`(?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])`;
/** What stays as it is (code, an escaped mark), an entity, and then all that a reader does not see. */
const MARKUP = new RegExp(
  [
    "(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\\1(?!`)",
    String.raw`\\([^\w\s]|_)|&(#?\w+);`,
    String.raw`!\[[^[\]]*\]${DESTINATION}|\[(?=(?:[^[\]]|\[[^[\]]*\])*\][([])|\]${DESTINATION}`,
    String.raw`<!--.*?-->|<\/?[A-Za-z][\w.-]*(?:\s[^<>]*)?\/?>|~~|(?<=\S)\*+|\*+(?=\S)`,
  ].join("|"),
  "g",
);
const UNDERSCORED = /(?<![\p{L}\d_\\`])(_{1,3})(?=[^\s_])([^`]*?[^\s_\\`])\1(?![\p{L}\d_`])|`[^`]*`/gu;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: "\u00a0" }));
/** Anything longer is a paragraph that happens to stand above a rule. */
const LONGEST = 500;

/** Every other named entity in use in headings is punctuation, of which an anchor keeps nothing. */
function character(entity: string): string {
  const code = entity.startsWith("#") ? Number(entity.replace("#", "0")) : Number.NaN;
  return code <= 0x10ffff ? String.fromCodePoint(code) : (ENTITIES.get(entity) ?? "");
}

function withoutMarkup(source: string): string {
  if (!/[\\`*_~[<&]/.test(source)) return source;
  return source
    .replace(UNDERSCORED, (whole, _marks, words?: string) => words ?? whole)
    .replace(
      MARKUP,
      (_whole, _ticks, code?: string, escaped?: string, entity?: string) =>
        code?.trim() ?? escaped ?? (entity ? character(entity) : ""),
    );
}

/** `source` is the heading without its `#` marks. */
export function headingAnchor(whole: string, offset: number): Anchor & { title: string } {
  const source = whole.slice(0, LONGEST);
  const [marks = "", ...ids] = CUSTOM_ID.exec(source) ?? [];
  const title = withoutMarkup(source.slice(0, source.length - marks.length));
  return { offset, title, id: ids.find(Boolean) ?? null, marks };
}
