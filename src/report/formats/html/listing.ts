import { diffLines, diffWordsWithSpace } from "diff";
import type { NodeOf, Tone } from "../../report.ts";
import { html, type Markup, type Piece } from "./markup.ts";

const KEYWORDS =
  "async|await|break|case|catch|class|const|continue|def|else|elif|enum|except|export|false|False|finally|fn|for|from|func|function|if|impl|import|in|interface|let|match|new|nil|None|null|of|pub|raise|return|static|struct|switch|throw|true|True|try|var|while|with|yield";
/** What most languages have in common, line by line. A wrong guess costs only a colour. */
const TOKEN = new RegExp(
  `(?<comment>(?<!\\S)(?://|# ).*)|(?<string>"(?:[^"\\\\]|\\\\.)*"|'(?:[^'\\\\]|\\\\.)*')|\\b(?<number>\\d[\\d_.]*)\\b|\\b(?<keyword>${KEYWORDS})\\b`,
  "g",
);
const PROSE_FILE = /\.(?:mdx?|markdown|rst|txt|adoc)$/i;
const LONGEST_COLOURED_LINE = 500;
const MOST_WORDS_MARKED = 8;

function coloured(line: string, file: string): Piece {
  if (PROSE_FILE.test(file) || line.length > LONGEST_COLOURED_LINE) return line;
  const pieces: Piece[] = [];
  let end = 0;
  for (const { 0: token, index, groups = {} } of line.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name]);
    pieces.push(line.slice(end, index), html`<span class="${kind}">${token}</span>`);
    end = index + token.length;
  }
  return [pieces, line.slice(end)];
}

const linesOf = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);

/** The gutter is drawn by the style sheet, so that copying the code leaves it behind. */
function row(gutter: string | number, kind: string, text: Piece): Markup {
  return html`<span class="line ${kind}" data-gutter="${gutter}">${text}\n</span>`;
}

/** It can take the focus, so that the keyboard can scroll it. */
function listing(caption: Piece, body: Piece, tone?: Tone): Markup {
  return html`<figure class="listing ${tone}"><figcaption>${caption}</figcaption><pre tabindex="0"><code>${body}</code></pre></figure>`;
}

export function codeListing({ caption, file, text, firstLine, cited }: NodeOf<"excerpt">): Markup {
  const rows = linesOf(text).map((line, index) => {
    const number = firstLine === null ? "" : firstLine + index;
    const isCited = cited && number !== "" && cited[0] <= number && number <= cited[1];
    return row(number, isCited ? "cited" : "", coloured(line, file));
  });
  return listing(caption, rows);
}

export function outputListing({ caption, text: output, tone }: Omit<NodeOf<"output">, "kind">): Markup {
  const absence = output === null ? "Its output was not kept." : "It printed nothing.";
  return listing(caption, html`<samp>${output?.trimEnd() || html`<i>${absence}</i>`}</samp>`, tone);
}

/** Marks the words that the other line lacks. */
function marked(line: string, other: string, file: string): Piece {
  const words = diffWordsWithSpace(other, line, { maxEditLength: MOST_WORDS_MARKED });
  if (!words) return coloured(line, file);
  return words.map(({ added, removed, value }) =>
    added ? html`<mark>${value}</mark>` : !removed && coloured(value, file),
  );
}

export function editListing({ file, old, new: now, caption = `The fix, in ${file}` }: NodeOf<"edit">): Markup {
  const changes = diffLines(old && `${old}\n`, now && `${now}\n`);
  const rows = changes.map(({ added, removed, value }, index) => {
    const lines = linesOf(value);
    if (!added && !removed) return lines.map((line) => row("", "", coloured(line, file)));
    const neighbour = changes[added ? index - 1 : index + 1];
    const others = neighbour?.added || neighbour?.removed ? linesOf(neighbour.value) : [];
    return lines.map((line, position) => {
      const text = others.length === lines.length ? marked(line, others[position] ?? "", file) : coloured(line, file);
      return added ? row("+", "added", html`<ins>${text}</ins>`) : row("−", "removed", html`<del>${text}</del>`);
    });
  });
  return listing(caption, rows);
}
