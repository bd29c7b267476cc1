// An agent for `--agent command` that takes as many seconds for each job as its argument says, start-up included.
// Its lane finds the one bug of bench/review-round.ts, and the refuter proves it.
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const { role, input } = await json(process.stdin);

const finding = {
  file: "src/mean.js",
  line: 2,
  quote: "total / values.length",
  severity: "MAJOR",
  claim: "mean gives NaN for an empty list.",
  trigger: "mean([])",
  fix: "Return 0 for an empty list.",
  evidence: "",
};
const script =
  'const mean = require("./src/mean.js")([]);\nconsole.log("mean=" + mean);\nprocess.exit(mean === 0 ? 0 : 1);\n';
const probe = {
  files: [{ path: "probe.js", content: script }],
  command: ["node", "probe.js"],
  expect: "mean=NaN",
  fix: [{ file: finding.file, old: finding.quote, new: "total / (values.length || 1)" }],
};
const ids = input.claims?.map(({ finding_id }) => finding_id);
const answers = {
  lane: () => ({ files_reviewed: input.files, notes: "", findings: input.direction === "critical" ? [finding] : [] }),
  refuter: () => ({ verdict: "confirmed", reason: "The probe shows it.", probe }),
  station: () => ({ dispositions: ids.map((finding_id) => ({ finding_id, disposition: "confirmed" })) }),
};

await sleep(Math.max(0, Number(process.argv[2]) - process.uptime()) * 1000);
console.log(JSON.stringify(answers[role]()));
