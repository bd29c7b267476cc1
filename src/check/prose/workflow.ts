import { notedStep, type Pin, startPinned, withPinnedView } from "../../drift/specs/pinned.ts";
import { openRepository } from "../../git/repository.ts";
import { withView } from "../../git/view.ts";
import type { Run } from "../../runs/run.ts";
import type { RunOptions } from "../../runs/start.ts";
import type { RunEnd, Workflow } from "../../runs/workflow.ts";
import { SignalboxError } from "../../system/errors.ts";
import { sharedLock, withLock } from "../../system/lock.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { count } from "../../text/terminal.ts";
import { check } from "../check.ts";
import { withExcerpts } from "../excerpts.ts";
import { judgeWorkflow } from "../judge.ts";
import type { CheckOptions } from "../options.ts";
import type { CheckResult } from "../result.ts";
import { withReadings } from "./findings.ts";
import { fixDocs } from "./fix.ts";
import { listQuestions } from "./questions.ts";
import { readAll } from "./read-all.ts";
import { reader, secondReader } from "./readers.ts";
import { readScope, type Scope, sectionsToRank, withCodebase } from "./scope.ts";

export type ProseOptions = CheckOptions & { judge?: boolean | undefined };

interface Request extends Pick<ProseOptions, "fix" | "dryRun" | "excerpts" | "judge"> {
  /** Of the plain check, with nothing fixed yet. */
  result: CheckResult;
  scope: Scope;
}

/** `check`, after which an agent reads the sections whose code changed, and the findings that are only possible. */
export async function checkProse(options: ProseOptions & RunOptions = {}): Promise<RunEnd<CheckResult>> {
  const { at, staged, fix, dryRun, excerpts, judge } = options;
  const repository = await openRepository(options.cwd ?? process.cwd());
  if (fix && (at !== undefined || repository.bare)) {
    throw new SignalboxError("--fix rewrites the working tree, so it cannot check a commit. Leave out --fix or --at.");
  }
  const result = await check({ ...options, fix: false, dryRun: false, excerpts: false, onProgress: undefined });
  // The check has already noted whatever this would.
  const notes = new OutcomeNotes();
  const scope = await withView(repository, { at, staged, notes }, (view) => readScope(view, options, notes));
  const request = { result, scope, fix, dryRun, excerpts, judge };
  const facts = { ...request, result: { ...result, specs: result.specs?.drifts } };
  return startPinned(proseWorkflow, repository, { options: request, at, staged, facts }, options);
}

export const proseWorkflow: Workflow<Request & Pin, CheckResult> = {
  name: "check-prose",
  roles: [reader.name, secondReader.name, ...(judgeWorkflow.roles ?? [])],
  async run(run, request) {
    const [read, { specs }] = await run.all([
      readProse(run, request),
      request.judge ? judgeWorkflow.run(run, request) : request.result,
    ]);
    if (!request.fix) return { ...read, specs };
    const fixes = await notedStep(run, "fix", read.docs, (notes) =>
      withLock(sharedLock("fix", run.root), { activity: "fixing docs" }, () =>
        fixDocs(run.root, read.docs, !!request.dryRun, notes),
      ),
    );
    return { ...read, specs, ...fixes };
  },
};

function readProse(run: Run, request: Request & Pin): Promise<CheckResult> {
  const { result, scope } = request;
  return withPinnedView(run, request, (view) =>
    withCodebase(view, scope, run.notes, async (codebase) => {
      run.phase("ranking sections");
      const questions = await notedStep(run, "questions", null, async (notes) =>
        listQuestions(codebase, await sectionsToRank(codebase, scope, notes), result.possible),
      );
      const readings = await readAll(run, codebase, codebase.facts.cache, questions);
      const { settled, cached, unconfirmed } = readings;
      const unread = questions.length - settled.length - unconfirmed.length;
      if (unread > 0) {
        const why = `no job was answered for them. \`signalbox resume ${run.id}\` goes on with the best-ranked`;
        run.notes.notChecked(`${unread} of ${count(questions.length, "section")}`, why);
      }
      const lists = await withReadings(view, codebase, result, readings);
      const unclear = settled
        .filter(({ question, reading }) => reading.isUnclear && !question.doubt)
        .map(({ question: { page, line }, reading: { reason } }) => ({ file: page.path, line, reason }));
      const docs = request.excerpts ? await withExcerpts(view, lists.docs) : lists.docs;
      return { ...result, ...lists, docs, prose: { sections: questions.length, cached, unread, unclear } };
    }),
  );
}
