import { join, posix } from "node:path";
import { parseDocument } from "yaml";
import { findSection, type Outline, outlineOf } from "../../text/outline.ts";
import { isRecord } from "../data-file.ts";
import { findProjectFile, readText } from "./folder.ts";
import type { Plan } from "./plan.ts";

export interface Criterion {
  /** Criteria have no ids of their own, so `AC-3` is the third. */
  id: string;
  text: string;
  /** From 1. */
  line: number;
}

export interface TaskSpec {
  path: string;
  criteria: Criterion[];
  outline: Outline;
}

/** The template ends every list with these two. They belong to no task. */
const BOILERPLATE = /^(All quality gates pass|No constitutional violations)/i;

/** The spec that the plan's header names, else the one beside the plan with its name. */
export async function readSpecOf(root: string, plan: Plan): Promise<TaskSpec | null> {
  const stem = plan.path.replace(/\.plan\.md$/, "");
  const named = plan.spec ? [plan.spec, plan.spec.replace(/(?<!\.spec)\.md$/, ".spec.md")] : [];
  for (const candidate of [...named, `${stem}.spec.md`, `${stem}.md`]) {
    const path = await findProjectFile(root, join(root, posix.dirname(plan.path)), candidate);
    if (path) return parseSpec(path, (await readText(root, path)) ?? "");
  }
  return null;
}

export function parseSpec(path: string, text: string): TaskSpec {
  const outline = outlineOf(text);
  const listed = listedCriteria(outline);
  const criteria = (listed.length > 0 ? listed : declaredCriteria(outline))
    .map((criterion, index) => ({ id: `AC-${index + 1}`, ...criterion }))
    .filter((criterion) => !BOILERPLATE.test(criterion.text));
  return { path, criteria, outline };
}

function listedCriteria(outline: Outline): Omit<Criterion, "id">[] {
  const section = findSection(outline, /^(\d+\.\s*)?Acceptance Criteria/i);
  const criteria: Omit<Criterion, "id">[] = [];
  let indent: string | undefined;
  for (const [offset, line] of outline.prose.slice(section?.start ?? 0, section?.end ?? 0).entries()) {
    const [, spaces, text] = /^(\s*)(?:[-*+]|\d+[.)])\s+(?:\[.\]\s+)?(\S.*)/.exec(line) ?? [];
    const previous = criteria.at(-1);
    indent ??= spaces;
    if (text && spaces === indent) criteria.push({ text: text.trim(), line: (section?.start ?? 0) + offset + 1 });
    else if (previous && /^\s+\S/.test(line)) previous.text += ` ${(text ?? line).trim()}`;
  }
  return criteria;
}

function declaredCriteria({ frontmatter, lines }: Outline): Omit<Criterion, "id">[] {
  const document = parseDocument(frontmatter ?? "");
  const fields: unknown = document.errors.length === 0 ? document.toJS() : null;
  const items: unknown[] =
    isRecord(fields) && Array.isArray(fields.acceptanceCriteria) ? fields.acceptanceCriteria : [];
  return items.map((item) => {
    const text = isRecord(item) ? Object.entries(item).flat().join(": ") : String(item);
    return {
      text,
      line:
        Math.max(
          0,
          lines.findIndex((line) => line.includes(text.slice(0, 30))),
        ) + 1,
    };
  });
}
