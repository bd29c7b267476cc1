const WIDTH = 24;
const ERASE_LINE = "\r\u001b[2K";
const REDRAW_MS = 80;

export interface ProgressBar {
  show(progress: { phase: string; done: number; total: number | null }): void;
  /** Must precede any other output. A later `show` draws it again. */
  clear(): void;
}

/** For work that is counted and needs no log. It draws only on a terminal. */
export function createProgressBar(stream: NodeJS.WriteStream = process.stderr): ProgressBar {
  const live = stream.isTTY && process.env.TERM !== "dumb";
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
