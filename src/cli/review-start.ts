import { type LoopOptions, withLoopRequest } from "../review/loop/start-loop.ts";
import { withPreparedReview } from "../review/plan/prepare.ts";
import { SignalboxError } from "../system/errors.ts";
import { launch } from "./launch.ts";
import { resumableLoop, resumableReview } from "./review-run.ts";
import type { RunFlags } from "./run-flags.ts";

export function runReview(flags: LoopOptions & RunFlags & { loop?: boolean }): Promise<void> {
  if (flags.loop) return withLoopRequest(flags, (request) => launch(resumableLoop, request, flags));
  const stray = flags.commit ? "--commit" : flags.maxRounds !== undefined && "--max-rounds";
  if (stray) throw new SignalboxError(`${stray} needs --loop. Add that, or leave ${stray} out.`);
  return withPreparedReview(flags, (request) => launch(resumableReview, request, flags));
}
