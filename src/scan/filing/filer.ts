import { setTimeout as sleep } from "node:timers/promises";
import { apiUrl } from "../../github/address.ts";
import type { GitHub } from "../../github/client.ts";
import { failedWith, GitHubError } from "../../github/errors.ts";
import { closeIssue, createIssue, getOwnIssue } from "../../github/issues.ts";
import { ensureLabels } from "../../github/repository.ts";
import { replaceScanMarker } from "../../github/scan-marker.ts";
import { unique } from "../../system/collections.ts";
import { LockTimeout, sharedLock, withLock } from "../../system/lock.ts";
import type { Scan } from "../context.ts";
import { compareWithIssues } from "../dedupe/compare.ts";
import { connect } from "../dedupe/dedupe.ts";
import { type KnownIssue, type KnownIssues, readKnownIssues } from "../dedupe/known-issues.ts";
import { Recogniser } from "../dedupe/recogniser.ts";
import { byPriority, type Candidate, type Claim, isCandidate, placeOf, setAside } from "../finding.ts";
import { issueFor, labelNamed, overLimit } from "./issue.ts";

/** How long GitHub is given to list an issue whose creation it did not confirm. */
const SETTLE_MS = 1000;

/** The only part of a scan that writes to GitHub. */
export class Filer {
  /** By finding id: the address of each issue that this run opened and left open. */
  readonly opened = new Map<string, { number: number; url: string }>();
  readonly #scan: Scan;
  readonly #first: KnownIssues;
  readonly #recognisers = new Map<Claim, Recogniser>();
  readonly #outcomes = new Map<Recogniser, Claim>();
  readonly #given: Claim[];
  #known: KnownIssues;

  constructor(scan: Scan, first: KnownIssues, findings: Claim[]) {
    this.#given = findings;
    this.#scan = scan;
    this.#first = first;
    this.#known = first;
  }

