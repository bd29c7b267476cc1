import type { History } from "../git/history.ts";
import type { OutcomeNotes } from "../system/outcome.ts";
import { findDrift } from "./find-drift.ts";
import { readDocument } from "./reading/document.ts";
import type { Drift, Origin } from "./reference.ts";

export interface TextDrift extends Drift {
  /** As the text spells it. */
  reference: string;
  line: number;
}

/** Checks one Markdown text, such as a task or a plan, that was written at a known commit. */
export async function findTextDrift(
  history: History,
  text: string,
  origin: Origin,
  notes: OutcomeNotes,
): Promise<TextDrift[]> {
  const placed = readDocument(text, { dialect: "markdown", withPast: true });
  const citations = placed.map((one) => ({ ...one, home: origin.home, page: text }));
  const { drifts } = await findDrift(
    history,
    citations,
    async (all) => new Map(all.map((one) => [one, origin])),
    notes,
  );
  return [...drifts].map(([{ reference, line }, drift]) => ({ ...drift, reference: reference.text, line }));
}
