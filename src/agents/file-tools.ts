import { rm } from "node:fs/promises";
import { isAbsolute, relative } from "node:path";
import { z } from "zod";
import { SignalboxError } from "../system/errors.ts";
import { runProcess } from "../system/process.ts";
import { readSafely, resolveSafely, writeSafely } from "../system/safe-path.ts";
import { decode, decodeExactly, detectEncoding, encode } from "../text/decode.ts";
import { truncate } from "../text/terminal.ts";
import type { AgentJob, AgentTool } from "./agent.ts";
import { agentEnvironment } from "./environment.ts";
import { agentTool } from "./tool.ts";

const PAGE_LINES = 500;
const PAGE_CHARACTERS = 40_000;
const LINE_CHARACTERS = 1000;

/** The tools of the `api` backend. None reaches outside the job's checkout, and a read job gets none that writes. */
export function fileTools({ cwd, access }: Pick<AgentJob, "cwd" | "access">, signal: AbortSignal): AgentTool[] {
  const path = z.string().describe("From the top of the checkout.");
  const glob = z.string().optional().describe("Only these paths, such as src/**/*.ts or a folder.");
  const local = (given: string) => (isAbsolute(given) ? relative(cwd, given) : given);
  const only = (pattern?: string) => (pattern ? ["--", `:(glob)${local(pattern) || "**"}`] : []);
  const git = (args: string[]) => askGit(cwd, args, signal);

  const reading = [
    agentTool(
      "read_file",
      "Reads a text file, with line numbers.",
      { path, from_line: z.int().optional() },
      async (input) => {
        const text = decode(await requireFile(cwd, local(input.path)));
        if (text === null) return "This is a binary file.";
        const lines = text.replace(/\n$/, "").split("\n");
        const first = Math.max(1, input.from_line ?? 1);
        return page(
          lines.slice(first - 1).map((line, index) => `${first + index}\t${line}`),
          "Read on with from_line",
        );
      },
    ),
    agentTool("list_files", "Lists files.", { glob }, (input) =>
      git(["ls-files", "--cached", "--others", "--exclude-standard", ...only(input.glob)]),
    ),
    agentTool(
      "search",
      "Finds the lines that match a POSIX extended regular expression.",
      { pattern: z.string(), glob },
      (input) =>
        git([
          "grep",
          "--untracked",
          "--no-recurse-submodules",
          "--no-color",
          "-I",
          "-n",
          "-E",
          "-e",
          input.pattern,
          ...only(input.glob),
        ]),
    ),
  ];
  if (access === "read") return reading;

  return [
    ...reading,
    agentTool("write_file", "Creates or replaces a file.", { path, content: z.string() }, async (input) => {
      await writeSafely(cwd, local(input.path), input.content);
      return "Written.";
    }),
    agentTool(
      "edit_file",
      "Replaces a text that occurs once in a file.",
      { path, old: z.string(), new: z.string() },
      async (input) => {
        await writeSafely(
          cwd,
          local(input.path),
          replaceOnce(await requireFile(cwd, local(input.path)), input.old, input.new),
        );
        return "Edited.";
      },
    ),
    agentTool("delete_file", "Deletes a file.", { path }, async (input) => {
      await rm(await resolveSafely(cwd, local(input.path)));
      return "Deleted.";
    }),
  ];
}

async function requireFile(cwd: string, path: string): Promise<Buffer> {
  const bytes = await readSafely(cwd, path);
  if (!bytes) throw new SignalboxError(`There is no file ${path}.`);
  return bytes;
}

/** The model saw the file with plain line ends. It keeps its own, and its encoding. */
function replaceOnce(bytes: Buffer, old: string, replacement: string): Buffer {
  const encoding = detectEncoding(bytes);
  if (!encoding) throw new SignalboxError("This is a binary file.");
  const text = decodeExactly(bytes, encoding);
  const asInFile = (piece: string) => (text.includes("\r\n") ? piece.replace(/\r?\n/g, "\r\n") : piece);
  const parts = text.split(asInFile(old));
  if (parts.length !== 2)
    throw new SignalboxError(`The old text occurs ${parts.length - 1} times, and must occur once.`);
  return encode(parts.join(asInFile(replacement)), encoding);
}

/** In a process of its own, a pattern that backtracks without end can be stopped. git follows no link. */
async function askGit(cwd: string, args: string[], signal: AbortSignal): Promise<string> {
  const command = ["git", "--git-dir=.git", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false", ...args];
  const result = await runProcess(command, { cwd, env: agentEnvironment(), timeoutSeconds: 60, signal });
  if (result.code !== 0 && result.code !== 1) throw new SignalboxError(result.stderr.trim() || "This took too long.");
  return page(result.stdout.split("\n").slice(0, -1), "Narrow it with glob");
}

function page(lines: string[], advice: string): string {
  const shown: string[] = [];
  let size = 0;
  for (const line of lines.slice(0, PAGE_LINES)) {
    const cut = truncate(line.slice(0, 2 * LINE_CHARACTERS + 2), LINE_CHARACTERS);
    size += cut.length;
    if (size > PAGE_CHARACTERS) break;
    shown.push(cut);
  }
  const rest = shown.length < lines.length ? [`[More lines follow. ${advice}.]`] : [];
  return [...shown, ...rest].join("\n") || "Nothing found.";
}
