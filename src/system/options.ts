import { z } from "zod";
import { splitWords } from "../text/words.ts";
import { only } from "./collections.ts";
import { SignalboxError } from "./errors.ts";

/** A command's options: a schema for each, under its name in the library. */
export type OptionShape = Record<string, z.ZodType>;

export type OptionsOf<Shape extends OptionShape> = z.input<z.ZodObject<Shape>> & {
  /** Any folder of the project. The current one by default. */
  cwd?: string | undefined;
};

/** Messages for options that do not go together. An entry is falsy when its rule does not apply. */
export type Conflicts = (string | false | 0 | null | undefined)[];

/** How the command line takes an option. The schema's description is its help. */
export interface Flag {
  /** As the help shows it: `--since <rev>`, or `[paths...]` for an argument. */
  usage: string;
  /** Ends the sentence "Give …" that refuses a bad value. */
  expects: string;
  /** Makes the value from what was typed, and from its value so far. What it cannot read it leaves as text. */
  fromText?(text: string, earlier: unknown): unknown;
  group?: string;
  hidden?: boolean;
}

export const flags = new WeakMap<z.ZodType, Flag>();

function register<Field extends z.ZodType>(field: Field, help: string | undefined, flag: Flag | undefined): Field {
  const copy = field.describe(help ?? "");
  if (flag) flags.set(copy, flag);
  return copy;
}

const of = <Value extends z.ZodType>(usage: string, help: string, value: Value, reading: Omit<Flag, "usage">) =>
  register(value.optional(), help, { usage, ...reading });

const numberIn = (pattern: RegExp) => (text: string) => (pattern.test(text) ? Number(text) : text);

/** Gathers the values of a flag that may be repeated. */
export const appended = (value: string | string[], earlier: unknown) => [earlier ?? [], value].flat();

export const either = (words: readonly string[]) => words.join(", ").replace(/, ([^,]*)$/, " or $1");

/** Each makes an option that may be left out. */
export const flag = {
  of,
  /** `--name` makes it true, and `--no-name` false. */
  on: (usage: string, help: string) => of(usage, help, z.boolean(), { expects: "true or false" }),
  text: (usage: string, help: string) => of(usage, help, z.string(), { expects: "text" }),
  list: (usage: string, help: string) =>
    of(usage, help, z.array(z.string()), { expects: "a list", fromText: appended }),
  number: (usage: string, help: string, least = 0) =>
    of(usage, help, z.number().min(least), {
      expects: `a number, ${least} or more`,
      fromText: numberIn(/^(\d+\.?\d*|\.\d+)$/),
    }),
  whole: (usage: string, help: string, least = 1) =>
    of(usage, help, z.int().min(least), { expects: `a whole number, ${least} or more`, fromText: numberIn(/^\d+$/) }),
  /** A line to split into words, or the words. No shell reads it. */
  command: (usage: string, help: string) =>
    of(usage, help, z.union([z.string().refine(splitWords), z.array(z.string())]), {
      expects: "a program and its arguments, with every quote closed",
    }),
  choice: <const Word extends string>(usage: string, help: string, words: readonly Word[]) =>
    of(usage, `${help}: ${either(words)}`, z.enum(words), { expects: either(words) }),
};

export function required<Value extends z.ZodType>(field: z.ZodOptional<Value>): Value {
  return register(field.unwrap(), field.description, flags.get(field));
}

/** A shared option, as one command presents it. */
export function amended<Field extends z.ZodType>(field: Field, change: Partial<Flag> & { help?: string }): Field {
  const known = flags.get(field);
  return register(field, change.help ?? field.description, known && { ...known, ...change });
}

/** Puts the flags under a heading of the help. */
export function group<Shape extends OptionShape>(heading: string, shape: Shape): Shape {
  const fields = Object.entries(shape).map(([name, field]) => [name, amended(field, { group: heading })]);
  return Object.fromEntries(fields);
}

/** What a message calls the option: `--since`, or `paths`. */
export function nameOf(key: string, field: z.ZodType | undefined): string {
  return (field && flags.get(field)?.usage.match(/--[\w-]+/)?.[0]) ?? key;
}

const isList = (field: z.ZodType) => (field instanceof z.ZodOptional ? field.unwrap() : field) instanceof z.ZodArray;

/**
 * The one check of options, whichever door they came through. Null counts as left out, and one value as a list of one.
 * Keys that the shape lacks, such as `signal`, pass unread.
 */
export function checkOptions<Options extends object>(
  { options: shape, conflicts }: { options: OptionShape; conflicts?(options: Options): Conflicts },
  given: Options,
): Options {
  const checked = { ...given } as Record<string, unknown>;
  for (const [key, field] of Object.entries(shape)) {
    const value = typeof checked[key] === "string" && isList(field) ? [checked[key]] : (checked[key] ?? undefined);
    if (!field.safeParse(value).success) {
      const problem =
        value === undefined ? "is missing" : `${JSON.stringify(only([value].flat()) ?? value)} is not understood`;
      throw new SignalboxError(`${nameOf(key, field)} ${problem}. Give ${flags.get(field)?.expects}.`);
    }
    if (key in checked) checked[key] = value;
  }
  const conflict = conflicts?.(checked as Options).find(Boolean);
  if (conflict) throw new SignalboxError(conflict);
  return checked as Options;
}

/** The gravest first. */
export const FAIL_LEVELS = ["blocker", "major", "minor", "nit", "info"] as const;
export type FailLevel = (typeof FAIL_LEVELS)[number];

const FAIL_WORDS = ["any", ...FAIL_LEVELS, "never"];

export const failOn = of(
  "--fail-on <severity>",
  `the least that exits 2: ${either(FAIL_WORDS)} (default: any)`,
  z.string().refine((word) => FAIL_WORDS.includes(word.trim().toLowerCase())),
  { expects: either(FAIL_WORDS), fromText: (text) => text.trim().toLowerCase() },
);

export const repo = flag.text("--repo <owner/name>", "the repository on GitHub");
