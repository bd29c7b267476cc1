export interface FrontMatter {
  language: "yaml" | "toml";
  /** The start of the text, up to the end of the closing fence. */
  whole: string;
  /** What stands between the fences. It begins with the first fence's line end, so its line numbers are the text's. */
  source: string;
}

const YAML = /^---[ \t]*(\n[\s\S]*?)??\n(?:---|\.\.\.)[ \t]*(?=\n|$)/;
const TOML = /^\+\+\+[ \t]*(\n[\s\S]*?)??\n\+\+\+[ \t]*(?=\n|$)/;

/** The block of settings with which a text opens: YAML between two `---`, or TOML between two `+++`. */
export function findFrontMatter(text: string): FrontMatter | null {
  const language = text.startsWith("+++") ? "toml" : "yaml";
  const [whole, source = ""] = (language === "toml" ? TOML : YAML).exec(text) ?? [];
  return whole ? { language, whole, source } : null;
}
