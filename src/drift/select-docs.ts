import type { History } from "../git/history.ts";
import { TOO_LARGE } from "../git/objects.ts";
import { isRegular } from "../git/tree.ts";
import { isMarkdown, isOwnRecord, roleOf } from "../project/file-roles.ts";
import { globMatcher } from "../project/globs.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { decode } from "../text/decode.ts";
import { isUnder } from "../text/paths.ts";
import { isRecordOfThePast } from "./past-records.ts";

const TEST_DATA = /(?:^|\/)(?:fixtures?|__fixtures__|testdata|__snapshots__)\//;

const OUR_SKILL = /^\.(?:claude|agents)\/skills\/signalbox-(?:check|recheck|recover|review|scan)\/SKILL\.md$/;

export interface DocScope {
  /** Files and folders that the user named, from the root. Empty for the whole repository. */
  paths: string[];
  ignore: string[];
}

export interface Doc {
  path: string;
  text: string;
  /** Named by the user, and so read in full whatever it is. */
  isNamed: boolean;
}

/** A reader for each doc in scope. It gives null, with a note, for one that is left out by rule. */
export async function selectDocs(
  history: History,
  scope: DocScope,
  notes: OutcomeNotes,
): Promise<(() => Promise<Doc | null>)[]> {
  const isIgnored = await globMatcher(scope.ignore);
  const folders = scope.paths.length > 0 ? scope.paths.toSorted((a, b) => b.length - a.length) : [""];
  return [...history.files].flatMap(([path, entry]) => {
    const folder = folders.find((named) => isUnder(named, path));
    if (folder === undefined || !isMarkdown(path) || !isRegular(entry) || isOwnRecord(path)) return [];
    const isNamed = folder === path;
    // Rules look only below what was named, so naming a folder of ADRs checks them.
    const below = path.slice(folder ? folder.length + 1 : 0);
    const skip = (why: string) => {
      notes.skipped(path, why);
      return null;
    };
    return async () => {
      if (!isNamed && isIgnored(path)) return skip("it matches an ignore glob");
      if (!isNamed && OUR_SKILL.test(path)) return skip("it is a skill of signalbox, and not about this project");
      if (roleOf(below) === "vendored" || TEST_DATA.test(below)) return skip("it is vendored or test data");
      const bytes = await history.objects.bytes(entry.id);
      const text = bytes && decode(bytes);
      if (text === null) return skip(bytes ? "it is not text" : TOO_LARGE);
      if (isRecordOfThePast(below, text)) return skip("it is a record of the past. Name it as PATH to check it");
      return { path, text, isNamed };
    };
  });
}
