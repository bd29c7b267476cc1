import { unique } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import { SEVERITIES, type Severity } from "../finding.ts";
import type { Depth } from "../options.ts";
import { MOST_LANES, type ReviewChoices, scopeText } from "../options.ts";
import { DIRECTIONS, type Direction } from "./prepared.ts";

export interface ScopeArgument {
  name: "branch" | "wip" | "all";
  base: string | null;
}

export interface LanesArgument {
  /** Null leaves the number to the size of the change. */
  count: number | null;
  model: string | null;
  effort: string | null;
}

export interface Bounds {
  files: number;
  lines: number;
}

export interface ChunksArgument {
  mode: "layers" | "languages" | { name: string; globs: string[] }[];
  bounds: Bounds;
}

/** Null stands for an argument that was not given. */
export interface Arguments {
  scope: ScopeArgument | null;
  depth: Depth | null;
  lanes: LanesArgument;
  chunks: ChunksArgument | null;
  directions: Direction[] | null;
  focus: string | null;
  refuteLevel: Severity | null;
  failOn: Severity;
}

export const DEFAULT_BOUNDS: Bounds = { files: 30, lines: 2000 };
const EFFORTS = ["low", "medium", "high", "xhigh", "max"];

/** Checks all that can be checked with no repository. */
export function parseArguments(choices: ReviewChoices): Arguments {
  const { pr, lanes = {}, chunks } = choices;
  const scope = choices.scope === undefined ? null : parseScope(scopeText(choices.scope) ?? "");
  if (pr !== undefined && scope && scope.name !== "branch") {
    throw new SignalboxError(
      `--scope ${scope.name} is about the working tree, which --pr does not read. Leave one out.`,
    );
  }
  const focus = choices.focus?.trim() ?? null;
  const directions = choices.directions === undefined ? null : parseDirections(choices.directions);
  if (directions?.includes("special-focus") && !focus) {
    throw new SignalboxError("The direction special-focus has no subject. Name one with --focus.");
  }
  return {
    scope,
    depth: choices.depth ?? (choices.lanes === undefined && directions === null ? null : "full"),
    lanes:
      typeof lanes === "object"
        ? { count: lanes.count ?? null, model: lanes.model ?? null, effort: lanes.effort ?? null }
        : parseLanes(String(lanes)),
    chunks: chunks === undefined ? null : typeof chunks === "object" ? plainChunks(chunks) : parseChunks(chunks),
    directions,
    focus,
    refuteLevel: parseLevel("--refute-level", choices.refuteLevel, "none"),
    failOn: parseLevel("--fail-on", choices.failOn?.replace(/any/i, "info"), "never") ?? "MAJOR",
  };
}

function bad(flag: string, value: string | number, remedy: string): SignalboxError {
  return new SignalboxError(`${flag} "${value}" is not understood. ${remedy}.`);
}

/** `head[inner]`. The head is null for text of another shape, and `inner` may hold brackets of its own. */
function splitBracket(text: string): { head: string | null; inner: string | null } {
  const [, head, inner] = /^([^[\]]*)(?:\[(.*)\])?$/s.exec(text.trim()) ?? [];
  return { head: head?.trim().toLowerCase() ?? null, inner: inner?.trim() ?? null };
}

export function parseScope(text: string): ScopeArgument {
  const { head: name, inner: base } = splitBracket(text);
  if (name !== "branch" && name !== "wip" && name !== "all") {
    throw bad("--scope", text, "Give branch, wip or all, with a base as in 'branch[develop]'");
  }
  if (name === "wip" && base !== null)
    throw bad("--scope", text, "The base of wip is HEAD: use 'all[BASE]' for another");
  // An unset variable in a script must not turn into a derived base.
  if (base === "") throw bad("--scope", text, "Name a base in the brackets, or leave them out");
  return { name, base };
}

