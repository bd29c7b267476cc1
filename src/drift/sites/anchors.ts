import { slug } from "github-slugger";
import { unique } from "../../system/collections.ts";
import type { Anchor } from "../formats/format.ts";

/** Gives a repeated name a number. */
export function numbering(separator: string, first = 1): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    let numbered = name;
    while (counts.has(numbered)) {
      const count = counts.get(name) ?? first;
      counts.set(name, count + 1);
      numbered = `${name}${separator}${count}`;
    }
    counts.set(numbered, first);
    return numbered;
  };
}

/** For a generator that takes a heading's own id in place of the one that it would make, and makes none for HTML. */
export function spellHeadings(anchors: Anchor[], slugify: (title: string) => string, separator: string): string[][] {
  const numbered = numbering(separator);
  return anchors.map(({ title, id, isHtml }) => {
    if (id !== null || title === null || isHtml) return id === null ? [] : [id];
    // Whether attribute lists and emoji are markup depends on extensions, so both readings count.
    const shown = title.replace(/\{[^{}]*\}\s*$|(?<!\w):[a-z][\w+-]*:(?:\{[^{}]*\})?/g, "");
    return unique([numbered(slugify(shown.trim())), ...(shown === title ? [] : [slugify(title.trim())])]);
  });
}

export function asAscii(text: string): string {
  return text.normalize("NFKD").replace(/[^\0-\x7f]/g, "");
}

/** As docutils makes an id of a title or a label. */
export function docutilsId(text: string): string {
  return asAscii(text.toLowerCase())
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^[-0-9]+|-$/g, "");
}

/** A section can be referred to by its title too. Sites and GitHub mostly set the attributes that give plain hyphens. */
export function spellAsciidoc(anchors: Anchor[], settings: Record<string, string>): string[][] {
  const styles = [
    [settings.idprefix ?? "_", settings.idseparator ?? "_"],
    ["", "-"],
    ["", "_"],
  ].map(([prefix = "", separator = ""]) => {
    const numbered = numbering(separator, 2);
    return (title: string) => {
      const words = title
        .toLowerCase()
        .replace(/[^\p{L}\p{M}\p{N}_ .-]/gu, "")
        .split(separator === "_" ? /[ _.-]+/ : /[ .-]+/);
      return numbered(prefix + words.filter(Boolean).join(separator));
    };
  });
  return anchors.map(({ title, id }) =>
    unique([...(id ? [id] : styles.map((style) => style(title ?? ""))), ...(title ? [title] : [])]),
  );
}

/** GitHub shows `{#id}` as words of the heading. A page that has one is meant for some site too, so the id counts. */
export function spellGithub(anchors: Anchor[]): string[][] {
  const numbered = numbering("-");
  return anchors.map(({ title, id, marks }) => {
    if (title === null) return id === null ? [] : [id];
    return unique([
      ...(id ? [id] : []),
      numbered(slug(title + marks)),
      ...(id || title !== title.trim() ? [slug(title.trim())] : []),
    ]);
  });
}
