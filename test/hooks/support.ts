import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { answerTo } from "../../src/hooks/hook.ts";
import { jsonl } from "../recover/transcripts.ts";
import { createRepo, tempFolder } from "../support/repo.ts";

export const CART = "export function parseCart(text) {\n  return JSON.parse(text).lines.filter(Boolean);\n}\n";
export const TAX = "export function addTax(cents) {\n  return Math.round(cents * 1.2) + 0;\n}\n";

export function shop(files = {}) {
  return createRepo({
    "src/cart.js": CART,
    "src/tax.js": TAX,
    "README.md": "# Shop\n\nCall `parseCart()` first.\n\nThen call `addTax()`.\n",
    ...files,
  });
}

/** One conversation in a repository. `send` gives the text that the agent is told, or "". */
export function conversationIn(repo, session_id = "one") {
  const transcript_path = join(tempFolder(), "transcript.jsonl");
  const input = (hook_event_name, fields = {}) =>
    JSON.stringify({ hook_event_name, session_id, transcript_path, cwd: repo.root, ...fields });
  return {
    transcript: transcript_path,
    input,
    write: (...steps) => appendFileSync(transcript_path, jsonl(steps)),
    async send(name, fields = {}) {
      const answer = await answerTo(Buffer.from(input(name, fields)));
      return answer?.reason ?? answer?.hookSpecificOutput.additionalContext ?? "";
    },
  };
}
