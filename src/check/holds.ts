import type { Context } from "../drift/context.ts";
import { type Grounds, locateQuote, type QuotedCode } from "../drift/grounds.ts";
import type { Job } from "../runs/job.ts";
import type { Run } from "../runs/run.ts";
import { fillTemplate } from "../text/template.ts";
import method from "./holds.md";

/** Asks whether some texts, be they specs or sections of docs, are still true of the code. */
export interface Inquiry<Answer, Verdict> extends Pick<Job<Answer>, "id" | "role" | "input"> {
  /** A prompt with `{{method}}`, for the way to test a text, and the values of its other placeholders. */
  template: string;
  values: Record<string, string>;
  /** What the prompt calls the words whose claims are tested. */
  subject: string;
  /** The blob that each changed file had, by its path, so that removed code can be quoted. */
  before: Record<string, string>;
  verdictsIn(answer: Answer): Verdict[];
  /** By default, every verdict but `unclear` does. */
  needsQuote?(verdict: Verdict): boolean;
  /** What is wrong with an answer, apart from its quotes of code. */
  problemsWith?(answer: Answer): string[];
}

/** The verdicts, each with the place of its quote. An answer that quotes what is not there is refused. Null for no answer. */
export async function askWhetherHolds<Answer, Verdict extends Grounds>(
  run: Run,
  context: Context,
  inquiry: Inquiry<Answer, Verdict>,
): Promise<(Verdict & { evidence: QuotedCode | null })[] | null> {
  const { id, role, input, template, values, subject, needsQuote = () => true } = inquiry;
  const locate = (answer: Answer) =>
    Promise.all(
      inquiry.verdictsIn(answer).map(async (verdict) => ({
        verdict,
        ...(await locateQuote(context, inquiry, verdict)),
      })),
    );
  const check = async (answer: Answer) => {
    const unfounded = (await locate(answer)).flatMap(({ verdict, problem }) => (needsQuote(verdict) && problem) || []);
    return [...(inquiry.problemsWith?.(answer) ?? []), ...unfounded].join("; ") || null;
  };
  const prompt = fillTemplate(template, { ...values, method: fillTemplate(method.trimEnd(), { subject }) });
  const result = await run.ask({ id, role, input, prompt, check });
  if (result.status !== "done") return null;
  return (await locate(result.answer)).map(({ verdict, evidence }) => ({ ...verdict, evidence }));
}
