// `npm run bench` runs every benchmark that needs no input; `npm run bench -- NAME ARG…` runs one.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const NEED_INPUT = ["prose", "recover-agent", "recover-transcripts", "review-quality"];

const folder = fileURLToPath(new URL(".", import.meta.url));
const known = readdirSync(folder).flatMap((file) => /^(?!run\.)(.+)\.ts$/.exec(file)?.[1] ?? []);
const [chosen, ...args] = process.argv.slice(2);
if (chosen && !known.includes(chosen)) {
  console.error(`There is no benchmark "${chosen}". Choose one of: ${known.join(", ")}.`);
  process.exit(1);
}
for (const name of chosen ? [chosen] : known.filter((one) => !NEED_INPUT.includes(one))) {
  if (!chosen) console.log(`\n## ${name}`);
  const { status } = spawnSync(process.execPath, [...process.execArgv, `${folder}${name}.ts`, ...args], {
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = status ?? 1;
}
