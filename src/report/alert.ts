/** A kind of alert. Code scanning tracks an alert by its rule, so an id never changes. */
export interface Rule {
  id: string;
  title: string;
  help: string;
}

export interface Place {
  /** From the repository's root. */
  file: string;
  line?: number | null;
  endLine?: number | null;
  column?: number;
}

/** A finding of any command, as SARIF and GitHub's annotations show it. */
export interface Alert {
  rule: Rule;
  level: "error" | "warning" | "note";
  message: string;
  /** Null for what is about no file, such as an issue. */
  place: Place | null;
  /** What makes it the same alert in another run: never a line number, a commit or a model's wording. */
  identity: unknown[];
  /** Facts for a program that reads the SARIF. */
  properties: Record<string, string | number | null>;
}

/** Joins the lines that apply. */
export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
