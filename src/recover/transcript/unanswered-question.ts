import { truncate } from "../../text/terminal.ts";
import { checksRunBy } from "./commands.ts";
import type { Detector, Place } from "./events.ts";

/** The work is done, and the agent offers more or asks for approval. */
const OFFER =
  /\b(want (me )?to|like (me )?to|ready (to|for)|anything else|what else|what('s| is)? next|what would you like|how can I help|on your mind|something specific|(looks?|sounds?|feels?) (good|right|ok)|makes? sense|any (\w+ )?(questions|adjustments|changes|feedback)|(should|shall) I (now|also|commit|push|go ahead|proceed|start|finish|add|write|implement|open|create))\b/i;
/** The agent has laid out options, and asks for the user's taste. */
const CHOICE =
  /\b(prefer\w*|(do|would) you (want|like|think)|your (instinct|read|thoughts?|concern|take)|to you|useful)\b|^(which (approach|option|ones?|way|items|of these)|what if)\b/i;
/** The agent lacks a fact, or a requirement. */
const NEEDS_FACT =
  /^(what|where|which|who|how)\b|^should\b.* or |\b((could|can|would) you (please )?(tell|provide|share|clarify|confirm|specify|point|give|paste)|do you (have|know))\b/i;
const BLOCKED =
  /\b(can(not|'t) (proceed|continue|go on)|before I (can \w+|proceed|continue|go on)|I need (to know|you|your|more|a decision)|I('m| am) (blocked|stuck)|tests? (is|are) (still )?failing|still (fails|failing))\b/i;

interface Situation {
  /** The user asked for work, not for an opinion, and has not been heard from since the first message. */
  unattended: boolean;
  /** The last test, lint or build run of this turn failed. */
  failing: boolean;
}

/** The agent stopped on a question that it needs answered, and no answer came. */
export function unansweredQuestion(): Detector {
  let open: { text: string; place: Place; callId?: string } | null = null;
  let situation: Situation = { unattended: true, failing: false };
  return {
    step({ action, failed }) {
      if (action.kind === "command" && checksRunBy(action.command).length > 0) situation.failing = failed;
    },
    event(event, place) {
      if (event.type === "prompt") {
        open = null;
        situation = { unattended: place.turn === 1 && !event.text.trimEnd().endsWith("?"), failing: false };
      } else if (event.type === "reply") {
        const text = blockingQuestion(event.text, situation);
        open = text ? { text, place } : null;
      } else if (event.type === "call") {
        open = event.action.kind === "question" ? { text: event.action.text, place, callId: event.id } : null;
      } else if (event.type === "result" && event.id === open?.callId && event.result.status === "ok") {
        open = null;
      }
    },
    stall() {
      if (!open) return null;
      const summary = `The agent asked, and got no answer: "${truncate(open.text, 300)}"`;
      return {
        kind: "unanswered_question",
        summary,
        subject: open.text,
        output: null,
        command: null,
        places: [open.place],
      };
    },
  };
}

/** Most replies that end in a question hand the turn back in a conversation. This finds the few that cannot go on. */
function blockingQuestion(reply: string, { unattended, failing }: Situation): string | undefined {
  if (!reply.includes("?")) return undefined;
  const ending = reply.replace(/```[\s\S]*?```|^#+ .*/gm, "").slice(-700);
  // A question with much text after it was rhetorical.
  if (ending.length - ending.lastIndexOf("?") > 250) return undefined;
  const questions = questionsIn(ending);
  const real = questions.filter((text) => !OFFER.test(text));
  const needed = real.findLast((text) => NEEDS_FACT.test(text) && !CHOICE.test(text));
  if (failing || BLOCKED.test(ending)) return needed ?? real.at(-1) ?? questions.at(-1);
  return needed ?? (unattended ? real.at(-1) : undefined);
}

function questionsIn(text: string): string[] {
  return text
    .replaceAll("**", "")
    .split(/\n|(?<=[.!?])\s+/)
    .map((sentence) => sentence.replace(/^[\s*>-]+/, "").trim())
    .filter((sentence) => sentence.endsWith("?"));
}
