import type { Edit, Probe } from "../findings/probe.ts";
import { joinWords } from "../text/words.ts";
import { type Content, code, details, edit, excerpt, pair, stack } from "./report.ts";

/** A probe with what it printed. `fix` is left out for one that proved nothing. */
export function probeShown({ command, files }: Probe, outputs: Content[], fix: Edit[] = []): Content {
  const sources = files.map(({ path, content }) => excerpt({ caption: path, file: path, text: content, firstLine: 1 }));
  const probe = details(["Probe ", code(joinWords(command))], stack(...sources), { look: "probe" });
  return stack(probe, pair(...outputs), ...fix.map(edit));
}
