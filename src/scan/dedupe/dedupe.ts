import { connectGitHub, type GitHub } from "../../github/client.ts";
import { GitHubError } from "../../github/errors.ts";
import { getRepository } from "../../github/repository.ts";
import type { Scan } from "../context.ts";
import { type Claim, isCandidate } from "../finding.ts";
import { compareWithIssues } from "./compare.ts";
import { type KnownIssues, readKnownIssues } from "./known-issues.ts";
import { Recogniser } from "./recogniser.ts";
import { withoutRejected } from "./rejected.ts";

/** The repository's issues as they were first read. */
export interface FiledIssues extends KnownIssues {
  isPublic: boolean;
}

export interface Deduped {
  findings: Claim[];
  /** Null when there was no candidate to look for, or the issues could not all be read. */
  filed: FiledIssues | null;
  checked: boolean;
}

/** Sets aside what is already filed, or was declined, before a refuter is paid for it. */
export async function dedupe(scan: Scan, aggregated: Claim[]): Promise<Deduped> {
  const { run } = scan;
  const findings = await withoutRejected(scan, aggregated);
  const recognisers = await run.all(
    findings.filter(isCandidate).map((finding) => Recogniser.of(scan, finding, findings)),
  );
  if (recognisers.length === 0) return { findings, filed: null, checked: true };
  const filed = await readFiled(scan, recognisers);
  if (!filed) return { findings, filed, checked: false };
  const compared = await run.all(recognisers.map((recogniser) => compareWithIssues(scan, recogniser, filed.issues)));
  return { findings: [...compared, ...findings.filter((finding) => !isCandidate(finding))], filed, checked: true };
}

export function connect({ run, brief }: Scan): Promise<GitHub> {
  const announce = (message: string) => run.phase(message);
  return connectGitHub(run.git, { repo: brief.slug ?? undefined, signal: run.signal, announce });
}

async function readFiled(scan: Scan, recognisers: Recogniser[]): Promise<FiledIssues | null> {
  const { run, brief } = scan;
  const giveUp = (cause: string) => {
    const effect = brief.live
      ? `Nothing was filed: \`signalbox resume ${run.id}\` goes on`
      : "Some may be filed already";
    run.notes.notChecked("duplicates", `the findings were not checked against existing issues. ${cause} ${effect}`);
    return null;
  };
  if (!brief.slug) return giveUp("No remote points at GitHub: name the repository with --repo owner/name.");
  const read = async () => {
    const github = await connect(scan);
    const isPublic = !(await getRepository(github)).private;
    return { ...(await readKnownIssues(github, recognisers)), isPublic };
  };
  try {
    return await run.step("issues", read, { input: recognisers.map(({ finding }) => finding.finding_id) });
  } catch (error) {
    if (error instanceof GitHubError) return giveUp(error.message);
    throw error;
  }
}
