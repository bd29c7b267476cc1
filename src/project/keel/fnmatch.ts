/** A star, or a test of one character. */
type Piece = "*" | ((character: string) => boolean);

/** As in Python, a `]` that comes first in a set is a member, and a `[` that is never closed is plain text. */
const PIECE = /\[(?:!.|[^!])[^\]]*\]|./gsu;

/**
 * Python's `fnmatchcase`, in which keel's globs are written: `*` and `?` match slashes and leading dots too, `**` is
 * no more than `*`, and braces and backslashes are plain text.
 */
export function fnmatcher(glob: string): (path: string) => boolean {
  const pieces = (glob.match(PIECE) ?? []).map(toPiece);
  const [prefix = ""] = glob.split(/[*?[]/, 1);
  return (path) => path.startsWith(prefix) && matches(pieces, [...path]);
}

function toPiece(text: string): Piece {
  if (text === "*") return "*";
  if (text === "?") return () => true;
  if (text === "[" || !text.startsWith("[")) return (character) => character === text;
  const negated = text[1] === "!";
  const code = (character: string) => character.codePointAt(0) ?? 0;
  const members = text.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu);
  const ranges = [...members].map(([, first = "", last = first]) => [code(first), code(last)] as const);
  return (character) => ranges.some(([first, last]) => first <= code(character) && code(character) <= last) !== negated;
}

/** Only the latest star is ever tried again, so many stars cannot make this slow. */
function matches(pieces: Piece[], characters: string[]): boolean {
  let next = 0;
  let star: { next: number; at: number } | null = null;
  for (let at = 0; at < characters.length; ) {
    const piece = pieces[next];
    if (piece === "*") {
      star = { next: ++next, at };
    } else if (piece?.(characters[at] as string)) {
      next++;
      at++;
    } else if (star) {
      next = star.next;
      at = ++star.at;
    } else {
      return false;
    }
  }
  return pieces.slice(next).every((piece) => piece === "*");
}
