import type { Snapshot } from "../../git/history.ts";
import type { Anchor } from "../../project/shadowrepo/specs.ts";
import { lineFinder } from "../../text/lines.ts";
import type { Context } from "../context.ts";
import { findBaseline, versionAtBase } from "./anchor.ts";
import { lineParts } from "./parts.ts";

/** An anchor counts lines at the base commit. These are its lines at a later base; null when none of that code is left. */
export async function relocateLines(
  context: Context,
  anchor: Anchor,
  from: Snapshot,
  to: Snapshot,
): Promise<Anchor["lines"]> {
  if (!anchor.lines) return null;
  const old = (await findBaseline(context, anchor, from))?.file;
  const now = await versionAtBase(context, anchor.file, to);
  if (!old || !now || old.id === now.id) return anchor.lines;
  const [before, after] = [await context.sources.parse(old), await context.sources.parse(now)];
  const spans = lineParts(anchor.lines, before).flatMap((part) => part.find(after));
  if (spans.length === 0) return null;
  const lineAt = lineFinder(after.text);
  const lines = spans.flatMap(({ start, end }) => [lineAt(start), lineAt(end - 1)]);
  return [Math.min(...lines), Math.max(...lines)];
}
