import { z } from "zod";
import { DRIFT_KINDS } from "../project/drift-kinds.ts";
import { appended, type Conflicts, either, flag, group, type OptionsOf } from "../system/options.ts";

const kindsFlag = (usage: string, help: string) =>
  flag.of(usage, `${help} (repeatable, or with commas)`, z.array(z.enum(DRIFT_KINDS)), {
    expects: either(DRIFT_KINDS),
    fromText: (names, earlier) => appended(names.toLowerCase().match(/[^\s,]+/g) ?? "", earlier),
  });

export const checkOptions = {
  paths: flag.list("[paths...]", "only the docs here, and the specs anchored here"),
  since: flag.text(
    "--since <rev>",
    "only drift caused after this revision; `auto` finds the base of a CI job or a branch",
  ),
  staged: flag.on("--staged", "judge the index, and only what it changes: the line for a git hook"),
  at: flag.text("--at <rev>", "check this revision in place of the working tree"),
  specsOnly: flag.on("--specs", "check .shadowrepo/ alone"),
  deadLinks: flag.on("--dead-links", "report every relative link that leads nowhere, even one that never led anywhere"),
  cache: flag.on("--no-cache", "neither read nor write the cache"),
  fix: flag.on("--fix", "rewrite the renames in docs that are certain"),
  dryRun: flag.on("--dry-run", "with --fix, print the diff and write nothing"),
  excerpts: flag.on("--excerpts", "add the doc's lines and the commit's to each finding, as a page does"),
  ...group("What counts:", {
    ignore: flag.list("--ignore <glob>", "leave out matching docs (repeatable)"),
    kinds: kindsFlag("--kind <kinds>", `only these: ${DRIFT_KINDS.join(", ")}`),
    ignoreKinds: kindsFlag("--ignore-kind <kinds>", "all but these"),
    ignoreNames: flag.list("--ignore-name <name>", "drop findings about this name; * stands for any text (repeatable)"),
    baseline: flag.text("--baseline <file>", "findings that this file lists do not fail; empty for none"),
    writeBaseline: flag.text(
      "--write-baseline <file>",
      "list today's findings in this file, so that only new ones fail",
    ),
    all: flag.on("--all", "also print the findings that are only possible, and those that are suppressed"),
  }),
};
export type CheckOptions = OptionsOf<typeof checkOptions>;

/** Whether only some docs or some commits are looked at, so that a finding which is not seen may still be there. */
export function isPartial({ paths = [], since, staged, specsOnly }: CheckOptions): boolean {
  return paths.length > 0 || since !== undefined || !!staged || !!specsOnly;
}

export function checkConflicts(options: CheckOptions): Conflicts {
  const { staged, at, fix, dryRun, writeBaseline } = options;
  return [
    staged && at !== undefined && "--staged judges the index, and --at a commit. Leave one out.",
    dryRun && !fix && "--dry-run shows what --fix would do. Add --fix.",
    writeBaseline?.trim() === "" && "--write-baseline is empty. Name a file.",
    writeBaseline && dryRun && "--dry-run writes nothing. Leave it out, or leave out --write-baseline.",
    writeBaseline &&
      isPartial(options) &&
      "A baseline covers every doc and all of history. Leave out PATH, --since, --staged and --specs.",
  ];
}
