import type { LineEdit } from "../../text/splice.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import type { Observations } from "../diagnosis/observations.ts";
import type { Evidence } from "../evidence/gather.ts";
import { sentencesOf } from "../terms.ts";

export interface Situation {
  evidence: Evidence;
  observations: Observations;
  /** The text that needs judgement, from the user or the agent. Null until one of them has given it. */
  answer: string | null;
  fixCommand: string[] | null;
  verifyCommand: string[] | null;
  /** adev has logged the plan's tasks, and forbids edits to it. */
  planIsFrozen: boolean;
  today: string;
}

/** A corrective action as plain data. Making one reads and writes nothing. */
export interface Proposal {
  /** What is to be done, in a sentence. */
  action: string;
  /** What the user has to see to decide. It may quote documents. */
  details?: string[];
  /** The cause in our own words, the same each time it comes back. The lesson's id is made from it. */
  cause: string;
  /** What should change so that it does not happen again. */
  prevention: string;
  /** Set while the action cannot be taken without an answer. */
  question?: string;
  /** What the resumed agent is told. */
  guidance?: string;
  /** Also keeps the guidance in the task's packet, under this title. */
  packetTitle?: string;
  /** Quoted material for the prompt alone. */
  attachment?: string;
  /** A decision that the record must hold. */
  decision?: string;
  edit?: Edit;
  /** `folder` is where both commands run, from the root. */
  fix?: { command: string[] | null; verify: string[] | null; folder: string };
  /** Where work resumes, if not at the stuck task. */
  next?: { plan: string; task: string };
  lesson?: LessonText;
}

/** A change to a spec or plan, which the user confirms on its own. */
export interface Edit extends LineEdit {
  path: string;
  /** The text that the line numbers refer to. Null for a new file. */
  original: string | null;
}

export interface LessonText {
  /** Five to ten words, to follow the category in the title. */
  summary: string;
  pattern: string;
  antiPattern: string | null;
}

export type Corrector = (situation: Situation) => Proposal;

/** The first sentences of an answer, on one line. */
export function gist(answer: string, length = 300): string {
  const prose = sentencesOf(answer.replace(/^#+ .*/gm, ""))
    .slice(0, 2)
    .join(" ");
  return truncate(oneLine(prose || answer), length);
}
