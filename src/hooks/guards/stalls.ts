import { setTimeout as sleep } from "node:timers/promises";
import type { GuardName } from "../../project/config-schema.ts";
import { failureHeadline } from "../../recover/failure-text.ts";
import { REPRODUCE_FIRST } from "../../recover/transcript/attempts.ts";
import type { Session } from "../../recover/transcript/session.ts";
import type { Stall, StallKind } from "../../recover/transcript/summary.ts";
import type { Guard, Moment } from "../moment.ts";
import { listUnder, quote } from "./wording.ts";

// Both agents write an event to the transcript only after its hook has run, so each guard here adds that event itself.

/** Empty searches are left out: in the middle of a turn, the next one often succeeds. */
export const CIRCLES: StallKind[] = ["repeated_failure", "edit_loop", "repeated_fix", "repeated_call"];
const COMPLAINTS: StallKind[] = ["rejected_fix", "repeated_complaint"];
const FLUSH_MS = 250;

export const circles: Guard = async (moment) => {
  const { tool } = moment.event;
  const session = moment.conversation.readSession();
  // What the other tools return is shaped differently in the transcript, so they are seen one call later.
  if (tool && (tool.failed || tool.action.kind === "command" || tool.action.kind === "edit")) session.catchUp(tool);
  const stall = await untold(moment, "circles", session, CIRCLES);
  if (!stall) return [];
  return [
    `You are going in circles: ${quote(stall.summary, 400)}`,
    ...failedAttempts("Already tried:", session),
    stall.kind === "repeated_call"
      ? "Do not call it again as it is. Find out why nothing changes, or tell the user what you are waiting for."
      : "Do not try these again. Find the cause before the next edit, or tell the user what is in the way.",
  ];
};

export const complaints: Guard = async (moment) => {
  const session = moment.conversation.readSession();
  session.hear("prompt", moment.event.message);
  const attempts = failedAttempts("The user seems to say that it is still not right. Already tried:", session);
  const isDue = attempts.length > 0 && (await untold(moment, "complaints", session, COMPLAINTS));
  return isDue ? [...attempts, REPRODUCE_FIRST] : [];
};

export const claims: Guard = async (moment) => {
  const { conversation, event } = moment;
  const kinds: StallKind[] = ["unsupported_claim", "contradicted_claim"];
  let session = conversation.readSession();
  const isBehind = session.hear("reply", event.message);
  // Claude Code writes in batches, and the check that supports the claim may be in the one to come.
  if (isBehind && session.stalls().some(({ kind }) => kinds.includes(kind))) {
    await sleep(FLUSH_MS);
    session = conversation.readSession();
    session.hear("reply", event.message);
  }
  const stall = await untold(moment, "claims", session, kinds);
  if (!stall) return [];
  const { subject, command, output } = stall;
  const said = `You said ${quote(subject)}, but`;
  if (!command) return [`${said} ran no check after your last edit. Run one, or tell the user that it is untested.`];
  const failure = `${quote(command, 100)} failed with ${quote(failureHeadline(output ?? ""))}`;
  return [`${said} your last ${failure}. Make it pass, or tell the user that it fails.`];
};

export function failedAttempts(heading: string, session: Session): string[] {
  return listUnder(
    heading,
    session.failedAttempts().map(({ tried, seen }) => `${quote(tried, 240)}, and then ${quote(seen, 240)}`),
  );
}

/** The first such stall that the agent has not been told of, if the guard is on. From now on, it has been. */
async function untold(
  { conversation, isOn }: Moment,
  guard: GuardName,
  session: Session,
  kinds: StallKind[],
): Promise<Stall | undefined> {
  const found = session.stalls().filter((stall) => kinds.includes(stall.kind));
  const fresh = found.filter((stall) => conversation.meets(identityOf(stall)));
  return fresh.length > 0 && (await isOn(guard)) ? fresh[0] : undefined;
}

/** A circle or a complaint is the same one until the user speaks again, and a claim until there is another edit or check. */
function identityOf({ kind, subject, places }: Stall): string {
  const [first, last] = [places[0], places.at(-1)];
  return CIRCLES.includes(kind) || COMPLAINTS.includes(kind)
    ? `${kind} ${subject} ${last?.turn}`
    : `${kind} ${first?.line}`;
}
