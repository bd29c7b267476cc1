import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";

export const COMMITS = 200;
const FUNCTIONS_PER_FILE = 30;
/** The files that docs and issues cite. Every commit edits one, and every tenth renames a function in it. */
const CITED_FILES = 100;

export const timeOfCommit = (commit: number) => Date.UTC(2025, 0, 1 + commit) / 1000;
const sourcePath = (file: number) => `src/part${file % 20}/module${file}.ts`;
const functionName = (file: number, index: number) => `handleItem${file}Step${index}`;

function source(file: number, edits: number[]): string {
  const isRenamed = edits.some((commit) => commit % 10 === 0);
  const functions = Array.from({ length: FUNCTIONS_PER_FILE }, (_, index) => {
    const name = index === 0 && isRenamed ? `processItem${file}` : functionName(file, index);
    const factor = index === 1 ? edits.length : index;
    return `/** Weighs the input. */\nexport function ${name}(input: number[]): number {\n  const total = input.reduce((sum, value) => sum + value * ${factor}, ${file});\n  return total > 100 ? total - ${index} : total;\n}\n`;
  });
  return functions.join("\n");
}

/** Prose that cites functions, files and names from elsewhere. The same seed gives the same text. */
export function citingText(seed: number, paragraphs: number): string {
  return Array.from({ length: paragraphs }, (_, index) => {
    const file = (seed * 7 + index * 13) % CITED_FILES;
    const name = functionName(file, (seed + index) % FUNCTIONS_PER_FILE);
    return `## Step ${index}\n\nCall \`${name}()\` once the input is ready. It lives in \`${sourcePath(file)}\`, and much like\n\`useOutside${seed}\` it leaves the input as it was, so it is safe to call it again.\n`;
  }).join("\n");
}

/** A checked-out repository of that many docs and source files, with its commits a day apart. */
export function generateRepository(
  folder: string,
  size: { docs: number; sources: number; commits?: number },
  { deltas = true } = {},
): string {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (number: number, files: [string, string][]) =>
    `commit refs/heads/main\ncommitter Bench <bench@example.com> ${timeOfCommit(number)} +0000\n${data(`Change ${number}`)}` +
    files.map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`).join("");
  const each = (count: number, file: (index: number) => [string, string]) =>
    Array.from({ length: count }, (_, index) => file(index));
  const link = (doc: number) => `\nSee [the next page](page${(doc + 1) % size.docs}.md#step-1).\n`;
  const stream = [
    commit(0, [
      ...each(size.sources, (file) => [sourcePath(file), source(file, [])]),
      ...each(size.docs, (doc) => [`docs/page${doc}.md`, citingText(doc, 30) + link(doc)]),
    ]),
  ];
  const edits = new Map<number, number[]>();
  for (let number = 1; number < (size.commits ?? COMMITS); number++) {
    const file = number % CITED_FILES;
    edits.set(file, [...(edits.get(file) ?? []), number]);
    stream.push(commit(number, [[sourcePath(file), source(file, edits.get(file) ?? [])]]));
  }
  mkdirSync(folder);
  const git = (args: string[], input = "") => execFileSync("git", args, { cwd: folder, input });
  git(["init", "--quiet", "--initial-branch=main"]);
  git(["fast-import", "--quiet", ...(deltas ? [] : ["--depth=0"])], stream.join(""));
  git(["reset", "--quiet", "--hard"]);
  return folder;
}
