import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Category } from "../../project/context-index/categories.ts";
import { readText } from "../../project/context-index/folder.ts";
import type { Job } from "../../runs/job.ts";
import { digest } from "../../runs/keys.ts";
import type { Run } from "../../runs/run.ts";
import { readStored, writeStored } from "../../runs/stored.ts";
import { messageOf } from "../../system/errors.ts";
import { stateFolder } from "../../system/state-folder.ts";
import { fillTemplate } from "../../text/template.ts";
import { oneLine, truncate } from "../../text/terminal.ts";
import type { Advisor } from "../context.ts";
import { correctors } from "../corrections/correctors.ts";
import { SPLIT_FORM } from "../corrections/subtasks.ts";
import { mayBeSound } from "../diagnosis/assessment.ts";
import type { Sign } from "../diagnosis/rules.ts";
import type { Evidence } from "../evidence/gather.ts";
import { extensionsPart, quoted } from "../prompts.ts";
import { bestOf, sharedTerms } from "../terms.ts";
import { briefOf } from "./brief.ts";
import contradictionsPrompt from "./contradictions.md";
import diagnoserPrompt from "./diagnoser.md";
import drafterPrompt from "./drafter.md";
import { type Drafted, diagnoser, drafter, lessonJudge } from "./roles.ts";
import whetherStuckPrompt from "./whether-stuck.md";

const FORMS: Record<Category, string> = {
  MISSING_CONTEXT:
    "Give the path of the project's file that has it and nothing else, or the information if you are sure of it.",
  AMBIGUOUS_SPEC: "Write one to three sentences for the spec, with exact values, shapes and error cases.",
  CONSTRAINT_CONFLICT: 'Recommend one option, as "A: the reason". The user decides.',
  NOVEL_PROBLEM: "Write a short guide in Markdown. Open with one sentence that names the approach.",
  TOOL_FAILURE:
    "Say what is wrong and how to mend it. If one command mends it, give its words in `fix_command`; no shell reads them.",
  BUDGET_EXHAUSTION: `${SPLIT_FORM} Each must be testable on its own.`,
};

const STUCK =
  "A coding agent is stuck. Rules have looked at the evidence below and could not settle why. Name the root cause.";

const PLACEHOLDER = /\b(TODO|TBD|FIXME)\b|lorem ipsum|<(insert|your|fill)[^>]*>|^\W*$/i;

/** The advisor of a run. */
export function advisorOf(run: Run, warn: (message: string) => void): Advisor {
  const folder = join(stateFolder(), "recover", digest(run.root).slice(0, 16));
  const kept: string[] = [];

  /** The user reads a draft in one run and confirms it in the next, so that one must get the same answer. */
  async function ask<Answer>(job: Job<Answer>): Promise<Answer | null> {
    const file = join(folder, `${digest([job.prompt, run.agentFor(job.role.name)])}.json`);
    kept.push(file);
    const earlier = job.role.answer.safeParse((await readStored<{ answer: unknown }>(file).catch(() => null))?.answer);
    if (earlier.success) return earlier.data;
    const result = await run.ask(job);
    if (result.status === "failed" && job.optional)
      warn(`heuristics: the contradiction scan was skipped — ${result.why}`);
    if (result.status !== "done") return null;
    await writeStored(file, { answer: result.answer });
    return result.answer;
  }

  return {
    async diagnose(evidence, byRules) {
      const brief = briefOf(evidence);
      const signs = byRules.signs
        .filter(({ weight }) => weight > 0)
        .map(({ category, text }) => `- For ${category}: ${oneLine(text)}`);
      const isOpen = mayBeSound(evidence);
      const opening = isOpen ? whetherStuckPrompt.trim() : STUCK;
      const prompt = fillTemplate(diagnoserPrompt, { opening, brief, signs: signs.join("\n") || "Nothing." });
      const input = { task: evidence.label, by_rules: byRules.category, signs, evidence: brief };
      const answer = await ask({ id: "diagnose", role: diagnoser, prompt, input });
      if (!answer?.category) return isOpen && answer?.not_stuck ? { ...byRules, dismissal: answer.not_stuck } : byRules;
      const { category, confidence, missing_file } = answer;
      const backed: Sign[] = [];
      for (const { point, quote, file } of answer.evidence) {
        if (!(await isQuoted(evidence, brief, quote, file))) continue;
        const text = `The model: ${point} (${file ? `${file}: ` : ""}"${truncate(quote, 200)}")`;
        backed.push({ category, weight: 0, text, distilled: `The model: ${point}` });
      }
      if (backed.length === 0) {
        warn(`The model's diagnosis, ${category}, is left out: nothing that it quoted is in the evidence.`);
        return byRules;
      }
      const question = evidence.need || evidence.problem;
      const passages = evidence.documents.passages.filter(({ path }) => path === missing_file);
      const passage = bestOf(passages, ({ section, text }) => sharedTerms(question, `${section} ${text}`), 0);
      const found = passage && { question, passage: { ...passage, score: 1 }, wasGiven: false };
      return { category, confidence, signs: [...backed, ...byRules.signs], decidedBy: "agent", answer: found };
    },

    async draft(category, situation, { action, question = "How should the task be split?", details = [] }) {
      const brief = briefOf(situation.evidence);
      const asked = [question, quoted(details.join("\n"))].join("\n\n").trim();
      const prompt = fillTemplate(drafterPrompt, { category, action, question: asked, form: FORMS[category], brief });
      const check = ({ answer }: { answer: string | null }) => {
        if (answer !== null && PLACEHOLDER.test(answer))
          return "The answer has a placeholder. Write it in full, or give null.";
        try {
          correctors[category]({ ...situation, answer });
          return null;
        } catch (error) {
          return messageOf(error);
        }
      };
      const draft = await ask<Drafted>({
        id: "draft",
        role: drafter,
        prompt,
        input: { category, question, details, evidence: brief },
        check,
      });
      if (!draft?.answer) return null;
      const lesson = draft.lesson && { ...draft.lesson, antiPattern: draft.lesson.anti_pattern };
      return { answer: draft.answer, fixCommand: draft.fix_command?.[0] ? draft.fix_command : null, lesson };
    },

    async contradictions(evidence, entry, stored) {
      const lesson = { pattern: entry.pattern, anti_pattern: entry.antiPattern || null };
      const others = stored.map(({ id, pattern, anti_pattern }) => ({ id, pattern, anti_pattern }));
      const shown = (value: unknown) => quoted(JSON.stringify(value, null, 2), 100_000);
      const values = { lesson: shown(lesson), others: shown(others), extensions: extensionsPart(evidence) };
      const prompt = fillTemplate(contradictionsPrompt, values);
      const answer = await ask({
        id: "contradictions",
        role: lessonJudge,
        prompt,
        input: { lesson, others },
        optional: true,
      });
      return stored.filter(({ id }) => answer?.contradicted.includes(id));
    },

    async once(facts, changes) {
      const result = await run.step("changes", changes, { input: facts });
      if (!facts.isPending) await Promise.all(kept.map((file) => rm(file, { force: true })));
      return result;
    },
  };
}

async function isQuoted({ root }: Evidence, brief: string, quote: string, file: string | null): Promise<boolean> {
  const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
  const text = file ? await readText(root, file).catch(() => null) : brief;
  return squeezed(quote).length >= 4 && squeezed(text ?? "").includes(squeezed(quote));
}