export function parseLanes(text: string): LanesArgument {
  const { head, inner } = splitBracket(text);
  const count = head === "" && inner ? null : /^\d+$/.test(head ?? "") ? Number(head) : 0;
  const refusal = bad("--lanes", text, `Give 1 to ${MOST_LANES}, with a model or an effort as in '2[opus-medium]'`);
  if (count !== null && (count < 1 || count > MOST_LANES)) throw refusal;
  if (inner === null) return { count, model: null, effort: null };

  // A model's own name has hyphens, so only the word at either end can be the effort.
  const words = inner.split("-");
  const isEffort = (word = "") => EFFORTS.includes(word.toLowerCase());
  const effort = isEffort(words.at(-1)) ? words.pop() : isEffort(words[0]) ? words.shift() : undefined;
  const model = words.length > 0 ? words.join("-") : null;
  if (model !== null && (isEffort(model) || !/^\w(?:[\w.:/@+-]*\w)?(?:\[\w+\])?$/.test(model))) throw refusal;
  return { count, model, effort: effort?.toLowerCase() ?? null };
}

function plainChunks({ mode = "layers", files, lines }: Extract<ReviewChoices["chunks"], object>): ChunksArgument {
  const bounds = { files: files ?? DEFAULT_BOUNDS.files, lines: lines ?? DEFAULT_BOUNDS.lines };
  return {
    mode: typeof mode === "string" ? mode : Object.entries(mode).map(([name, globs]) => ({ name, globs })),
    bounds,
  };
}

export function parseChunks(text: string): ChunksArgument {
  // A glob may have brackets too, so only digits around a colon at the very end are bounds.
  const [, written = text, files, lines] = /^(.*)\[ *(\d*) *: *(\d*) *\]\s*$/s.exec(text) ?? [];
  const bounds = { files: Number(files || DEFAULT_BOUNDS.files), lines: Number(lines || DEFAULT_BOUNDS.lines) };
  if (bounds.files < 1 || bounds.lines < 1) throw bad("--chunks", text, "Each bound must be 1 or more");
  const mode = written.trim().toLowerCase() || (written === text ? "" : "layers");
  if (mode === "layers" || mode === "languages") return { mode, bounds };

  const refusal = bad(
    "--chunks",
    text,
    "Give layers, languages or 'NAME=GLOB; NAME=GLOB', with bounds as in 'layers[30:200]'",
  );
  const parts = written.split(";").filter((part) => part.trim());
  const groups = parts.map((part) => {
    const [, name, list = ""] = /^\s*([\p{L}\p{N}][\p{L}\p{N}_-]*)\s*=(.*)$/su.exec(part) ?? [];
    const globs = list.match(/(?:\{[^{}]*\}|\\.|[^\s,])+/g);
    if (!name || !globs) throw refusal;
    return { name, globs: [...globs] };
  });
  if (groups.length === 0) throw refusal;
  const repeated = groups.find(({ name }, index) => groups.findIndex((other) => other.name === name) < index);
  if (repeated) throw bad("--chunks", text, `It names the group ${repeated.name} twice: list its globs with commas`);
  return { mode: groups, bounds };
}

function parseDirections(given: string[]): Direction[] {
  const names = unique(given.flatMap((list) => list.toLowerCase().match(/[^\s,]+/g) ?? []));
  const unknown = names.length === 0 ? "" : names.find((name) => !DIRECTIONS.includes(name as Direction));
  if (unknown !== undefined) throw bad("--directions", unknown, `Choose from ${DIRECTIONS.join(", ")}`);
  return DIRECTIONS.filter((direction) => names.includes(direction));
}

function parseLevel(flag: string, text = "major", off: string): Severity | null {
  const name = text.trim().toUpperCase();
  if (name === off.toUpperCase()) return null;
  const level = SEVERITIES.find((severity) => severity === name);
  if (level) return level;
  throw bad(flag, text, `Choose from ${SEVERITIES.join(", ").toLowerCase()} or ${off}`);
}
