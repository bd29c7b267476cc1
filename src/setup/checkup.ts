import { z } from "zod";

/** What one of the doctor's checks found. */
export const checkupSchema = z.object({
  status: z
    .enum(["ok", "warning", "problem", "skipped"])
    .describe("`skipped` is a check that does not apply here. Only `problem` needs attention."),
  detail: z.string(),
  remedy: z.string().nullable().describe("Null when there is nothing to mend."),
});
export type Checkup = z.infer<typeof checkupSchema>;

export const ok = (detail: string): Checkup => ({ status: "ok", detail, remedy: null });
export const warning = (detail: string, remedy: string): Checkup => ({ status: "warning", detail, remedy });
export const problem = (detail: string, remedy: string): Checkup => ({ status: "problem", detail, remedy });
export const skipped = (detail: string, remedy: string): Checkup => ({ status: "skipped", detail, remedy });

/** The end of the first sentence that is not inside a quoted cause, which our messages put in brackets. */
const END_OF_CAUSE = /(?<=\.) (?=[A-Z`])(?![^(]*\))/;

/** From one of our own messages, which give the cause and then the remedy. */
export function problemFrom(message: string): Checkup {
  const end = message.search(END_OF_CAUSE);
  if (end < 0) return problem(message, "Mend that, and run this again.");
  return problem(message.slice(0, end), message.slice(end + 1).replace(/\.?$/, "."));
}
