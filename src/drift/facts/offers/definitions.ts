import type { Declared, Placed, Source } from "./source.ts";

type IsPrivate = (definition: Placed, head: string) => boolean;

const byKeyword: IsPrivate = (_, head) => /\b(?:private|fileprivate|internal|defp)\s/.test(head);
const byUnderscore: IsPrivate = ({ name }) => /^_(?!_\w+__$)/.test(name);

const EXPORTS =
  /\bexport\s+(?:type\s+)?\{[^}]*|\bexport\s+(?:default|=).*|\bexports\b[\w.]*\s*=\s*(?:\{[\s\S]*?\n\}|.*)/g;

function inJavaScript({ skeleton }: Source): IsPrivate {
  const exported = new Set(
    skeleton
      .match(EXPORTS)
      ?.join(" ")
      .match(/[\w$]+/g),
  );
  const isModule = exported.size > 0 || /^export\s/m.test(skeleton);
  return (definition, head) => {
    if (byKeyword(definition, head) || byUnderscore(definition, head) || head.endsWith("#")) return true;
    const isDeclared = /^(?:async|function|class|abstract|const|let|var|interface|type|enum)\b/.test(head);
    return isModule && isDeclared && !definition.holder && !exported.has(definition.name);
  };
}

function inRuby({ skeleton }: Source): IsPrivate {
  const switches = [...skeleton.matchAll(/^[ \t]*(private|public)[ \t]*$/gm)];
  return ({ start, holder, kind }) => {
    const last = switches.findLast(({ index }) => index < start && index > (holder?.start ?? start));
    return kind === "function" && (last?.[1] === "private" || skeleton.endsWith("private ", start));
  };
}

function inRust({ skeleton }: Source): IsPrivate {
  return ({ holder }, head) => {
    if (/\bpub\s|macro_rules!/.test(head)) return false;
    if (holder?.kind === "extension") return holder.bases.length === 0;
    const around = holder?.kind === "variable" ? holder.holder : holder;
    return !around || !/\b(?:trait|enum)\s+$/.test(skeleton.slice(around.start, around.at));
  };
}

const PRIVACY: Record<string, (source: Source) => IsPrivate> = {
  javascript: inJavaScript,
  ruby: inRuby,
  rust: inRust,
  python: () => byUnderscore,
  bash: () => byUnderscore,
  go: () => (definition) => !/^\p{Lu}/u.test(definition.name),
  cpp: (source) => (definition, head) => !definition.holder && /\bstatic\s/.test(head) && !/\.h\w*$/.test(source.path),
};

/** Tells each definition's visibility. A member of a private type may still be reached, so it has its own. */
export function visibilityIn(source: Source): (definition: Placed) => Declared["visibility"] {
  const isPrivate = PRIVACY[source.dialect]?.(source) ?? byKeyword;
  return (definition) => {
    if (definition.local) return "local";
    return isPrivate(definition, source.skeleton.slice(definition.start, definition.at)) ? "private" : undefined;
  };
}

export function readDefinitions(source: Source): Declared[] {
  const visibilityOf = visibilityIn(source);
  return source.definitions.flatMap((definition): Declared[] => {
    const { name, kind, owner, value, bases, at } = definition;
    if (kind === "extension") return [];
    return [
      {
        name,
        kind,
        at,
        owner: owner ?? undefined,
        visibility: visibilityOf(definition),
        value: kind === "variable" ? (value ?? undefined) : undefined,
        bases: bases.length > 0 ? bases : undefined,
      },
    ];
  });
}
