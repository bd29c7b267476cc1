import { isSameRepository, isServedHost } from "../github/address.ts";

/** An issue or pull request that a text points to. `slug` is null for one in the same repository, and starts with the host for one on another server. */
export interface IssueLink {
  slug: string | null;
  number: number;
}

const LINK = String.raw`(?:([\w-]+/[\w.-]+)?#|GH-|https?://([^/\s:]+)(?::\d+)?/([\w-]+/[\w.-]+)/(?:issues|pull)/)(\d{1,15})\b`;

const NEGATION = "(?:\\bnot|n't|\\bno longer) ";

export function linkText({ slug, number }: IssueLink): string {
  return `${slug ?? ""}#${number}`;
}

/** The links that follow one of the keywords. With `inLists`, "#1, #2 and #3" counts whole. */
export function linksAfter(keywords: string, text: string, ownSlug: string | null, inLists: boolean): IssueLink[] {
  const more = inLists ? String.raw`(?:(?:,? and|,| &)?\s{1,8}(?:[-*] (?:\[.\] )?)?${LINK}|,${LINK})*` : "";
  const lead = inLists ? String.raw`[:*_]*\s*(?:[-*] (?:\[.\] )?)?` : ":? +";
  const phrases =
    text.match(new RegExp(String.raw`\b(?<!${NEGATION})(?:${keywords})${lead}${LINK}${more}`, "gi")) ?? [];
  return phrases.flatMap((phrase) =>
    [...phrase.matchAll(new RegExp(LINK, "gi"))].map(([, named, host, inUrl, number]) => {
      const slug = named ?? inUrl ?? null;
      if (isSameRepository(slug, ownSlug)) return { slug: null, number: Number(number) };
      return { slug: host && !isServedHost(host) ? `${host}/${slug}` : slug, number: Number(number) };
    }),
  );
}
