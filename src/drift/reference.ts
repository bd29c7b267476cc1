import type { Link } from "./formats/format.ts";

/** Something that a text names. `text` is how the text spells it. */
export type Reference =
  | PathReference
  | LinkReference
  | SymbolReference
  | FlagReference
  | CommandReference
  | ScriptReference
  | DependencyReference
  | RequirementReference
  | ValueReference
  | MessageReference;

/** A reference, and the offset of its text in what was read. */
export interface Mention<R extends Reference = Reference> {
  reference: R;
  offset: number;
}

export interface PathReference {
  kind: "path";
  text: string;
  /** The installed package that a stack trace shows it in. */
  module?: string;
  /** Written as a path from the root, and so no piece of a stack trace and no bare name. */
  isExact?: boolean;
  /** A bare name that is given to a command, and so may be a file of the reader's. */
  isArgument?: boolean;
  /** A bare word that its sentence calls a folder. */
  isFolder?: boolean;
}

export interface LinkReference extends Omit<Link, "offset"> {
  kind: "link";
}

/** A name in capitals may turn out to be a variable of the environment. */
export interface SymbolReference {
  kind: "symbol";
  text: string;
  name: string;
  /** What stands before the last dot: a type, a module or just a variable. */
  owner?: string;
  /** The file that the text says it is in, as written. */
  file?: string;
  /** The module that the text imports it, or its owner, from. */
  module?: string;
  /** Where the text has it. A name in an example or a command is weaker evidence than one that prose singles out. */
  setting: "prose" | "example" | "command";
  /** How it is used there. `declared` is a name that the markup calls a definition, and `word` says nothing. */
  form?: "declared" | "call" | "import" | "member" | "key" | "string" | "word";
  /** The function to which it is given as a named argument, or in whose signature it stands. */
  callee?: string;
}

export interface FlagReference {
  kind: "flag";
  text: string;
  /** The program that the text passes it to, when it shows one. */
  program: string | null;
}

/** A word after a program's name, which may be one of its subcommands. */
export interface CommandReference {
  kind: "command";
  text: string;
  program: string;
}

export interface ScriptReference {
  kind: "script";
  text: string;
  runner: "package" | "make" | "just" | "composer" | "deno";
  /** The folder or workspace package in which the text says to run it. */
  place: string | null;
  /** As in `yarn tsc`, where the name may be an installed program. */
  mayBeProgram: boolean;
}

/** A name that a manifest declares. A `package` is installed or imported, and a `module` is a path in Go. */
export interface DependencyReference {
  kind: "dependency";
  text: string;
  role: "dependency" | "package" | "extra" | "module";
  /** The package that an extra is asked of, when the text shows one. */
  owner?: string;
  /** The wording leaves no doubt that it is this project's. */
  isStated?: boolean;
}

/** The lowest version of a runtime that the text says will do. */
export interface RequirementReference {
  kind: "requirement";
  text: string;
  runtime: string;
  /** The wording gives it for the whole project, and not for one of its features. */
  isStated: boolean;
}

export interface ValueReference {
  kind: "value";
  text: string;
  name: string;
  owner?: string | undefined;
  literal: string;
  /** The text calls it the default. */
  isDefault: boolean;
  /** Every literal that the line gives for this name. */
  literals: string[];
}

/** Words that a program may have printed. */
export interface MessageReference {
  kind: "message";
  text: string;
  /** A whole line of a listing, with whatever was filled into it. */
  isOutput?: boolean;
}
