import { type FilesNow, type Fingerprint, isNearby, isSameFingerprint } from "../../findings/fingerprint.ts";
import type { ScanMarker } from "../../github/scan-marker.ts";
import { unique } from "../../system/collections.ts";
import { escapeRegExp, overlap } from "../../text/names.ts";
import { baseName } from "../../text/paths.ts";
import type { Scan } from "../context.ts";
import type { Candidate, Claim } from "../finding.ts";
import { isDuplicateByRule, type RuleIssue, wordsOf } from "./rule.ts";

/** What a finding is compared with. */
export interface Comparable extends RuleIssue {
  number: number;
  /** Null also when its author is not trusted. */
  marker: ScanMarker | null;
}

/** How much each sign that an issue is about the same code counts, on top of the likeness of the words (0 to 1). */
const WEIGHTS = { sameCode: 1, file: 0.25, definition: 0.25, sameType: 0.1 };

/** A finding that was set aside for one of these may be the same defect as a candidate. */
const NOT_TOLD_APART: Claim["reason"][] = ["repeat", "confidence", "nit", "out_of_scope", "match_unknown"];

/** A candidate, with what it takes to recognise it in an older text. */
export class Recogniser {
  readonly finding: Candidate;
  readonly files: FilesNow;
  readonly #threshold: number;
  readonly #words: Set<string>;
  readonly #fileNames: RegExp;
  readonly #definitionName: RegExp | null;
  readonly #commit: string;
  readonly #otherDefects: Fingerprint[];

  /** `all` are the scan's findings, this one among them. */
  static async of(scan: Scan, finding: Candidate, all: Claim[]): Promise<Recogniser> {
    const { file } = finding;
    const former = await scan.run.step("former-names", () => formerNames(scan, file), { input: file });
    return new Recogniser(scan, finding, former, all);
  }

  private constructor({ run, files, brief }: Scan, finding: Candidate, former: string[], all: Claim[]) {
    this.finding = finding;
    this.#commit = run.commit;
    this.#otherDefects = all
      .filter(({ finding_id }) => finding_id !== finding.finding_id)
      .filter(({ reason }) => !NOT_TOLD_APART.includes(reason))
      .flatMap(({ fingerprint }) => fingerprint ?? []);
    this.files = {
      exists: (path) => files.entries.has(path),
      renames: new Map(former.map((path) => [path, finding.file])),
    };
    this.#threshold = brief.policy.similarity;
    this.#words = wordsOf(finding.claim);
    this.#fileNames = wholeWords([...finding.paths, ...former].map(baseName));
    const definition = finding.fingerprint.definition?.split(".").at(-1);
    this.#definitionName = definition ? wholeWords([definition]) : null;
  }

  matchesFingerprint({ marker }: Comparable): boolean {
    return marker !== null && isSameFingerprint(marker, this.finding.fingerprint, this.files);
  }

  /** An issue whose marker names other code is left to the matcher: two defects of one function read much alike. */
  matchesRule(issue: Comparable): boolean {
    return issue.marker === null && isDuplicateByRule(this.finding, issue, this.#threshold);
  }

  /** The issues that name the same file or definition, the likeliest first. */
  likeliest<T extends Comparable>(issues: T[], most: number): T[] {
    return issues
      .map((issue) => ({ issue, score: this.closeness(issue) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || b.issue.number - a.issue.number)
      .slice(0, most)
      .map(({ issue }) => issue);
  }

  /** An issue that was filed at this very commit for another of this scan's findings needs no matcher. */
  #isAboutAnother(marker: ScanMarker | null): boolean {
    return (
      marker?.commit === this.#commit && this.#otherDefects.some((one) => isSameFingerprint(marker, one, this.files))
    );
  }

  /** 0 for an issue that names neither the file nor the definition, or is known to be about another defect. */
  closeness({ title, body, marker }: Comparable): number {
    if (this.#isAboutAnother(marker)) return 0;
    const { fingerprint } = this.finding;
    const text = `${title}\n${body}`;
    const isMarkedHere = marker !== null && isNearby(marker, fingerprint, this.files);
    const signs = {
      file: isMarkedHere || this.#fileNames.test(text),
      definition: isMarkedHere ? marker.definition === fingerprint.definition : this.#definitionName?.test(text),
      sameCode: isMarkedHere && marker.code === fingerprint.code,
      sameType: marker?.type === fingerprint.type,
    };
    if (!signs.file && !signs.definition) return 0;
    const present = Object.entries(WEIGHTS).filter(([sign]) => signs[sign as keyof typeof signs]);
    return present.reduce((sum, [, weight]) => sum + weight, overlap(this.#words, wordsOf(text.slice(0, 500))));
  }
}

function wholeWords(words: string[]): RegExp {
  const escaped = unique(words).map(escapeRegExp);
  return new RegExp(`(?<![\\w-])(?:${escaped.join("|")})(?!\\w)`);
}

/** The paths that the file had before it was renamed, as far as this clone's history goes. */
async function formerNames({ run }: Scan, file: string): Promise<string[]> {
  const renames = ["--follow", "--find-renames=30%", "--diff-filter=R", "--name-status", "--format=", "-z"];
  const fields = await run.git.records(["log", ...renames, run.commit, "--", file]);
  // Each rename is three fields: its status, the old path and the new.
  return unique(fields.filter((_field, index) => index % 3 === 1));
}
