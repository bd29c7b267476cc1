import { parse as parseToml } from "smol-toml";
import { attempt } from "../../system/errors.ts";
import { asRecord } from "../data-file.ts";

/** What a package says of itself, in whichever language. */
export interface Manifest {
  name: string | null;
  /** The commands that installing it puts on PATH. */
  programs: string[];
  /** The command of each script or make target, by name. */
  scripts: Map<string, string>;
  /** The packages that it asks for, those for development too. */
  dependencies: string[];
  /** The optional parts that its users can ask for: Python's extras and dependency groups, and Cargo's features. */
  extras: string[];
  /** The files that a makefile includes, as written. */
  includes: string[];
  /** The versions that it needs of a runtime such as `node` or `python`, as written. */
  ranges: Record<string, string | undefined>;
}

/** Null for a text that cannot be parsed. */
export type Reader = (text: string) => Partial<Manifest> | null;

export function fromToml(read: (data: Record<string, unknown>) => Partial<Manifest>): Reader {
  return (text) => attempt(() => read(parseToml(text))) ?? null;
}

export function keysOf(table: unknown): string[] {
  return Object.keys(asRecord(table));
}

export function stringsIn(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** The first group of every match of a global pattern. */
export function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, group = ""]) => group);
}
