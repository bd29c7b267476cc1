import { type Definition, qualifiedName, type Span } from "../../syntax/definitions.ts";
import { tokensIn } from "../../syntax/tokens.ts";
import { groupBy } from "../../system/collections.ts";
import type { Parsed } from "../sources.ts";

const SELECTORS = new Set([".", "?.", "&.", "::", "->"]);
/** Where a member can be named without `this`. */
const IMPLICIT_THIS = new Set(["java", "c-sharp", "cpp", "ruby", null]);
/** Where the owner may be a module, whose functions and constants are named bare. */
const HAS_MODULES = new Set(["rust", "typescript", "tsx"]);

const contains = (outer: Span, inner: Span) => outer.start <= inner.start && inner.end <= outer.end;

/** The other definitions of the file that the spans use, directly or through each other, by qualified name. */
export function usedDefinitions(parsed: Parsed, spans: Span[]): Set<string> {
  const visible = parsed.definitions.filter(({ local, kind }) => !local && kind !== "extension");
  const byName = groupBy(visible, ({ name }) => name);
  const used = new Set<string>();
  const reached = [...spans];
  for (const span of reached) {
    const enclosing = visible.filter((definition) => contains(definition, span));
    const ownTypes = new Set(enclosing.flatMap(({ owner, name, kind }) => [owner, kind === "type" ? name : null]));
    ownTypes.delete(null);
    const tokens = tokensIn(parsed.tokens, span).filter(({ kind }) => kind !== "shape");
    const mentioned = new Set(tokens.map(({ text }) => text));
    for (const [index, { text, kind }] of tokens.entries()) {
      if (kind !== "name") continue;
      const isSelected = SELECTORS.has(tokens[index - 1]?.text ?? "");
      const isCallOrConstant = tokens[index + 1]?.text === "(" || /^[A-Z]/.test(text);
      const mayBeBare =
        IMPLICIT_THIS.has(parsed.grammar) || (HAS_MODULES.has(parsed.grammar ?? "") && isCallOrConstant);
      const isMeant = ({ owner, name }: Definition) => {
        // A method names its own type in passing; that does not make it depend on every other method.
        if (owner === null) return !isSelected && !ownTypes.has(name);
        return ownTypes.has(owner) ? isSelected || mayBeBare : isSelected && mentioned.has(owner);
      };
      for (const definition of (byName.get(text.replace(/^#|[?!]$/g, "")) ?? []).filter(isMeant)) {
        if (reached.some((known) => contains(known, definition) || contains(definition, known))) continue;
        used.add(qualifiedName(definition));
        reached.push(definition);
      }
    }
  }
  return used;
}
