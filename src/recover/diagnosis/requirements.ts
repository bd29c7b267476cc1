import type { Criterion } from "../../project/context-index/spec.ts";
import type { Passage } from "../evidence/documents.ts";
import { type Evidence, numbersCitedIn } from "../evidence/gather.ts";
import { bestOf, sharedTerms, termsOf } from "../terms.ts";

export interface VagueCriterion extends Criterion {
  /** The words that cannot be tested, if it has such. */
  wording: string | null;
  /** The agent's account is about this criterion. */
  raised: boolean;
}

const VAGUE =
  /\b(appropriate(ly)?|as (needed|necessary|required)|should handle|(if|when|where) (needed|necessary|possible|applicable)|properly|gracefully|reasonabl[ey]|sensibl[ey]|suitabl[ey]|adequate(ly)?|user-friendly|intuitive(ly)?|efficient(ly)?|quickly|fast enough|and so on|etc|TBD)\b/i;

const BINDING =
  /(^|\/)(constitution|charter|CLAUDE|AGENTS|CONTRIBUTING)\.md$|\/(adrs?|decisions|governance|cross-cutting)\//i;

/** The criteria that the agent's account is about; failing those, the task's that cannot be tested. */
export function vagueCriteria({ spec, criteria, problem, need }: Evidence): VagueCriterion[] {
  const said = `${problem}\n${need}`;
  const cited = numbersCitedIn(said);
  const all = (spec?.criteria ?? []).map((criterion) => {
    const wording = VAGUE.exec(criterion.text)?.[0] ?? null;
    const shared = sharedTerms(criterion.text, said);
    const echoed = wording ? shared >= 2 : shared >= Math.max(3, termsOf(criterion.text).length * 0.8);
    return { ...criterion, wording, raised: cited.has(Number(criterion.id.slice(3))) || echoed };
  });
  const raised = all.filter((criterion) => criterion.raised);
  if (raised.some(({ wording }) => wording)) return raised.filter(({ wording }) => wording);
  return raised.length > 0 || need
    ? raised
    : all.filter(({ id, wording }) => wording && criteria.some((own) => own.id === id));
}

/** The standing rule and the spec's requirement that the account speaks of. Two of one kind, where the other has none. */
export function conflictingRequirements({ spec, plan, task, documents, problem, need }: Evidence): Passage[] {
  const said = `${problem}\n${need}`;
  const cited = numbersCitedIn(said);
  const terms = new Set(termsOf(said));
  const echo = (text: string) => {
    const own = termsOf(text);
    const shared = own.filter((term) => terms.has(term)).length;
    return shared >= 2 ? (shared * shared) / own.length : 0;
  };
  const fit = ({ text, section }: Passage) => {
    const isCited = /^AC-\d+$/.test(section) && cited.has(Number(section.slice(3)));
    // A principle is known by the few words before its explanation.
    return Math.max(echo(text), echo(text.split(/ — |: /)[0] ?? "")) + (isCited ? 10 : 0);
  };
  const rules = documents.passages.filter(({ path }) => BINDING.test(path) && path !== spec?.path).flatMap(linesOf);
  const criteria = spec?.criteria.map(({ id, line, text }) => ({ path: spec.path, section: id, line, text })) ?? [];
  const behaviours = documents.passages
    .filter(({ path, section }) => path === spec?.path && !/constitution/i.test(section))
    .flatMap(linesOf);
  const steps =
    plan && task
      ? linesOf({
          path: plan.path,
          section: `Task ${task.id}`,
          line: task.section.start + 1,
          text: plan.outline.lines.slice(task.section.start + 1, task.section.end).join("\n"),
        })
      : [];
  const required = [
    ...criteria,
    ...behaviours.filter(({ line }) => !criteria.some((one) => one.line === line)),
    ...steps,
  ];
  const sides = [bestOf(rules, fit, 1), bestOf(required, fit, 1)].filter((side) => side !== undefined);
  // Two lines that echo the same words of the account are one rule said twice, and no conflict.
  const explained = new Set(termsOf(sides[0]?.text ?? ""));
  const saysMore = ({ text }: Passage) =>
    termsOf(text).filter((term) => terms.has(term) && !explained.has(term)).length >= 2;
  const others = [...rules, ...required].filter(saysMore);
  const second = sides.length === 1 ? bestOf(others, fit, 1.5) : undefined;
  return second ? [...sides, second] : sides;
}

function linesOf(passage: Passage): Passage[] {
  return passage.text.split("\n").flatMap((line, index) => {
    const text = line.replace(/^\s*([-*]|\d+\.)\s+(\[.\] )?|\*\*/g, "").trim();
    return text ? [{ ...passage, line: passage.line + index + 1, text }] : [];
  });
}
