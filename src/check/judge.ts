import { z } from "zod";
import { type Context, createContext } from "../drift/context.ts";
import { groundsShape } from "../drift/grounds.ts";
import { findBase } from "../drift/specs/base.ts";
import { type Brief, briefAsText, writeBrief } from "../drift/specs/brief.ts";
import { type Pin, startPinned, withPinnedView } from "../drift/specs/pinned.ts";
import { requireSpecs, surveySpecs } from "../drift/specs/survey.ts";
import { openRepository } from "../git/repository.ts";
import type { View } from "../git/view.ts";
import { defineRole } from "../runs/role.ts";
import type { Run } from "../runs/run.ts";
import type { RunOptions } from "../runs/start.ts";
import type { RunEnd, Workflow } from "../runs/workflow.ts";
import { mapLimited, unique } from "../system/collections.ts";
import { readInside } from "../system/files.ts";
import { OutcomeNotes } from "../system/outcome.ts";
import { check } from "./check.ts";
import { askWhetherHolds } from "./holds.ts";
import prompt from "./judge.md";
import type { CheckOptions } from "./options.ts";
import type { CheckResult, Judgement, SpecCheck, SpecDrift } from "./result.ts";

const judge = defineRole(
  "spec-judge",
  z.object({ ...groundsShape("spec"), verdict: z.enum(["holds", "broken", "unclear"]) }),
);

interface Checked {
  result: CheckResult;
}

/** `check`, after which an agent reads each spec whose code changed. Specs that hold move to `specs.held`. */
export async function checkAndJudge(options: CheckOptions & RunOptions = {}): Promise<RunEnd<CheckResult>> {
  const result = await check({ ...options, onProgress: undefined });
  const repository = await openRepository(options.cwd ?? process.cwd());
  const specsText = (await readInside(repository.root, ".shadowrepo/specs.json"))?.toString();
  const facts = [specsText, { ...result, specs: result.specs?.drifts }];
  return startPinned(judgeWorkflow, repository, { options: { result }, at: options.at, facts }, options);
}

export const judgeWorkflow: Workflow<Checked & Pin, CheckResult> = {
  name: "check-judge",
  roles: [judge.name],
  async run(run, { result, ...pin }) {
    const { specs } = result;
    if (!specs) {
      if (result.complete) run.notes.warn("There are no specs to judge. `signalbox specs build` writes them.");
      return result;
    }
    return withPinnedView(run, pin, async (view) => {
      const context = createContext(view.history);
      const briefs = await run.step("briefs", () => briefsFor(view, context, specs));
      run.phase("judging");
      const judgements = await run.all(briefs.map((brief) => askJudge(run, context, brief)));
      // Specs may share an id. Then the least favourable answer stands for all of them.
      const judgementOf = ({ spec_id, drift_type }: SpecDrift) => {
        const own = judgements.filter((_, index) => briefs[index]?.spec.spec_id === spec_id);
        const standing = own.find((one) => one?.verdict !== "holds");
        return drift_type === "content_changed" ? (standing === undefined ? (own[0] ?? null) : standing) : null;
      };
      const judged = specs.drifts.map((drift) => ({ ...drift, judgement: judgementOf(drift) }));
      const drifts = judged.filter(({ judgement }) => judgement?.verdict !== "holds");
      const held = judged.filter((drift) => !drifts.includes(drift));
      const stats = { ...specs.stats, specs_affected: unique(drifts.map(({ spec_id }) => spec_id)).length };
      return { ...result, specs: { ...specs, drifts, held, stats } };
    });
  },
};

async function briefsFor(view: View, context: Context, { drifts, git_range }: SpecCheck): Promise<Brief[]> {
  const ids = new Set(drifts.filter((drift) => drift.drift_type === "content_changed").map(({ spec_id }) => spec_id));
  // The check has already noted whatever these steps would.
  const notes = new OutcomeNotes();
  const stored = await requireSpecs(view);
  const base = await findBase(view, stored.baseCommit, git_range.split("..")[0] ?? null, notes);
  const specs = stored.specs.filter(({ id, isStale }) => ids.has(id) && !isStale);
  const surveyed = base ? [...(await surveySpecs(context, specs, base, notes))] : [];
  return mapLimited(surveyed, 4, ([spec, changes]) => writeBrief(view, context, spec, changes));
}

async function askJudge(run: Run, context: Context, brief: Brief): Promise<Judgement | null> {
  const { spec, changes, diff, before } = brief;
  const verdicts = await askWhetherHolds(run, context, {
    id: `judge/${spec.spec_id}`,
    role: judge,
    template: prompt,
    subject: "the spec's summary and detail",
    values: { brief: briefAsText(brief) },
    input: { spec, changes, diff },
    before,
    verdictsIn: (answer) => [answer],
  });
  return verdicts?.map(({ verdict, reason, evidence }) => ({ verdict, reason, evidence }))[0] ?? null;
}
