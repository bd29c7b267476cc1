/**
 * - `function`, `type`, `variable`: definitions, with members, macros and enum cases.
 * - `parameter`: of the function in `owner`, or an option that it destructures or reads from its options.
 * - `key`: a setting, from a struct tag, serde, a schema, a defaults object or a look-up by string.
 * - `registered`: a name given by string to a tool, rule, event or template function.
 * - `command`: a subcommand. `flag`: with its dashes. `env`: a variable that is read from the environment.
 * - `switch`: a macro or build option that the code tests and its users set, as with `#ifdef` and CMake's `option`.
 * - `script`: a package's script or a make target, with its command as `value` and its runner as `owner`.
 * - `dependency`, `extra`, `package`, `program`: what a manifest needs, and what it offers by name.
 * - `requirement`: a runtime such as `node`, `python`, `go` or `rust`, with the lowest version allowed as `value`.
 */
export type OfferKind =
  | "function"
  | "type"
  | "variable"
  | "parameter"
  | "key"
  | "registered"
  | "command"
  | "flag"
  | "env"
  | "switch"
  | "script"
  | "dependency"
  | "extra"
  | "package"
  | "program"
  | "requirement";

/** A name that a file gives to the people who use or work on the project. Using another's name offers nothing. */
export interface Offer {
  name: string;
  kind: OfferKind;
  /** The type, object, function or table that holds it. */
  owner?: string;
  /** Absent for a public name. `local` is a function or type inside a function; a local variable is no offer. */
  visibility?: "private" | "local";
  /** Counts from 1. */
  line: number;
  /** The source text of its value or default, when that is short. */
  value?: string;
  /** A type's supertypes. */
  bases?: string[];
  /** A function that takes any keyword, as with `**kwargs`. */
  isOpen?: true;
  /** Derived by a rule and not spelled in the file, as `--dry-run` from `dry_run` or `setLabel` from `var label`. Holds that spelling. */
  from?: string;
  /** The file only passes the name on, from this module. Its deprecation and members are known where it is defined. */
  reexportOf?: string;
  deprecated?: { successor: string | null };
}

/** A pure function of one file's name and text. */
export interface Offers {
  offers: Offer[];
  /** The modules that it imports, as written. */
  imports: string[];
  /** Its header says that a program wrote it. */
  isGenerated: boolean;
}
