import { oneLine } from "../../text/terminal.ts";
import { checksRunBy } from "./commands.ts";
import type { Detector, Step } from "./detector.ts";
import type { TranscriptEvent } from "./events.ts";
import type { Place, Stall } from "./summary.ts";
import { anyOf, excerpt } from "./text.ts";

/** The work is done, and the agent offers more or asks for approval. */
const OFFER = anyOf(
  "(want|like) (me )?to|ready (to|for)|(anything|something|what) else|something specific",
  "what('s| is)? next|what would you like|how can I help|on your mind",
  "(looks?|sounds?|feels?) (good|right|ok)|makes? sense|does (this|that) (\\w+ )?(match|work)",
  "any (\\w+ )?(questions|adjustments|changes|feedback|concerns|preferences)",
  "(should|shall) (I|we) (now|also|commit|push|go ahead|proceed|start|finish|write this)",
);
/** The agent has laid out options, and asks for the user's taste. */
const CHOICE = anyOf(
  "prefer\\w*|(do|would) you (want|like|think)|your (instinct|read|thoughts?|concern|take)|to you|useful",
  "^which (approach|option|ones?|way|items|of these)|^what if",
);
/** The agent has an answer of its own, so it could go on. */
const LEANING = anyOf("I('m| am) leaning|I('d| would)? (recommend|suggest)|my (instinct|recommendation)|seems best");
/** The agent asks the user for something that only they have. */
const REQUEST = anyOf(
  "(could|can|would) you (please )?(tell|provide|share|clarify|confirm|specify|point|give|paste)",
  "do you (have(?! (any )?(additional|other|more))|know (where|what|which|how))",
);
/** A request with no question mark. */
const PLEA = anyOf("please (tell|provide|share|clarify|confirm|specify)", "I need to know");
const OPEN_QUESTION = anyOf("^(what|where|which|who|how)", "^should .* or");
const BLOCKED = anyOf(
  "I can(not|'t) (proceed|continue|go on)|before I (can \\w+|proceed|continue|go on)",
  "I need (to know|you|your|more|a decision)|I('m| am) (blocked|stuck)",
  "tests? (is|are) (still )?failing|still (fails|failing)",
);

interface Setting {
  /** The user asked a question, and not for work. A question in return is conversation. */
  discussing: boolean;
  /** The user has not been heard from since the first message. */
  unattended: boolean;
  /** The last test, lint or build run of this turn failed. */
  failing: boolean;
}

/** The agent stopped on a question that it needs answered, and no answer came. */
export class UnansweredQuestion implements Detector {
  private open: { text: string; place: Place; callId?: string } | null = null;
  private setting: Setting = { discussing: false, unattended: true, failing: false };

  step({ action, failed }: Step): void {
    if (action.kind === "command" && checksRunBy(action.command).length > 0) this.setting.failing = failed;
  }

  event(event: TranscriptEvent, place: Place): void {
    if (event.type === "prompt") {
      const asked = questionsIn(event.text.slice(-700)).filter((text) => !/\b(can|could|would) (you|we)\b/i.test(text));
      this.open = null;
      this.setting = { discussing: asked.length > 0, unattended: place.turn === 1, failing: false };
    } else if (event.type === "reply") {
      const text = blockingQuestion(event.text, this.setting);
      this.open = text ? { text, place } : null;
    } else if (event.type === "call") {
      this.open = event.action.kind === "question" ? { text: event.action.text, place, callId: event.id } : null;
    } else if (event.type === "result") {
      if (event.id === this.open?.callId && event.result.status === "ok") this.open = null;
      // Somebody was there to refuse the call.
      if (event.result.status === "not-run") this.setting.unattended = false;
    }
  }

  stall(): Stall | null {
    if (!this.open) return null;
    const { text, place } = this.open;
    const summary = `The agent asked, and got no answer: "${excerpt(text, 300)}"`;
    return { kind: "unanswered_question", summary, subject: text, output: null, command: null, places: [place] };
  }
}

/** Most replies that end in a question hand the turn back in a conversation. This finds the few that cannot go on. */
function blockingQuestion(reply: string, { discussing, unattended, failing }: Setting): string | undefined {
  const ending = reply.replace(/```[\s\S]*?```|^#+ .*/gm, "").slice(-700);
  if (!ending.includes("?"))
    return BLOCKED.test(ending) && PLEA.test(ending) ? oneLine(ending.slice(-300)).trim() : undefined;
  // A question with much text after it was rhetorical.
  if (ending.length - ending.lastIndexOf("?") > 250) return undefined;
  const questions = questionsIn(ending);
  const isConversation =
    discussing || LEANING.test(ending) || questions.some((text) => OFFER.test(text) || CHOICE.test(text));
  const isNeeded = (text: string) => REQUEST.test(text) || (!isConversation && OPEN_QUESTION.test(text));
  const needed = questions.findLast((text) => isNeeded(text) && !CHOICE.test(text) && !OFFER.test(text));
  const isAlone = unattended && !discussing && !OFFER.test(ending);
  return needed ?? (failing || isAlone || BLOCKED.test(ending) ? questions.join(" ") : undefined);
}

function questionsIn(text: string): string[] {
  return text
    .replace(/\*\*|^\s*\d+\. /gm, "")
    .split(/\n|(?<=[.!?])\s+/)
    .map((sentence) => sentence.replace(/^[\s*>-]+/, "").trim())
    .filter((sentence) => sentence.endsWith("?") && sentence.includes(" "));
}
