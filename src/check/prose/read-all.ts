import type { Context } from "../../drift/context.ts";
import { locateQuote } from "../../drift/grounds.ts";
import type { Run } from "../../runs/run.ts";
import type { Cache, Table } from "../../system/cache.ts";
import { mapLimited } from "../../system/collections.ts";
import { oldBlobs } from "./brief.ts";
import type { Question } from "./questions.ts";
import { type Read, type Reading, readAgain, reader, readFirst, secondReader } from "./readers.ts";

const SECTIONS_PER_JOB = 14;
const CHARACTERS_PER_JOB = 28_000;
/** Jobs go in waves that double up to this, each with its second reading, so that a small budget still buys findings. */
const WIDEST_WAVE = 8;

const VERDICTS: Table<Reading> = { name: "prose-verdicts" };

export interface Readings {
  settled: Read[];
  /** How many of those cost no job. */
  cached: number;
  /** A first reader found faults in these, and no second one has looked. */
  unconfirmed: Read[];
}

/** Reads the sections in order, until all are read or the run's limits allow no more. */
export async function readAll(run: Run, context: Context, cache: Cache, questions: Question[]): Promise<Readings> {
  // Another model may judge otherwise.
  const keyOf = ({ key }: Question) =>
    JSON.stringify([key, run.agentFor(reader.name), run.agentFor(secondReader.name)]);
  const known = await run.step("known verdicts", () =>
    mapLimited(questions, 8, (question) => stillFounded(context, question, cache.get(VERDICTS, keyOf(question)))),
  );
  const settled = questions.flatMap((question, index) => (known[index] ? { question, reading: known[index] } : []));
  const readings: Readings = { settled, cached: settled.length, unconfirmed: [] };
  const settle = (reads: Read[]) => {
    for (const { question, reading } of reads) cache.set(VERDICTS, keyOf(question), reading);
    settled.push(...reads);
  };

  const batches = inBatches(
    questions.filter((_, index) => !known[index]),
    (question) => question,
  );
  for (let [first, width] = [0, 2]; first < batches.length; first += width, width = Math.min(2 * width, WIDEST_WAVE)) {
    run.phase("reading sections");
    const wave = batches.slice(first, first + width);
    const answers = await run.all(wave.map((batch, at) => readFirst(run, context, `read/${first + at + 1}`, batch)));
    const reads = answers.flatMap((answer) => answer ?? []);
    settle(reads.filter(({ reading }) => reading.faults.length === 0));
    const accused = reads.filter(({ reading }) => reading.faults.length > 0);
    const confirm = async (batch: Read[], at: number) => {
      run.phase("confirming");
      return { batch, answer: await readAgain(run, context, `confirm/${first + at + 1}`, batch) };
    };
    for (const { batch, answer } of await run.all(inBatches(accused, ({ question }) => question).map(confirm))) {
      if (answer) settle(answer);
      else readings.unconfirmed.push(...batch);
    }
    // The limits have been reached, or the agent fails at everything.
    if (answers.every((answer) => answer === null)) break;
  }
  return readings;
}

/** A kept verdict may quote code that is no part of its key, and that has moved or gone since. */
async function stillFounded(
  context: Context,
  question: Question,
  reading: Reading | undefined,
): Promise<Reading | null> {
  if (!reading) return null;
  const faults = [];
  for (const fault of reading.faults) {
    const grounds = { verdict: "wrong", ...fault.evidence };
    const { evidence } = await locateQuote(context, { before: oldBlobs([question]) }, grounds);
    if (!evidence || (evidence.line === null) !== (fault.evidence.line === null)) return null;
    faults.push({ ...fault, evidence });
  }
  return { ...reading, faults };
}

function inBatches<Item>(items: Item[], questionOf: (item: Item) => Question): Item[][] {
  const batches: Item[][] = [];
  let room = 0;
  for (const item of items) {
    const { start, end } = questionOf(item);
    if (end - start > room || batches.at(-1)?.length === SECTIONS_PER_JOB) {
      batches.push([]);
      room = CHARACTERS_PER_JOB;
    }
    batches.at(-1)?.push(item);
    room -= end - start;
  }
  return batches;
}
