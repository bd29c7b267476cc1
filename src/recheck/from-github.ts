import type { Git } from "../git/git.ts";
import { findSlug, remoteOf, requireServedHost } from "../github/address.ts";
import type { GitHub } from "../github/client.ts";
import { failedWith, GitHubError } from "../github/errors.ts";
import { getOwnIssue, listIssues } from "../github/issues.ts";
import { only, unique } from "../system/collections.ts";
import { SignalboxError } from "../system/errors.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { fromGitHub, type Subject } from "./subject.ts";

const NUMBER = /^#?(\d{1,15})$/;
const ISSUE_URL = /^https?:\/\/([^/:]+)(?::\d+)?\/([\w-]+\/[\w.-]+)\/(?:issues|pull)\/(\d{1,15})\/?(?:[?#].*)?$/;

export interface Named {
  numbers: number[];
  /** The repository that URLs among them name. */
  slug: string | undefined;
}

export function parseIssueNames(names: (string | number)[]): Named {
  const slugs: string[] = [];
  const numbers = names.map((name) => {
    const [, host, slug, inUrl] = ISSUE_URL.exec(String(name)) ?? [];
    const number = Number(inUrl ?? NUMBER.exec(String(name))?.[1]);
    if (!number) {
      const isFile = /^-$|^(?!https?:).*\.[a-z]+$/i.test(String(name));
      const remedy = isFile ? `To read it as a file, pass --from ${name}` : "Write 42, '#42' or the issue's URL";
      throw new SignalboxError(`"${name}" names no issue. ${remedy}.`);
    }
    requireServedHost(host, "That issue");
    if (slug) slugs.push(slug.toLowerCase());
    return number;
  });
  if (unique(slugs).length > 1)
    throw new SignalboxError("These issues are in different repositories. Check one at a time.");
  return { numbers: unique(numbers), slug: slugs[0] };
}

/** An issue's URL picks the repository, as long as the code at hand may be that repository's. */
export async function chooseRepository(git: Git, flag: string | undefined, inUrl: string | undefined) {
  const local = await findSlug(git, flag);
  if (!inUrl || !local || local.toLowerCase() === inUrl || (!flag && (await remoteOf(git, inUrl))))
    return inUrl ?? flag;
  throw new SignalboxError(
    `That issue is in ${inUrl}, but this is ${local}. Run this in its clone, or pass --repo ${inUrl}.`,
  );
}

export async function fetchNamed(github: GitHub, numbers: number[], notes: OutcomeNotes): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const number of numbers) {
    const issue = await getOwnIssue(github, number).catch((error) => {
      if (!(error instanceof GitHubError)) throw error;
      if (failedWith(error, "not-found") && only(numbers)) throw new SignalboxError(`issue #${number} not found.`);
      if (failedWith(error, "moved") && only(numbers)) throw error;
      notes.notChecked(`#${number}`, error.message);
    });
    if (issue?.pull_request) throw new SignalboxError(`#${number} is a pull request. Name an issue.`);
    if (issue?.state === "closed") notes.warn(`Issue #${number} is already closed.`);
    if (issue) subjects.push(fromGitHub(issue));
  }
  return subjects;
}

/** As many of the open issues as could be listed. */
export async function fetchOpen(
  github: GitHub,
  labels: string[],
  notes: OutcomeNotes,
  onPage: (count: number) => void,
) {
  const subjects = new Map<number, Subject>();
  try {
    for await (const page of listIssues(github, { state: "open", labels })) {
      for (const issue of page) subjects.set(issue.number, fromGitHub(issue));
      onPage(subjects.size);
    }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error;
    const what =
      subjects.size > 0 ? `the open issues after the first ${subjects.size}` : `the open issues of ${github.slug}`;
    notes.notChecked(what, error.message);
  }
  return [...subjects.values()];
}
