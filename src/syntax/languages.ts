import { baseName, extensionOf } from "../text/paths.ts";

export type Grammar =
  "typescript" | "tsx" | "javascript" | "python" | "go" | "rust" | "java" | "cpp" | "c-sharp" | "ruby" | "php" | "bash";

export type CommentStyle =
  "script" | "c" | "rust" | "php" | "python" | "hash" | "cmake" | "dashes" | "lisp" | "markup" | "none";

export interface Language {
  /** Null where definitions are guessed from whole words. */
  grammar: Grammar | null;
  comments: CommentStyle;
  /** False for configuration, data and markup, which can mention a name but define none. */
  isCode: boolean;
}

const TABLE: [extensions: string, grammar: Grammar | null, comments: CommentStyle, isCode: boolean][] = [
  ["ts mts cts", "typescript", "script", true],
  ["tsx", "tsx", "script", true],
  ["js mjs cjs jsx", "javascript", "script", true],
  ["py pyi", "python", "python", true],
  ["go", "go", "c", true],
  ["rs", "rust", "rust", true],
  ["java", "java", "c", true],
  ["c h cc cpp cxx hh hpp hxx cu", "cpp", "c", true],
  ["cs", "c-sharp", "c", true],
  ["rb rake gemspec", "ruby", "hash", true],
  ["php", "php", "php", true],
  ["sh bash zsh", "bash", "hash", true],
  ["vue svelte astro", null, "script", true],
  ["kt kts swift scala dart groovy m mm zig sol proto fs v", null, "c", true],
  ["pyx pxd bzl", null, "python", true],
  ["ex exs pl pm r jl nim cr ps1 psm1 fish tcl tf nix graphql gql coffee gd", null, "hash", true],
  ["lua hs elm sql", null, "dashes", true],
  ["clj cljs cljc el lisp rkt", null, "lisp", true],
  ["erl ml mli vim vb f90 bat cmd", null, "none", true],
  ["yml yaml toml ini cfg conf properties env mk service in", null, "hash", false],
  ["cmake", null, "cmake", false],
  ["json jsonc json5 css scss less gradle prisma", null, "c", false],
  ["html htm xml plist csproj erb ejs hbs j2 jinja tmpl tpl twig", null, "markup", false],
];

const BY_EXTENSION = new Map<string, Language>(
  TABLE.flatMap(([extensions, grammar, comments, isCode]) =>
    extensions.split(" ").map((extension): [string, Language] => [extension, { grammar, comments, isCode }]),
  ),
);

const BUILD_FILE =
  /^(?:(?:GNU)?makefile|justfile|procfile|meson(?:_options\.txt|\.options)|(?:dockerfile|\.env)(?:\..*)?|\.envrc)$/i;
const INTERPRETERS: [RegExp, string][] = [
  [/python|\buv\b/, "py"],
  [/\b(?:tsx|ts-node|deno|bun)\b/, "ts"],
  [/node/, "js"],
  [/ruby/, "rb"],
  [/php/, "php"],
  [/perl/, "pl"],
  [/sh\b/, "sh"],
];

/** By the file's name or, for a script with no extension, by the first line of `text`. */
export function languageOf(path: string, text = ""): Language | undefined {
  if (BUILD_FILE.test(baseName(path))) return BY_EXTENSION.get("mk");
  const extension = baseName(path) === "CMakeLists.txt" ? "cmake" : extensionOf(path);
  if (extension) return BY_EXTENSION.get(extension);
  const shebang = /^#!.*/.exec(text)?.[0] ?? "";
  return BY_EXTENSION.get(INTERPRETERS.find(([pattern]) => pattern.test(shebang))?.[1] ?? "");
}