  /** Every finding as it stands now. The candidates that filing has not reached are unchanged. */
  get findings(): Claim[] {
    return this.#given.map((finding) => {
      const recogniser = this.#recognisers.get(finding);
      return (recogniser && this.#outcomes.get(recogniser)) ?? finding;
    });
  }

  /** False when a failure stopped the work. */
  async file(): Promise<boolean> {
    const { run } = this.#scan;
    const findings = this.#given;
    const concerned = findings.filter((finding) => isCandidate(finding) || finding.reason === "open").sort(byPriority);
    for (const finding of concerned) {
      const recogniser = await Recogniser.of(this.#scan, { ...finding, reason: null } as Candidate, findings);
      this.#recognisers.set(finding, recogniser);
      this.#outcomes.set(recogniser, finding);
    }
    const hasWork = [...this.#outcomes].some(
      ([recogniser, finding]) => isCandidate(finding) || this.#twinsOf(recogniser).length > 1,
    );
    const problem = hasWork ? await this.#fileUnderLock() : null;
    if (problem)
      run.notes.notChecked("filing", `${problem} \`signalbox resume ${run.id}\` goes on, and files nothing twice`);
    return problem === null;
  }

  async #fileUnderLock(): Promise<string | null> {
    const github = await connect(this.#scan);
    const { run } = this.#scan;
    // Named for the repository on GitHub, so that it holds across all its clones on this machine.
    const lock = sharedLock("scan", apiUrl().host, github.slug.toLowerCase());
    const onWait = () => run.phase("waiting for another scan to finish filing");
    const file = async () => {
      await this.#refresh(github);
      const fresh = await this.#compareAgain();
      await this.#createAll(github, fresh);
      // The lock does not span machines, so another scan may have filed the same defects meanwhile.
      if (this.opened.size > 0) await this.#refresh(github);
      for (const recogniser of this.#outcomes.keys()) await this.#closeTwins(github, recogniser);
    };
    try {
      await withLock(lock, { activity: "filing", minutes: 10, signal: run.signal, onWait }, file);
      return null;
    } catch (error) {
      if (error instanceof GitHubError || error instanceof LockTimeout) return error.message;
      throw error;
    }
  }

  async #refresh(github: GitHub): Promise<void> {
    this.#known = await readKnownIssues(github, [...this.#outcomes.keys()], this.#known);
  }

  /** The candidates that are still new, now that the issues are up to date. Each counts as opened if we did so before. */
  async #compareAgain(): Promise<[Recogniser, Candidate][]> {
    const compared = [...this.#outcomes].map(async ([recogniser, finding]): Promise<[Recogniser, Candidate][]> => {
      if (!isCandidate(finding)) return [];
      const own = this.#ownIssue(recogniser);
      if (own?.marker?.twin_of) this.#giveWay(recogniser, own.number, own.marker.twin_of);
      else if (own) this.#record(recogniser, { ...finding, regression_of: own.regressionOf }, own);
      if (own) return [];
      const outcome = await compareWithIssues(this.#scan, recogniser, this.#known.issues);
      this.#outcomes.set(recogniser, outcome);
      return isCandidate(outcome) ? [[recogniser, outcome]] : [];
    });
    return (await this.#scan.run.all(compared)).flat();
  }

  async #createAll(github: GitHub, fresh: [Recogniser, Candidate][]): Promise<void> {
    const { run, brief } = this.#scan;
    const room = Math.max(0, brief.maxIssues - this.opened.size);
    for (const [recogniser, finding] of fresh.slice(room)) this.#outcomes.set(recogniser, overLimit(finding, brief));
    const due = fresh
      .slice(0, room)
      .map(([recogniser, finding]) => ({ recogniser, finding, text: issueFor(this.#scan, finding) }));
    if (due.length === 0) return;

    await ensureLabels(github, unique(due.flatMap(({ text }) => text.labels)).map(labelNamed)).catch((error) => {
      if (!failedWith(error, "forbidden", "not-found")) throw error;
      run.notes.warn("The token may not create labels, so the issues may lack theirs.");
    });
    for (const { recogniser, finding, text } of due) {
      const create = async () => {
        const { number, html_url } = await createIssue(github, text);
        return { number, url: html_url };
      };
      try {
        const issue = await run.step(`open/${finding.finding_id}`, () =>
          create().catch((error) => this.#findAfterLostReply(github, recogniser, error)),
        );
        this.#record(recogniser, finding, issue);
      } catch (error) {
        if (!failedWith(error, "rejected")) throw error;
        run.notes.notChecked(`filing ${placeOf(finding)}`, error.message);
      }
    }
  }

  /** The request is never sent again, since it may have worked. */
  async #findAfterLostReply(
    github: GitHub,
    recogniser: Recogniser,
    error: unknown,
  ): Promise<{ number: number; url: string }> {
    if (!failedWith(error, "unavailable")) throw error;
    await sleep(SETTLE_MS, null, { signal: this.#scan.run.signal });
    await this.#refresh(github);
    const own = this.#ownIssue(recogniser);
    if (!own) throw error;
    return { number: own.number, url: own.url };
  }

  /** Of two open issues for one defect the higher-numbered goes, so two scans agree on which without a word. */
  async #closeTwins(github: GitHub, recogniser: Recogniser): Promise<void> {
    const [oldest, ...younger] = this.#twinsOf(recogniser);
    for (const twin of younger.filter(({ isOurs }) => isOurs)) {
      if (oldest) await this.#closeAsTwin(github, recogniser, twin, oldest.number);
    }
    const own = this.#ownIssue(recogniser);
    const outcome = this.#outcomes.get(recogniser) as Candidate;
    if (!own || !this.opened.has(outcome.finding_id)) return;
    // A resumed run files again what GitHub did not list yet, and is then its own twin.
    this.#record(recogniser, outcome, own);
    // The other scan may have quoted other lines, and so given its issue another fingerprint.
    const seenBefore = new Set(this.#first.issues.map(({ number }) => number));
    const rivals = this.#known.issues.filter(
      ({ number, state }) => state === "open" && number < own.number && !seenBefore.has(number),
    );
    const { reason, issue_number } = await compareWithIssues(this.#scan, recogniser, rivals);
    if (reason === "open" && issue_number) await this.#closeAsTwin(github, recogniser, own, issue_number);
  }

  async #closeAsTwin(github: GitHub, recogniser: Recogniser, twin: KnownIssue, original: number): Promise<void> {
    const written = (await getOwnIssue(github, twin.number)).body ?? "";
    const body = twin.marker ? replaceScanMarker(written, { ...twin.marker, twin_of: original }) : written;
    const note = `Duplicate of #${original}, which another scan filed at the same time.\n\n`;
    const close = (reason: "duplicate" | "not_planned") =>
      closeIssue(github, twin.number, reason, written.startsWith(note) ? body : note + body);
    const closed = await close("duplicate").catch((error) => {
      if (!failedWith(error, "rejected")) throw error;
    });
    // A server that does not know that reason refuses it, or records the twin as completed.
    if (closed?.state_reason !== "duplicate") await close("not_planned");
    if (twin.number === this.#ownIssue(recogniser)?.number) this.#giveWay(recogniser, twin.number, original);
    else this.#scan.run.notes.warn(`Closed #${twin.number}, a twin of #${original} that another scan left open.`);
  }

  #twinsOf(recogniser: Recogniser): KnownIssue[] {
    return this.#known.issues.filter((issue) => issue.state === "open" && recogniser.matchesFingerprint(issue));
  }

  #ownIssue(recogniser: Recogniser): KnownIssue | undefined {
    return this.#known.issues.find(
      (issue) => issue.marker?.run === this.#scan.run.id && recogniser.matchesFingerprint(issue),
    );
  }

  #record(recogniser: Recogniser, finding: Candidate, { number, url }: { number: number; url: string }): void {
    this.opened.set(finding.finding_id, { number, url });
    this.#outcomes.set(recogniser, { ...finding, issue_number: number });
  }

  #giveWay(recogniser: Recogniser, ours: number, original: number): void {
    this.opened.delete(recogniser.finding.finding_id);
    const why = `#${original} was filed at the same time, so our #${ours} was closed`;
    this.#outcomes.set(recogniser, setAside({ ...recogniser.finding, issue_number: original }, "twin", why));
  }
}
