import { excerpt } from "../../recover/transcript/text.ts";

const MOST_ITEMS = 8;

/** Someone else's text, as one line in quotes that it cannot close, with no secrets. */
export function quote(text: string, length = 200): string {
  return JSON.stringify(excerpt(text, length));
}

/** Nothing when there are no items. `seeAll` is the command that shows those which do not fit. */
export function listUnder(heading: string, items: string[], seeAll?: string): string[] {
  const rest = items.length - MOST_ITEMS;
  const more = rest > 0 ? [`and ${rest} more${seeAll ? `: run \`${seeAll}\`` : ""}`] : [];
  return items.length > 0 ? [heading, ...[...items.slice(0, MOST_ITEMS), ...more].map((item) => `- ${item}`)] : [];
}
