import { stat } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import { requireServedHost } from "../../github/address.ts";
import { connectGitHub } from "../../github/client.ts";
import { failedWith } from "../../github/errors.ts";
import { getIssue } from "../../github/issues.ts";
import { unique } from "../../system/collections.ts";
import { SignalboxError } from "../../system/errors.ts";
import { isInside, readInside, readNamedFile } from "../../system/files.ts";
import type { OutcomeNotes } from "../../system/outcome.ts";
import { decode } from "../../text/decode.ts";
import { blocks } from "../../text/markdown.ts";
import { folderOf, joinInside } from "../../text/paths.ts";
import type { ReviewChoices } from "../options.ts";
import type { PullRequest } from "../pull-request/fetch.ts";
import type { Guidance, SourceText } from "./prepared.ts";
import type { Range } from "./range.ts";
import { fitted, type Rules } from "./rules.ts";

const LONGEST_SPEC = 60_000;
const ISSUE =
  /^(?:#?|([\w.-]+\/[\w.-]+)#|https?:\/\/([^/\s:]+)(?::\d+)?\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/)([1-9]\d{0,9})\/?$/;
const LOOKS_LIKE_PATH = /^\S*(?:[/\\]\S*|\.[a-z]{1,8})$|^\S*[/\\].*\.(?:md|txt)$/i;

export interface SpecSources {
  range: Range;
  rules: Rules;
  slug: string;
  pull: PullRequest | null;
  notes: OutcomeNotes;
}

/** What the change is meant to do: as named, else by its plan, else in its author's own words. */
export async function findSpec(
  choices: ReviewChoices,
  sources: SpecSources,
): Promise<Pick<Guidance, "spec" | "decisions">> {
  const { rules, slug, notes } = sources;
  const plan = `plans/${slug}`;
  const written =
    choices.spec === undefined
      ? await firstOf(rules, [`${plan}/design/refined.md`, `${plan}/design/raw.md`, `${plan}/raw.md`])
      : await namedSpec(choices.spec, choices, sources);
  const spec = written ?? (await authorsWords(sources));
  const folders = [...(written?.path ? [folderOf(written.path)] : []), `${plan}/design`, plan, "", "docs"];
  const decisions = await firstOf(
    rules,
    unique(folders).flatMap((folder) => joinInside(folder, "decisions.md") ?? []),
  );
  return {
    spec: spec && { ...fitted(spec, LONGEST_SPEC, notes), minimal: !written },
    decisions: decisions && fitted(decisions, LONGEST_SPEC, notes),
  };
}

async function firstOf(rules: Rules, paths: string[]): Promise<SourceText | null> {
  for (const path of paths) {
    const text = await rules.text(path);
    if (text?.trim()) return { source: path, path, text };
  }
  return null;
}

async function namedSpec(given: string, { repo }: ReviewChoices, sources: SpecSources): Promise<SourceText> {
  const file = await specFile(given, sources);
  if (file) return file;
  const [, short, host, inUrl, number] = ISSUE.exec(given.trim()) ?? [];
  if (number) {
    requireServedHost(host, "--spec");
    const github = await connectGitHub(sources.range.repository.git, { repo: short ?? inUrl ?? repo });
    const { title, body } = await getIssue(github, Number(number)).catch((error) => {
      if (!failedWith(error, "not-found")) throw error;
      throw new SignalboxError(
        `--spec: ${github.slug} has no issue ${number}. Check the number, and that the token can see it.`,
      );
    });
    return { source: `issue ${number}`, path: null, text: blocks(title, body) };
  }
  // A misspelt path must not become a spec of one word.
  if (LOOKS_LIKE_PATH.test(given.trim())) {
    throw new SignalboxError(
      `--spec ${given} is no file. Name a file or an issue's number, or say what the change should do.`,
    );
  }
  return { source: "the text of --spec", path: null, text: given };
}

/** Null when there is no such file. */
async function specFile(given: string, { range, rules, pull }: SpecSources): Promise<SourceText | null> {
  const { root, prefix } = range.repository;
  const absolute = resolve(root, prefix, given);
  const path = isInside(root, absolute) ? relative(root, absolute).replaceAll(sep, "/") : null;
  const stats = await stat(absolute).catch(() => null);
  if (stats?.isDirectory()) throw new SignalboxError(`--spec ${given} is a folder. Name a file in it.`);
  // The working tree may be the pull request's, whose links are not to be followed out of it.
  const fromDisk = () => stats && (pull && path ? readInside(root, path) : readNamedFile(absolute));
  const bytes = (pull && path ? await rules.read(path) : null) ?? (await fromDisk());
  if (!bytes) return null;
  const text = decode(bytes);
  if (text?.trim()) return { source: path ?? given, path, text };
  throw new SignalboxError(
    `--spec ${given} is ${text === null ? "not text" : "empty"}. Name a text file that says what the change should do.`,
  );
}

async function authorsWords({
  range: { repository, base, branchCommit },
  pull,
}: SpecSources): Promise<SourceText | null> {
  const log = ["log", "-z", "--reverse", "--no-merges", "--format=%B", `${base.forkPoint}..${branchCommit}`, "--"];
  const messages = unique((await repository.git.records(log)).map((message) => message.trim())).filter(Boolean);
  if (pull) {
    const body = pull.body.replace(/<!--.*?-->/gs, "").trim();
    return {
      source: `the text of pull request ${pull.number}`,
      path: null,
      text: blocks(pull.title, ...(body ? [body] : messages)),
    };
  }
  return messages.length > 0 ? { source: "the commit messages", path: null, text: messages.join("\n\n---\n\n") } : null;
}
