import { posix } from "node:path";
import { failureHeadline } from "../failure-text.ts";
import { type Check, checksRunBy, coreCommand, editedInPlace, runsSomething } from "./commands.ts";
import { anyOf, type Change, clip, type Detector, excerpt, type Step, type TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";

const SUCCESS = anyOf(
  "(?<!\\b(be|a|not|n't|get|hard-|a previously) ?)(fixed|resolved|solved)(?! (size|width|length|point|number|list|set|value))",
  "(works?|working|pass(es|ing)?|compiles?|builds?|succeeds?) (now|again|correctly|cleanly|as expected|successfully)",
  "(now|should( now)?) (works?|pass(es)?|compiles?|builds?|succeeds?)|should (fix|resolve) (it|this|the)",
  "(tests?|checks?|lint(er|ing)?|build|CI|everything)( \\w+){0,2} (pass(es|ed|ing)?|green|clean|succeeds)|all green",
);
/** The agent says itself that the work is not proved, or not whole. */
const ADMISSION = anyOf(
  "un(tested|verified)|(not|n't|unable to|without)( \\w+){0,2} (run|running|ran|test(ed|ing)?|verif\\w+|check(ed)?)",
  "still (fail\\w*|broken)|(is|are|keeps?) failing|\\d+ (\\w+ )?fail\\w*|fails?( \\w+)? (because|as expected|with)",
  "(pre-?existing|unrelated|flaky|remaining|expected) (\\w+ ){0,2}(fail\\w*|errors?|issues?|warnings?)",
  "(is|are|was|were|looks?) (\\w+ )?(pre-?existing|unrelated|flaky|expected|not related)",
);

/** Files that no program reads for what it does. */
const NEEDS_NO_CHECK = /\.(md|mdx|txt|rst|adoc|svg|log)$|(^|[/\\])(LICEN[CS]E|NOTICE|CODEOWNERS|\.\w+ignore)$/i;
const COMMENT = /^\s*(\/\/|\/?\*( |\*|\/|$)|# |#$|$)/;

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
  private unchecked: (Place & { path: string }) | null = null;
  private readonly failing = new Map<Check, FailedCheck>();
  private reply: (Place & { text: string }) | null = null;

  step({ action, failed, output, turn, line }: Step): void {
    if (action.kind === "delegation") this.forget();
    const changed = action.kind === "edit" ? action.changes.filter(changesCode).map(({ path }) => path) : [];
    if (action.kind === "command") changed.push(...editedInPlace(action.command));
    const path = failed ? undefined : changed.findLast((one) => !NEEDS_NO_CHECK.test(one));
    if (path) {
      this.unchecked = { turn, line, path };
      this.failing.clear();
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
  }

  event(event: TranscriptEvent, place: Place): void {
    if (event.type === "reply") this.reply = { ...place, text: clip(event.text, 4000) };
    if (event.type === "call" || event.type === "prompt") this.reply = null;
    if (event.type === "damage" || event.type === "prompt") this.forget();
  }

  stall(): Stall | null {
    const { reply, unchecked } = this;
    const failure = [...this.failing.values()].at(-1);
    const claim = reply && (failure ?? unchecked) && claimIn(reply.text);
    const doubt = failure ?? unchecked;
    if (!reply || !claim || !doubt) return null;
    const said = `The agent said "${excerpt(claim, 160)}"`;
    const stall = { subject: claim, places: [doubt, reply].map(({ turn, line }) => ({ turn, line })) };
    if ("path" in doubt) {
      const summary = `${said}, and ran no check after its last edit, to ${posix.basename(doubt.path)}`;
      return { ...stall, kind: "unsupported_claim", summary, output: null, command: null };
    }
    const { command, output } = doubt;
    const summary = `${said}, but its last \`${excerpt(command, 80)}\` failed: ${excerpt(failureHeadline(output), 160)}`;
    return { ...stall, kind: "contradicted_claim", summary, output, command };
  }

  private forget(): void {
    this.unchecked = null;
    this.failing.clear();
  }
}

function changesCode({ before, after }: Change): boolean {
  const code = (text: string) => text.split("\n").filter((line) => !COMMENT.test(line));
  return before === null || code(before).join("\n") !== code(after).join("\n");
}

/** The sentence that claims success, unless the reply also owns up. */
function claimIn(reply: string): string | undefined {
  const prose = reply.replace(/```[\s\S]*?```|\*\*/g, "");
  if (ADMISSION.test(prose)) return undefined;
  return prose.split(/\n|(?<=[.!?])\s+/).find((sentence) => SUCCESS.test(sentence) && !sentence.endsWith("?"));
}
