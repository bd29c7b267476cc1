/** Something that a text names. `text` is how the text spells it. */
export type Reference =
  PathReference | LinkReference | SymbolReference | FlagReference | ScriptReference | ValueReference | MessageReference;

export interface PathReference {
  kind: "path";
  text: string;
  /** The installed package that a stack trace shows it in. */
  module?: string;
  /** Written as a path from the root, and so no piece of a stack trace and no bare name. */
  isExact?: boolean;
}

export interface LinkReference {
  kind: "link";
  text: string;
  /** Decoded; empty for a link within the same page. */
  target: string;
  anchor: string | null;
}

/** A name in capitals may turn out to be a variable of the environment. */
export interface SymbolReference {
  kind: "symbol";
  text: string;
  name: string;
  /** What stands before the last dot: a type, a module or just a variable. */
  owner: string | null;
  /** The file that the text says it is in, as written. */
  file: string | null;
  /** The module that the text imports it, or its owner, from. */
  module: string | null;
  /** Where the text has it. A name in an example or a command is weaker evidence than one that prose singles out. */
  setting: "prose" | "example" | "command";
}

export interface FlagReference {
  kind: "flag";
  text: string;
  /** The program that the text passes it to, when it shows one. */
  program: string | null;
}

export interface ScriptReference {
  kind: "script";
  text: string;
  runner: "package" | "make";
  /** The folder or workspace package in which the text says to run it. */
  place: string | null;
  /** As in `yarn tsc`, where the name may be an installed program. */
  mayBeProgram: boolean;
}

export interface ValueReference {
  kind: "value";
  text: string;
  name: string;
  owner: string | null;
  literal: string;
  /** Every literal that the line gives for this name. */
  literals: string[];
}

export interface MessageReference {
  kind: "message";
  text: string;
}

export interface Citation<R extends Reference = Reference> {
  reference: R;
  /** The file that holds the text. Null for a text from outside the repository, such as an issue. */
  home: string | null;
  /** The whole text, which shows what its names are about. */
  page: string;
}

/** When a citation was written, and in which file it stood then. */
export interface Origin {
  commit: string;
  home: string | null;
  /** The commit that last took the text to another folder. */
  movedIn?: string | undefined;
}

export interface Successor {
  /** What to write in place of the reference's text. */
  text: string;
  /** For a file or a folder, its path from the root. */
  path?: string;
  /** Safe to rewrite with nobody looking. */
  certain: boolean;
}

/** Why a citation that resolved when it was written does not resolve now. */
export interface Drift {
  kind: Reference["kind"] | "env";
  /** The bare identifier, or the path as the repository had it. */
  name: string;
  change: "removed" | "renamed" | "moved" | "changed";
  commit: string;
  /** The file that held it. */
  file: string;
  successor: Successor | null;
  /** A renamed definition's bare new name. */
  newName?: string;
  /** The file that holds a moved definition now. */
  movedTo?: string;
  /** The literal that a constant has now. */
  value?: string;
}
