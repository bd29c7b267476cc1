import type { Context } from "./context.ts";
import type { Timeline } from "./history/timeline.ts";
import type { Layout } from "./layout.ts";
import type { Names } from "./names.ts";
import type { Since } from "./since.ts";

/** All that a claim is judged by. Each part reads what it needs when it is first asked, in any order. */
export interface Codebase extends Context {
  timeline: Timeline;
  names: Names;
  layout: Layout;
  remoteUrls: string[];
  /** The commits that the user asked about, or null for all. The timeline may reach further back. */
  since: Since | null;
  /** Whether every link that leads nowhere is wanted, and not only one that did lead somewhere or that a range adds. */
  deadLinks: boolean;
}
