import type { CommandOptions, ProjectCommands } from "../../findings/commands.ts";
import type { TreeRequest } from "../../findings/fix/request.ts";
import { withTreeRequest } from "../../findings/fix/request.ts";
import type { Repository } from "../../git/repository.ts";
import { isAncestor, openRepository } from "../../git/repository.ts";
import { SignalboxError } from "../../system/errors.ts";
import type { ReviewFinding } from "../finding.ts";
import type { RoundsOptions } from "../options.ts";
import type { ReviewResult } from "../result.ts";
import type { Rounds } from "../rounds.ts";
import { findRounds, readRounds, withRoundsLock, writeRound } from "../rounds.ts";

export interface RoundOptions extends RoundsOptions {
  /** By default, the latest. */
  round?: number | undefined;
}

export type StoredRound = ReviewResult & { round: number };

export interface OpenRound {
  repository: Repository;
  rounds: Rounds;
  round: StoredRound;
}

export async function openRound(options: RoundOptions): Promise<OpenRound> {
  const repository = await openRepository(options.cwd ?? ".");
  const rounds = await findRounds(repository, options);
  return { repository, rounds, round: await readRound(rounds, options.round) };
}

export async function readRound(rounds: Rounds, number: number | undefined): Promise<StoredRound> {
  const found = (await readRounds(rounds)).findLast(({ round }) => number === undefined || round === number);
  if (found?.round) return { ...found, round: found.round };
  throw new SignalboxError(
    `${rounds.path ?? rounds.folder} has no round${number ? ` ${number}` : ""}. Run \`signalbox review\` first, or give the --out, --slug or --pr that it had.`,
  );
}

export function requireFinding({ round, findings }: StoredRound, id: string): ReviewFinding {
  const finding = findings.find(({ finding_id }) => finding_id.toLowerCase() === id.toLowerCase());
  if (finding) return finding;
  const ids = findings.slice(0, 12).map(({ finding_id }) => finding_id);
  const known =
    ids.length > 0 ? `It has ${ids.join(", ")}${findings.length > ids.length ? " and more" : ""}` : "It has none";
  throw new SignalboxError(`Round ${round} has no finding ${id}. ${known}.`);
}

export function notOpen({ finding_id, disposition, duplicate_of }: ReviewFinding): SignalboxError {
  if (duplicate_of) return new SignalboxError(`${finding_id} is a duplicate of ${duplicate_of}. Name that one.`);
  return new SignalboxError(
    `${finding_id} was ${disposition === "debunked" ? "debunked" : "rejected"}. Name an open finding.`,
  );
}

/** Changes one finding, and all that follows from it. Commands that run side by side take turns. */
export async function amendFinding(
  rounds: Rounds,
  place: { round: number; id: string },
  amend: (finding: ReviewFinding, round: StoredRound) => Partial<ReviewFinding> | Promise<Partial<ReviewFinding>>,
): Promise<{ finding: ReviewFinding; round: ReviewResult }> {
  return withRoundsLock(rounds, async () => {
    const round = await readRound(rounds, place.round);
    const finding = requireFinding(round, place.id);
    Object.assign(finding, await amend(finding, round));
    return { finding, round: await writeRound(rounds, round) };
  });
}

/** A round's file may have come from elsewhere, so only the caller can allow the network. */
export function commandsFor({ round }: Pick<OpenRound, "round">, options: CommandOptions): ProjectCommands {
  const chosen = (line: string | undefined) => {
    if (line === undefined) return null;
    return line ? [{ line, folder: "", source: "flag" as const }] : [];
  };
  const { setup, build, test } = round.plan.commands;
  return {
    setup: chosen(options.setupCommand) ?? setup,
    build: chosen(options.buildCommand) ?? build,
    test: chosen(options.testCommand) ?? test,
    setup_network: options.setupNetwork ?? false,
  };
}

/** Lends the makings of a run on the working tree as it is now, for the length of `use`. */
export async function withWorkingTree<T>(
  { repository, rounds, round }: Omit<OpenRound, "round"> & { round?: StoredRound },
  use: (request: TreeRequest) => Promise<T>,
): Promise<T> {
  const pull = round?.pull_request?.number;
  if (pull && !(await isAncestor(repository.git, round.head_commit, repository.head))) {
    throw new SignalboxError(
      `The working tree is not that of pull request ${pull}. Check it out first: gh pr checkout ${pull}`,
    );
  }
  return withTreeRequest(repository, rounds.path, use);
}
