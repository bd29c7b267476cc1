const wordsOf = (name: string) =>
  name
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_")
    .toLowerCase()
    .split(/[-_]+/)
    .filter(Boolean);

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);
export const kebabCase = (name: string) => wordsOf(name).join("-");
export const constantCase = (name: string) => wordsOf(name).join("_").toUpperCase();

const STYLES: Record<string, (name: string) => string> = {
  lowercase: (name) => name.toLowerCase(),
  UPPERCASE: (name) => name.toUpperCase(),
  PascalCase: (name) => wordsOf(name).map(capitalised).join(""),
  camelCase: (name) => wordsOf(name).reduce((joined, word) => joined + (joined ? capitalised(word) : word), ""),
  snake_case: (name) => wordsOf(name).join("_"),
  SCREAMING_SNAKE_CASE: constantCase,
  "kebab-case": kebabCase,
  "SCREAMING-KEBAB-CASE": (name) => kebabCase(name).toUpperCase(),
};

/** A name in one of the styles that serde and clap know. Any other style leaves it as it is. */
export function respell(name: string, style: string | undefined): string {
  return style && Object.hasOwn(STYLES, style) ? (STYLES[style]?.(name) ?? name) : name;
}
