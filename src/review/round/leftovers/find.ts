import type { Engine } from "../../../drift/engine.ts";
import { formatOf } from "../../../drift/formats/formats.ts";
import { isPlanOrGuide, recordByPath } from "../../../drift/records.ts";
import { roleOf } from "../../../project/file-roles.ts";
import { groupBy, mapLimited } from "../../../system/collections.ts";
import { truncate } from "../../../text/terminal.ts";
import type { ReviewFinding } from "../../finding.ts";
import { newClaim, placeAt } from "../claims.ts";
import type { Round } from "../context.ts";
import { withChangeEngine } from "../drift.ts";
import { findMentions, moduleName } from "../mentions.ts";
import { leftoversInDocs } from "./docs.ts";
import type { Leftover } from "./leftover.ts";
import { removedDefinitions, traceLost, usesOfLost } from "./names.ts";
import { type GonePath, usesOfPath } from "./paths.ts";

/** The names and paths that the change removes, and that code, fixtures or docs still use. No model is asked. */
export function findLeftovers(round: Round): Promise<ReviewFinding[]> {
  const { run, prepared } = round;
  return run.step("leftovers", async () => {
    const gone = gonePaths(round);
    if (gone.length === 0 && prepared.plan.files.every(({ removed }) => removed === 0)) return [];
    const all = await withChangeEngine(round, (engine) => search(round, engine, gone));
    // An import of a deleted file names both the file and what it defined.
    const byPlace = groupBy(all, ({ file, lines }) => `${file}:${lines[0]}`).values();
    const distinct = [...byPlace].flatMap((same) =>
      gone.some(({ path }) => path === same[0]?.name) ? same.slice(0, 1) : same,
    );
    return Promise.all(distinct.map((leftover) => toFinding(round, leftover)));
  });
}

/** A deleted picture is not reviewed, and can still be missed. */
function gonePaths({ prepared: { plan }, base, head }: Round): GonePath[] {
  const reviewed = plan.files.map(({ path, old_path }) => ({ path: old_path ?? path, renamedTo: old_path && path }));
  const others = plan.excluded
    .filter(({ path }) => roleOf(path) === "other")
    .map(({ path }) => ({ path, renamedTo: null }));
  return [...reviewed, ...others].filter(({ path }) => base.entries.has(path) && !head.entries.has(path));
}

async function search(round: Round, engine: Engine, gone: GonePath[]): Promise<Leftover[]> {
  const { sources, layout } = engine.codebase;
  const removed = await removedDefinitions(round, sources);
  const phrases = [...gone.map(({ path }) => moduleName(path)), ...removed.map(({ name }) => name)];
  const mentions = await findMentions(round.head, phrases, ["source", "config", "test", "example", "doc"]);
  const holdersOf = (phrase: string) =>
    (mentions.get(phrase) ?? []).filter((path) => !formatOf(path) && !tellsOfThePast(path));
  const leftovers: Leftover[][] = [];
  for (const one of gone) {
    const uses = await usesOfPath(round, one, holdersOf(moduleName(one.path)));
    if (uses.length > 0 && !(await layout.isOutOfSight(one.path))) leftovers.push(uses);
  }
  const lost = await mapLimited(removed, 1, (one) => traceLost(round, sources, one, holdersOf(one.name)));
  for (const one of lost) leftovers.push(await usesOfLost(round, sources, one));
  leftovers.push(await leftoversInDocs(engine, [round.prepared.config.check?.ignore ?? []].flat()));
  return leftovers.flat();
}

/** Old names belong in a changelog, and in a migration that has been released. */
function tellsOfThePast(path: string): boolean {
  return (
    (roleOf(path) !== "source" || /(?:^|\/)migrations?\//.test(path)) &&
    (recordByPath(path) !== null || isPlanOrGuide(path))
  );
}

async function toFinding(
  round: Round,
  { file, lines, severity, name, fate, successor }: Leftover,
): Promise<ReviewFinding> {
  const [line = 1] = lines;
  const text = (await round.head.text(file)) ?? "";
  const finding = newClaim({
    direction: "contracts",
    source: "leftover",
    severity,
    file,
    quote: truncate(text.split("\n")[line - 1]?.trim() ?? name, 300),
    claim: `${fate}, and ${file} still refers to it.`,
    fix: successor ? `Change it to ${successor}.` : `Use what took the place of ${name}, or remove the reference.`,
    evidence: "It resolves at the base, and not with the change.",
    disposition: "confirmed",
    reason: `It is still on ${lines.length > 1 ? "lines" : "line"} ${truncate(lines.join(", "), 200)}.`,
    proof: "read",
    origin: "introduced",
    route: "auto-fix",
  });
  return placeAt(round, finding, { file, line, end_line: line, side: "head" });
}
