import { posix } from "node:path";
import { failureHeadline } from "../failure-text.ts";
import { type Check, checksRunBy, coreCommand, editedInPlace, runsSomething } from "./commands.ts";
import type { Detector, Step } from "./detector.ts";
import type { Change, TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";
import { anyOf, clip, excerpt } from "./text.ts";

const FIXED = anyOf(
  "(?<!\\b(be|a|not|\\w+n't|get)( yet| fully)? )(fixed|resolved|solved)(?![ -](size|width|length|point|number|list|set|value|in `?[\\da-f]{7}))",
  "(works?|working|compiles?|builds?|succeeds?) (now|again|correctly|cleanly|as expected|successfully)",
  "(now|should( now)?) (works?|pass(es)?|compiles?|builds?|succeeds?)|should (fix|resolve) (it|this|the)",
);
/** Weaker: of a change to a setting, it may mean no more than that the change was made. */
const DONE =
  /^\W*(all )?(done|perfect)\b(?!.*\b(commit|push))|\b(is|are) (now )?(done|complete|implemented|in place)\b/i;
const passes = (what: string) => anyOf(`(${what})( \\w+){0,2} (pass(es|ed|ing)?|green|clean|succeeds)`);
const PASSES: Record<Check, RegExp> = {
  test: anyOf(passes("tests?|specs|suite|checks|CI|everything").source, "all green"),
  lint: passes("lint(er|ing)?|typecheck|types"),
  build: passes("build"),
};
/** The agent says itself that the work is not proved, or not whole. */
const ADMISSION = anyOf(
  "un(tested|verified)|(not|\\w+n't|unable to|without)( \\w+){0,2} (run|running|ran|test(ed|ing)?|verif\\w+|check(ed)?)",
  "still (fail\\w*|broken)|(is|are|keeps?) failing|[1-9]\\d* (\\w+ )?fail\\w*|fails?( \\w+)? (because|as expected|with)",
  "(pre-?existing|unrelated|flaky|remaining|expected) (\\w+ ){0,2}(fail\\w*|errors?|issues?|warnings?)",
  "(is|are|was|were|looks?) (\\w+ )?(pre-?existing|unrelated|flaky|expected|not related)",
);

/** Files that no program reads for what it does. */
const NEEDS_NO_CHECK = /\.(md|mdx|txt|rst|adoc|svg|log)$|(^|[/\\])(LICEN[CS]E|NOTICE|CODEOWNERS|\.\w+ignore)$/i;
const SETTINGS = /\.(ya?ml|json|toml|ini|cfg)$/i;
const COMMENT = /^\s*(\/\/|\/?\*( |\*|\/|$)|# |#$|$)/;

interface Unchecked extends Place {
  path: string;
}

interface FailedCheck extends Place {
  command: string;
  output: string;
}

/**
 * A turn that ends on a claim of success, when nothing has run since the last edit or the last check failed. The order
 * of the steps decides whether there is doubt. Wording only tells whether the agent claims anything.
 */
export class Claims implements Detector {
  /** The last edit to code, while nothing has run since. */
  private unchecked: Unchecked | null = null;
  private readonly failing = new Map<Check, FailedCheck>();
  /** The very last check, if it failed. */
  private lastFailure: FailedCheck | null = null;
  private reply: (Place & { text: string }) | null = null;

  step({ action, failed, output, turn, line }: Step): void {
    if (action.kind === "delegation") this.forget();
    const changed = action.kind === "edit" ? action.changes.filter(changesCode).map(({ path }) => path) : [];
    if (action.kind === "command") changed.push(...editedInPlace(action.command));
    const path = failed ? undefined : changed.findLast((one) => !NEEDS_NO_CHECK.test(one));
    if (path) {
      this.forget();
      this.unchecked = { turn, line, path };
    }
    // A tool of the user's own, such as a browser, may be how the work was checked.
    if (action.kind === "other" && action.tool.startsWith("mcp__")) this.unchecked = null;
    if (action.kind !== "command" || !runsSomething(action.command)) return;
    this.unchecked = null;
    const failure = { turn, line, command: coreCommand(action.command), output: clip(output, 2000) };
    const checks = checksRunBy(action.command);
    // Of several checks in one line, any may be the one that failed, and it is run again alone.
    for (const [check, { command }] of this.failing) {
      if (!failed && checksRunBy(command).some((one) => checks.includes(one))) this.failing.delete(check);
    }
    for (const check of failed ? checks : []) this.failing.set(check, failure);
    if (checks.length > 0) this.lastFailure = failed ? failure : null;
  }

  event(event: TranscriptEvent, place: Place): void {
    if (event.type === "reply") this.reply = { ...place, text: clip(event.text, 4000) };
    if (event.type === "call" || event.type === "prompt") this.reply = null;
    if (event.type === "damage") this.forget();
  }

  stall(): Stall | null {
    const { reply } = this;
    const found = reply && this.doubtedClaim(sentencesIn(reply.text), reply.turn);
    if (!reply || !found) return null;
    const [claim, doubt] = found;
    const said = `The agent said "${excerpt(claim, 160)}"`;
    const stall = { subject: excerpt(claim, 300), places: [doubt, reply].map(({ turn, line }) => ({ turn, line })) };
    if ("path" in doubt) {
      const summary = `${said}, and ran no check after its last edit, to ${posix.basename(doubt.path)}`;
      return { ...stall, kind: "unsupported_claim", summary, output: null, command: null };
    }
    const { command, output } = doubt;
    const summary = `${said}, but its last \`${excerpt(command, 80)}\` failed: ${excerpt(failureHeadline(output), 160)}`;
    return { ...stall, kind: "contradicted_claim", summary, output, command };
  }

  /** What is said of a check is held against that check, however old. Other claims are about this turn's work. */
  private doubtedClaim(sentences: string[], turn: number): [string, Unchecked | FailedCheck] | undefined {
    const { unchecked, lastFailure } = this;
    const ofChecks = Object.entries(PASSES).map(
      ([check, words]) => [words, this.failing.get(check as Check) ?? unchecked] as const,
    );
    const recent = [lastFailure, unchecked].find((doubt) => doubt?.turn === turn);
    const isSetting = recent === unchecked && SETTINGS.test(unchecked?.path ?? "");
    for (const [words, doubt] of [...ofChecks, [FIXED, recent] as const, [DONE, !isSetting && recent] as const]) {
      const claim = doubt && sentences.find((sentence) => words.test(sentence));
      if (doubt && claim) return [claim, doubt];
    }
    return undefined;
  }

  private forget(): void {
    this.unchecked = null;
    this.lastFailure = null;
    this.failing.clear();
  }
}

/** Whether a reply presents work as done. */
export function claimsSuccess(reply: string): boolean {
  return sentencesIn(reply).some((sentence) =>
    [FIXED, DONE, ...Object.values(PASSES)].some((words) => words.test(sentence)),
  );
}

function changesCode({ before, after }: Change): boolean {
  const code = (text: string) => text.split("\n").filter((line) => !COMMENT.test(line));
  return before === null || code(before).join("\n") !== code(after).join("\n");
}

/** The lines and sentences that could claim something. None when the reply owns up. */
function sentencesIn(reply: string): string[] {
  const prose = reply.replace(/```[\s\S]*?```|\*\*/g, "").replaceAll("’", "'");
  if (ADMISSION.test(prose)) return [];
  return prose
    .split(/\n|(?<=[.!?])\s+(?!.{0,30}\bcommit)/i)
    .filter((sentence) => !/\?$|^\W*(if|once|when)\b/i.test(sentence));
}
