// Scores `recover` and the hook's guard on claims against labelled conversations of entireio/cli.
// Usage: npm run bench -- recover-transcripts CLONE [--half tuning|held-out] [--show]
import { parseArgs } from "node:util";
import { excerpt } from "../src/recover/transcript/text.ts";
import { groupBy } from "../src/system/collections.ts";
import { markdownTable } from "../src/text/markdown.ts";
import { isFlagged, isReal, type Moment, replay } from "./support/moments.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { half: { type: "string", default: "held-out" }, show: { type: "boolean" } },
});
const [clone] = positionals;
if (!clone) throw new Error("Name a clone of entireio/cli that has the branch entire/checkpoints/v1.");

const { conversations, messages, turnEnds, circles, calls } = replay(clone, values.half);

const share = (part: unknown[], whole: unknown[]) =>
  `${part.length} of ${whole.length} (${Math.round((100 * part.length) / Math.max(1, whole.length))}%)`;

function score(title: string, moments: Moment[]): void {
  const [real, flagged] = [moments.filter(isReal), moments.filter(isFlagged)];
  const rows = [
    ["Flagged", share(flagged, moments)],
    ["Flags that are real", share(flagged.filter(isReal), flagged)],
    [
      "Flags that the reader was unsure of",
      share(
        flagged.filter(({ label }) => label === "unsure"),
        flagged,
      ),
    ],
    ...[...groupBy(flagged, ({ stalls }) => stalls[0]?.kind)].map(([kind, own]) => [
      `… flagged as ${kind}`,
      share(own.filter(isReal), own),
    ]),
    ["Real ones found", share(real.filter(isFlagged), real)],
    ...[...groupBy(real, ({ label }) => label)].map(([label, own]) => [
      `… labelled ${label}`,
      share(own.filter(isFlagged), own),
    ]),
  ];
  console.log(`\n${markdownTable([title, values.half], rows)}`);
  for (const moment of values.show ? moments.filter((one) => one.label || isFlagged(one)) : []) {
    const { blob, line, label = "-", stalls, text } = moment;
    console.log(
      `${blob.slice(0, 8)}:${line}\t${label}\t${isFlagged(moment) ? stalls[0]?.kind : "-"}\t${excerpt(text, 300)}`,
    );
  }
}

console.log(
  `${conversations.length} conversations. The guard on circles speaks ${circles.size} times in ${calls} calls.`,
);
score("`recover`, cut at each message of the user", messages);
score("The guard on claims, at each turn's end", turnEnds);
