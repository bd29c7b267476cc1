import { isNearby, isSameFingerprint } from "../../findings/fingerprint.ts";
import { Git } from "../../git/git.ts";
import { type LedgerEntry, rejectedInReviews } from "../../project/review-ledger.ts";
import { readerOf } from "../../system/files.ts";
import { overlap } from "../../text/names.ts";
import type { Scan } from "../context.ts";
import { type Claim, isCandidate, setAside } from "../finding.ts";
import { askMatcher, SHOWN_TO_MATCHER } from "./matcher.ts";
import { Recogniser } from "./recogniser.ts";
import { wordsOf } from "./rule.ts";

type Rejection = LedgerEntry & { ledger: string };

/** What reviews have rejected: in the ledgers on disk, committed or not, and in those that only the base branch has. */
export function readRejections({ run, files }: Scan): Promise<Rejection[]> {
  return run.step("ledgers", async () => {
    const listing = ["ls-files", "-z", "--cached", "--others", "--", "plans"];
    const onDisk = (await new Git(run.root).ask(listing))?.split("\0") ?? [];
    const [committed, local] = await Promise.all([
      rejectedInReviews(files.read, files.entries.keys()),
      rejectedInReviews(readerOf(run.root), onDisk),
    ]);
    return [...new Map([...committed, ...local].map((entry) => [JSON.stringify(entry), entry])).values()];
  });
}

export async function withoutRejected(scan: Scan, findings: Claim[]): Promise<Claim[]> {
  const rejections = await readRejections(scan);
  if (rejections.length === 0) return findings;
  return scan.run.all(
    findings.map(async (finding) =>
      isCandidate(finding)
        ? compareWithLedgers(scan, await Recogniser.of(scan, finding, findings), rejections)
        : finding,
    ),
  );
}

async function compareWithLedgers(scan: Scan, { finding, files }: Recogniser, all: Rejection[]): Promise<Claim> {
  const rejectedAs = ({ ledger, finding_id, reason }: Rejection, matched_by: Claim["matched_by"]) =>
    setAside({ ...finding, matched_by }, "rejected", `it was rejected (${finding_id} in ${ledger}): ${reason}`);
  const same = all.find(({ fingerprint }) => fingerprint && isSameFingerprint(fingerprint, finding.fingerprint, files));
  if (same) return rejectedAs(same, "fingerprint");

  // A review's directions are not a scan's classes, so the same code is mostly for the matcher to judge.
  const words = wordsOf(finding.claim);
  const closeness = ({ fingerprint, claim }: Rejection) =>
    Number(fingerprint?.code === finding.fingerprint.code) + overlap(words, wordsOf(claim ?? ""));
  const isNear = ({ fingerprint, file }: Rejection) =>
    file !== null && (finding.paths.includes(file) || isNearby(fingerprint ?? { file }, finding.fingerprint, files));
  const nearby = all
    .filter(isNear)
    .sort((a, b) => closeness(b) - closeness(a))
    .slice(0, SHOWN_TO_MATCHER);
  const records = nearby.map(({ ledger, finding_id, file, line, claim, reason }) => ({
    id: `${ledger}#${finding_id}`,
    text: `${file}${line ? `:${line}` : ""}\n${claim ?? ""}\nRejected because: ${reason}`,
  }));
  const match = await askMatcher(scan, "ledgers", finding, records);
  if (match.status === "unknown") return setAside(finding, "match_unknown", "a review may have rejected it");
  const entry = match.status === "same" && nearby[records.findIndex(({ id }) => id === match.id)];
  return entry ? rejectedAs(entry, "matcher") : finding;
}
