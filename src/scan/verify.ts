import { type ProjectCommands, resolveCommands } from "../findings/commands.ts";
import { statementOf } from "../findings/finding.ts";
import { refute } from "../findings/refute.ts";
import refuterPrompt from "../findings/refuter.md";
import { SignalboxError } from "../system/errors.ts";
import { redactData } from "../text/redact.ts";
import { fillTemplate } from "../text/template.ts";
import { secretsAround, withoutSharedSecrets } from "./cite.ts";
import type { Scan } from "./context.ts";
import { type Candidate, type Claim, isCandidate, SEVERITIES, setAside, withSaneSeverity } from "./finding.ts";
import refuterContext from "./refuter-context.md";

/** A refuter's verdict as it is kept. */
interface KeptRefutation extends Pick<Claim, "verdict" | "proof" | "probe" | "probe_output"> {
  severity: keyof typeof SEVERITIES | null;
  reason: string;
  /** The tree of the commit that was judged. */
  tree: string;
}

/** Throws if probes could not be run, so that no job is paid for first. */
export async function requireProbeSandbox({ run }: Scan): Promise<void> {
  const problem = await run.workspace.sandboxProblem();
  if (problem) throw new SignalboxError(`${problem} With --no-refute, no code is run.`);
}

/** Has a fresh refuter try to disprove each candidate that has not faced one. */
export async function verify(scan: Scan, findings: Claim[]): Promise<Claim[]> {
  const isDue = (finding: Claim): finding is Candidate => isCandidate(finding) && finding.stage === "claimed";
  if (!scan.brief.refute || !findings.some(isDue)) return findings;
  await requireProbeSandbox(scan);
  const tree = (await scan.run.git.run(["rev-parse", `${scan.run.commit}^{tree}`])).trim();
  const heard = await scan.run.all(
    findings.map(async (finding) =>
      isDue(finding) ? judged(finding, await refutationOf(scan, finding, tree)) : finding,
    ),
  );
  return withoutSharedSecrets(heard, scan.files);
}

async function refutationOf(scan: Scan, finding: Candidate, tree: string): Promise<KeptRefutation> {
  const { run, files, cache } = scan;
  const { paths, type } = finding;
  const commands = await commandsFor(scan, paths);
  const context = fillTemplate(refuterContext, { type, paths: JSON.stringify(paths) }).trim();
  const blobs = paths.map((path) => files.entries.get(path)?.id);
  const slot = cache.slot<KeptRefutation>("refuter", [refuterPrompt, statementOf(finding), context, commands, blobs]);
  // What is about to be filed has to hold for this very tree. What was set aside stays so while its files do.
  const kept = await slot.read((earlier) => earlier.verdict !== "confirmed" || earlier.tree === tree);
  if (kept) return kept;

  const said = await refute(run, finding, { base: null, commands, severities: SEVERITIES, context });
  const proved = said.proof === "executed";
  const words = {
    reason: said.reason,
    probe: proved ? said.probe : null,
    probe_output: proved ? (said.probe_result?.output ?? null) : null,
  };
  const verdict: KeptRefutation = {
    ...redactData(words, await secretsAround(finding, files)),
    verdict: said.verdict,
    proof: said.proof,
    severity: said.severity as KeptRefutation["severity"],
    tree,
  };
  if (said.answered) await slot.write(verdict);
  return verdict;
}

function commandsFor({ run, brief, files }: Scan, paths: string[]): Promise<ProjectCommands> {
  const sources = { root: run.root, config: brief.config, files, paths };
  return run.step("commands", () => resolveCommands(sources, { setupNetwork: brief.setupNetwork }), { input: paths });
}

function judged(finding: Candidate, { verdict, proof, probe, probe_output, severity, reason }: KeptRefutation): Claim {
  const heard: Claim = { ...finding, stage: "judged", verdict, proof, probe, probe_output };
  if (verdict === "debunked" || verdict === "unverified") return setAside(heard, verdict, reason);
  // The refuter ran or traced the trigger, and may have corrected it, so its account is the one to file.
  return withSaneSeverity({ ...heard, severity: severity ?? finding.severity, trigger: reason });
}
