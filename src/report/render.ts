import type { Report } from "./report.ts";

interface Drawing {
  /** That of a `--report-file` in this format, if there can be one. */
  extension?: string;
  load(): Promise<{ render(report: Report, isColoured: boolean): string }>;
}

/** Every format but JSON, which is the result itself. */
const DRAWINGS = {
  text: { load: () => import("./formats/text.ts") },
  markdown: { extension: ".md", load: () => import("./formats/markdown.ts") },
  html: { extension: ".html", load: () => import("./formats/html.ts") },
  sarif: { extension: ".sarif", load: () => import("./formats/sarif.ts") },
  github: { load: () => import("./formats/annotations.ts") },
} satisfies Record<string, Drawing>;

export type Format = "json" | keyof typeof DRAWINGS;

/** Every result has these. */
export const PLAIN_FORMATS: readonly Format[] = ["text", "json", "markdown"];

/** A report with a banner and alerts has the rest too. */
export const LOCATED_FORMATS = (Object.keys(DRAWINGS) as Format[]).filter((format) => !PLAIN_FORMATS.includes(format));

export function extensionOf(format: Format): string | undefined {
  return format === "json" ? ".json" : (DRAWINGS[format] as Drawing).extension;
}

export async function render(report: Report, format: keyof typeof DRAWINGS, isColoured = false): Promise<string> {
  return (await (DRAWINGS[format] as Drawing).load()).render(report, isColoured);
}
