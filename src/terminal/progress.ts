import { usageText } from "../report/runs.ts";
import type { Progress, RunEvent } from "../runs/progress.ts";
import { redact } from "../text/redact.ts";
import { oneLine, truncate } from "../text/terminal.ts";

export interface ProgressDisplay {
  show(event: RunEvent): void;
  close(): void;
}

const ERASE_LINE = "\r\u001b[2K";
/** Room for the ^C that a terminal echoes, which would otherwise wrap the line. */
const MARGIN = 3;
const LASTING: RunEvent["type"][] = ["started", "job_retried", "job_failed", "stopped", "notice"];

const canRedraw = (stream: NodeJS.WriteStream) => stream.isTTY && process.env.TERM !== "dumb";

/** On a terminal, one line that is redrawn; on a pipe, a plain line for each event. */
export function createProgressDisplay(stream: NodeJS.WriteStream = process.stderr): ProgressDisplay {
  const live = canRedraw(stream);
  let latest: { progress: Progress; at: number } | null = null;
  const status = (progress: Progress) => {
    const seconds = progress.elapsed_seconds + (performance.now() - (latest?.at ?? 0)) / 1000;
    return statusText(progress, seconds);
  };
  const redraw = () => {
    if (!latest) return;
    const { phase, running } = latest.progress;
    const line = [phase, status(latest.progress), running.join(", ")].filter(Boolean).join(" | ");
    stream.write(ERASE_LINE + truncate(oneLine(redact(line)), Math.max(10, (stream.columns || 80) - MARGIN)));
  };
  const clock = live ? setInterval(redraw, 1000).unref() : undefined;
  return {
    show({ type, message, progress }) {
      latest = { progress, at: performance.now() };
      const text = `signalbox: ${oneLine(redact(message))}`;
      if (!live) stream.write(type === "job_done" ? `${text} (${status(progress)})\n` : `${text}\n`);
      else if (LASTING.includes(type)) stream.write(`${ERASE_LINE}${text}\n`);
      if (live) redraw();
    },
    close() {
      clearInterval(clock);
      if (!live || !latest) return;
      const { progress } = latest;
      const summary =
        progress.usage.jobs > 0 && progress.running.length === 0 ? `signalbox: ${status(progress)}\n` : "";
      stream.write(ERASE_LINE + summary);
    },
  };
}

function statusText({ running, queued, done, failed, usage }: Progress, seconds: number): string {
  const counts = Object.entries({ running: running.length, queued, done, failed })
    .filter(([name, number]) => number > 0 || name === "done")
    .map(([name, number]) => `${number} ${name}`);
  const time = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
  return [...counts, time, usageText(usage)].join(", ");
}

const WIDTH = 24;
const REDRAW_MS = 80;

export interface ProgressBar {
  show(progress: { phase: string; done: number; total: number | null }): void;
  /** Must precede any other output. A later `show` draws it again. */
  clear(): void;
}

/** For work that is counted and needs no log. It draws only on a terminal. */
export function createProgressBar(stream: NodeJS.WriteStream = process.stderr): ProgressBar {
  const live = canRedraw(stream);
  let drawnAt: number | null = null;
  return {
    show({ phase, done, total }) {
      if (!live || (drawnAt !== null && performance.now() - drawnAt < REDRAW_MS)) return;
      drawnAt = performance.now();
      const bar = total
        ? `${"█".repeat(Math.round((WIDTH * done) / total)).padEnd(WIDTH, "░")} ${done}/${total}`
        : done;
      stream.write(`${ERASE_LINE}${phase} ${bar}`);
    },
    clear() {
      if (drawnAt !== null) stream.write(ERASE_LINE);
      drawnAt = null;
    },
  };
}
