import type { Node } from "web-tree-sitter";
import { partitionPoint } from "../text/lines.ts";
import { stripComments } from "./comments.ts";
import type { Span } from "./definitions.ts";
import type { Grammar } from "./languages.ts";
import {
  canonicalLeaf,
  canonicalString,
  continuesChain,
  isEmbeddedCode,
  isLayout,
  joinedString,
  STRING_TYPES,
} from "./layout.ts";
import { wordTokens } from "./words.ts";

/** Two pieces of code have the same tokens when they differ only in comments and formatting. */
export interface Token extends Span {
  text: string;
  /** A `shape` follows the children of a node and counts them. It stands for indentation and parentheses. */
  kind: "name" | "other" | "shape";
}

const NAME_TYPES = /identifier|^(?:name|constant|word|variable_name)$/;
const INTERPOLATIONS = /interpolation$|substitution$|expansion$|^variable_name$|_expression$/;

const IMPORTS =
  /^(?:import_(?:from_)?statement|(?:import|use|namespace_use)_declaration|using_directive|preproc_include)$/;

/** The text of the shape that follows an import. */
export const IMPORT_SHAPE = "\0import";

interface Frame {
  node: Node;
  type: string;
  children: Node[];
  next: number;
  /** How far the node's text has been read. */
  offset: number;
  parts: number;
  /** Has no shape of its own, so its parts count as its parent's. */
  isFlat: boolean;
  /** Python's grammar reads an annotation in one way bare and in another between parentheses. */
  inAnnotation: boolean;
}

/**
 * Ordered by where they end. The walk keeps its own stack, since generated code can nest very deep. Given `within`, it
 * passes over the nodes that lie outside all of those spans.
 */
export function findTokens(grammar: Grammar, root: Node, source: string, within?: Span[]): Token[] {
  const tokens: Token[] = [];
  const open = (node: Node, type: string, parent?: Frame): Frame => {
    const inAnnotation = parent?.inAnnotation || (grammar === "python" && type === "type");
    const isFlat = inAnnotation || (type === "binary_expression" && continuesChain(node));
    return { node, type, children: node.children, next: 0, offset: node.startIndex, parts: 0, isFlat, inAnnotation };
  };
  const emit = (frame: Frame, text: string, start: number, end: number, kind: Token["kind"] = "other") => {
    if (text === "") return;
    tokens.push({ text, start, end, kind });
    frame.parts++;
  };
  // Some grammars leave text out of every leaf, such as the parts of a string between its escapes.
  const readGap = (frame: Frame, end: number) => {
    if (end <= frame.offset) return;
    const gap = source.slice(frame.offset, end);
    emit(frame, /string|heredoc_body/.test(frame.type) ? gap : gap.replace(/\\?\s+/g, ""), frame.offset, end);
  };

  const stack = [open(root, root.type)];
  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const child = frame.children[frame.next++];
    if (!child) {
      const { startIndex: start, endIndex: end } = frame.node;
      readGap(frame, end);
      if (frame.parts > 1 && !frame.isFlat) {
        tokens.push({ text: IMPORTS.test(frame.type) ? IMPORT_SHAPE : `\0${frame.parts}`, start, end, kind: "shape" });
      }
      stack.pop();
      const parent = stack.at(-1);
      if (parent) parent.parts += frame.isFlat ? frame.parts : Math.min(frame.parts, 1);
      if (parent?.type === "parenthesized_expression") parent.isFlat ||= frame.isFlat;
      continue;
    }
    const { type, startIndex: start, endIndex: end } = child;
    readGap(frame, start);
    frame.offset = end;
    if (within?.every((span) => end < span.start || start > span.end)) continue;
    if (isLayout(grammar, { node: child, type, parent: frame.type, siblings: frame.children, index: frame.next - 1 })) {
      continue;
    }
    const joined = grammar === "python" && type === "concatenated_string" ? joinedString(child) : null;
    if (joined) {
      emit(frame, joined, start, end);
    } else if (
      STRING_TYPES.has(type) &&
      child.isNamed &&
      !child.namedChildren.some((part) => INTERPOLATIONS.test(part.type))
    ) {
      const isKey = /^(pair|property_signature)$/.test(frame.type) && frame.next === 1;
      emit(frame, canonicalString(grammar, source.slice(start, end), isKey), start, end);
    } else if (type === "string_fragment" && frame.type === "template_string" && isEmbeddedCode(frame.node)) {
      emit(frame, source.slice(start, end).replace(/\s+/g, ""), start, end);
    } else if (type === "preproc_arg") {
      // The grammar leaves a macro's body unparsed.
      for (const word of wordTokens(stripComments(source.slice(start, end), "c"))) {
        if (word.text !== "\\") emit(frame, word.text, start + word.start, start + word.end, word.kind);
      }
    } else if (child.childCount === 0) {
      emit(frame, canonicalLeaf(type, source.slice(start, end)), start, end, NAME_TYPES.test(type) ? "name" : "other");
    } else {
      stack.push(open(child, type, frame));
    }
  }
  return tokens;
}

export function tokensIn(tokens: Token[], { start, end }: Span): Token[] {
  const first = partitionPoint(tokens, (token) => token.end <= start);
  const past = partitionPoint(tokens, (token) => token.end <= end);
  return tokens.slice(first, past).filter((token) => token.start >= start);
}
