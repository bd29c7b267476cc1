import * as clack from "@clack/prompts";
import type { Dialogue } from "../../recover/options.ts";
import { diagnosisReport } from "../../recover/report.ts";
import { render } from "../../report/formats/text.ts";
import { SignalboxError } from "../../system/errors.ts";
import { redact, redactedJson } from "../../text/redact.ts";
import { oneLine, printable } from "../../text/terminal.ts";

/** Results go to stdout, so questions go to stderr. */
const output = process.stderr;

const safe = (text: string) => oneLine(redact(text));

function show(details: string | undefined): void {
  if (details) clack.log.message(printable(redact(details)), { output });
}

/** Every question comes before the first write, so leaving at one loses nothing. */
function answered<T>(value: T | symbol): T {
  if (clack.isCancel(value)) throw new SignalboxError("Cancelled. Nothing was written.");
  return value as T;
}

export interface TerminalDialogue extends Dialogue {
  /** The user has read the diagnosis, so the report need not repeat it. */
  hasReviewed: boolean;
}

export function createDialogue(): TerminalDialogue {
  return {
    hasReviewed: false,
    async confirm(question, details) {
      show(details);
      return answered<boolean>(await clack.confirm({ message: safe(question), initialValue: false, output }));
    },
    async ask(question, details) {
      show(details);
      return answered<string | undefined>(await clack.text({ message: safe(question), output }))?.trim() || null;
    },
    async choose(question, choices) {
      const options = choices.map(({ label }, value) => ({ value, label: safe(label) }));
      const index = answered<number>(await clack.select({ message: safe(question), options, maxItems: 12, output }));
      return (choices[index] as (typeof choices)[number]).value;
    },
    async review(result) {
      this.hasReviewed = true;
      output.write(`\n${render(diagnosisReport(JSON.parse(redactedJson(result))), output.hasColors())}\n`);
      const replies = { y: "yes", n: "no", a: "adjust" } as const;
      const hasCause = !!result.diagnosis?.category;
      const options: { value: keyof typeof replies; label: string }[] = [
        ...(hasCause ? [{ value: "y" as const, label: "yes" }] : []),
        { value: "n", label: hasCause ? "no: I will name the cause, or stop" : "name the cause, or stop" },
        { value: "a", label: "adjust: I will add what I know" },
      ];
      const key = answered<keyof typeof replies | undefined>(
        await clack.selectKey({
          message: hasCause ? "Is this diagnosis correct?" : "The cause is unclear. What next?",
          options,
          output,
        }),
      );
      return replies[key ?? "n"];
    },
  };
}
