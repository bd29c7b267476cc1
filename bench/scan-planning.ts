// Planning a scan of 5,000 source files and of 50,000.
// Usage: npm run bench -- scan-planning
import { join } from "node:path";
import { createScratchFolder } from "../src/system/files.ts";
import { generateRepository } from "./support/generated-repository.ts";
import { CLI, measure, printSamples, printTarget } from "./support/measure.ts";

const scratch = createScratchFolder();
const planning = (sources: number) => ({
  command: ["node", CLI, "scan", "plan", "--json"],
  // fast-import stores each file as a delta of the one before. Reading those by path overflows git's cache of bases.
  cwd: generateRepository(join(scratch.path, `${sources}`), { docs: 0, sources }, { deltas: false }),
});
const samples = measure({ "5,000 files": planning(5000), "50,000 files": planning(50_000) }, 3);
scratch.remove();

const { "5,000 files": small, "50,000 files": large } = samples;
const { jobs }: { jobs: { files: string[] }[] } = JSON.parse(large.stdout);
printSamples("Generated repository", samples);
printTarget(`Files in the ${jobs.length} jobs`, new Set(jobs.flatMap(({ files }) => files)).size, { least: 50_000 });
printTarget("Time for ten times the files", large.seconds / small.seconds, { most: 10 });
printTarget("Memory for ten times the files", large.megabytes / small.megabytes, { most: 10 });
