import { projectPath, readText } from "../../project/context-index/folder.ts";
import { SignalboxError } from "../../system/errors.ts";

export interface EnvFile {
  values: Record<string, string>;
  /** Why nothing was loaded. It never quotes the file. */
  warning: string | null;
}

const ASSIGNMENT = /^(?:export\s+)?([A-Za-z_]\w*)\s*=(?:\s*"([^"]*)"|\s*'([^']*)'|(.*?))(?:\s+#.*)?$/;

/** `KEY=value` lines, with quotes and `#` comments. Nothing is expanded. */
export async function loadEnvFile(root: string, file: string): Promise<EnvFile> {
  const path = projectPath(root, file);
  if (path === null) throw new SignalboxError(`env_file ${file} is outside the project. Name a file inside it.`);
  const text = await readText(root, path);
  if (text === null) return { values: {}, warning: `env file not found: ${path}` };
  const values: Record<string, string> = {};
  for (const [index, line] of text.split("\n").entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, name, double, single, plain] = ASSIGNMENT.exec(line.trim()) ?? [];
    if (!name) return { values: {}, warning: `${path}:${index + 1} is not KEY=value, so the file was not loaded` };
    values[name] = double ?? single ?? plain?.trim() ?? "";
  }
  return { values, warning: null };
}
