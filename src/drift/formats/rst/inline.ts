import type { Outline, Region } from "../format.ts";
import { addCode, addLink, hide, matchAt, withoutPunctuation } from "../outline.ts";
import { readRole, targetIn } from "../sphinx.ts";

const MARK =
  /\\.|(?<![\w`])(?:``(?=\S)|(?::([\w.+-]{1,40}(?::[\w.+-]{1,40}){0,3}):)?`(?=[^\s`]))|\bhttps?:\/\/[^\s<>`"]+/g;

/** Reads the marks of a region from `from` on, and gives its words as a reader sees them. */
export function readInline(page: string, outline: Outline, region: Region, from = region.start): string {
  const text = page.slice(from, region.end);
  const lastLiteral = text.lastIndexOf("``");
  let words = "";
  let copied = 0;
  for (let mark = matchAt(MARK, text, 0); mark; mark = matchAt(MARK, text, copied)) {
    const { 0: opening, 1: role, index } = mark;
    const start = index + opening.length;
    let end = start;
    let shown = opening;
    if (opening.startsWith("\\")) shown = opening.slice(1);
    else if (opening === "``") {
      if (lastLiteral > start) {
        end = text.indexOf("``", start + 1) + 2;
        while (text[end] === "`") end++;
        shown = text.slice(start, end - 2);
        addCode(region, shown, from + start);
      }
    } else if (opening.endsWith("`")) {
      const [whole = "", content = "", underscores] = matchAt(/([^`]+)`(__?)?/y, text, start) ?? [];
      const target = targetIn(content, from + start);
      end += whole.length;
      shown = target.isTitled ? content.slice(0, content.lastIndexOf("<")).trim() : content;
      if (!underscores) readRole(outline, region, role ?? "", content, from + start);
      else if (target.isTitled && !target.text.endsWith("_")) addLink(outline, target.text, target.offset);
    } else {
      shown = withoutPunctuation(opening.includes("(") ? opening : opening.replace(/\).*/, ""));
      end = index + shown.length;
      addLink(outline, shown, from + index);
    }
    if (!opening.startsWith("\\")) hide(region, from + index, from + end);
    words += text.slice(copied, index).replaceAll("*", "") + shown;
    copied = end;
  }
  return (words + text.slice(copied).replaceAll("*", "")).trim();
}
