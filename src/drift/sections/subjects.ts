import { isRegular } from "../../git/tree.ts";
import { roleOf } from "../../project/file-roles.ts";
import { groupBy } from "../../system/collections.ts";
import { OutcomeNotes } from "../../system/outcome.ts";
import { baseName, folderOf, joinInside } from "../../text/paths.ts";
import type { Codebase } from "../codebase.ts";
import { readDoc } from "../docs.ts";
import type { Version } from "../facts/facts.ts";
import type { Reference } from "../reference.ts";
import type { Section } from "./section.ts";
import { stemsOf, topicOf } from "./terms.ts";

/** A name that more files spell is an everyday word, and tells nothing about which is meant. */
const MOST_HOLDERS = 25;
const MOST_MEANT = 3;
const WEIGHTS = { heading: 3, page: 2, path: 3, prose: 2, example: 0.5 };

/** A source file that a section describes. */
export interface Subject {
  file: Version;
  weight: number;
  /** The names, paths and titles that point to it, as the doc spells them. */
  through: string[];
}

/** What the section names, and what its heading and its page are called after. The likeliest comes first. */
export async function subjectsOf(codebase: Codebase, section: Section): Promise<Subject[]> {
  const subjects = new Map<string, Subject>();
  const add = (files: Version[], name: string, weight: number) => {
    for (const file of files.length <= MOST_MEANT ? files : []) {
      const subject = subjects.get(file.path) ?? { file, weight: 0, through: [] };
      if (subject.through.includes(name)) continue;
      const through = [...subject.through, name];
      subjects.set(file.path, { file, weight: subject.weight + weight / files.length, through });
    }
  };
  const { byTopic } = await productFiles(codebase);
  const [heading = "", topic] = [section.headings.at(-1), topicOf(section.page.path)];
  add(byTopic.get(keyOf(heading)) ?? [], heading, WEIGHTS.heading);
  add(byTopic.get(keyOf(topic)) ?? [], topic, WEIGHTS.page);
  if (/^[\w.-]+(?:\(.*\))?$/.test(heading)) {
    add(await offering(codebase, heading.replace(/\(.*/, "").replace(/.*\./, "")), heading, WEIGHTS.heading);
  }

  const page = await readDoc(codebase, { ...section.page, unnamedPath: "" }, new OutcomeNotes());
  for (const { reference, offset } of page?.mentions ?? []) {
    if (offset < section.start || offset >= section.end) continue;
    const isPath = reference.kind === "path" || reference.kind === "link";
    const isExample = reference.kind === "symbol" && reference.setting !== "prose";
    const weight = isPath ? WEIGHTS.path : isExample ? WEIGHTS.example : WEIGHTS.prose;
    add(await filesMeant(codebase, reference, section.page.path), reference.text, weight);
  }
  return [...subjects.values()].filter(({ weight }) => weight >= 1).sort((a, b) => b.weight - a.weight);
}

const keyOf = (title: string) => stemsOf(title).join("");

function productFiles({ once, history, names }: Codebase) {
  return once(["product files"], async () => {
    const all = [...history.files].flatMap(([path, entry]) =>
      isRegular(entry) && names.isProduct(path) ? { path, id: entry.id } : [],
    );
    const titled = all.filter(({ path }) => roleOf(path) === "source" && keyOf(topicOf(path)));
    return {
      byTopic: groupBy(titled, ({ path }) => keyOf(topicOf(path))),
      byName: groupBy(all, ({ path }) => baseName(path)),
    };
  });
}

async function filesMeant(codebase: Codebase, reference: Reference, page: string): Promise<Version[]> {
  if (reference.kind === "symbol" || reference.kind === "value")
    return offering(codebase, reference.name, reference.owner);
  if (reference.kind === "flag" || reference.kind === "command") return offering(codebase, reference.text);
  if (reference.kind !== "path" && reference.kind !== "link") return [];
  const written = reference.kind === "link" ? joinInside(folderOf(page), reference.target) : reference.text;
  const namesakes = (await productFiles(codebase)).byName.get(baseName(written ?? "")) ?? [];
  return namesakes.filter(({ path }) => `/${path}`.endsWith(`/${written?.replace(/^\.?\//, "")}`));
}

/** The files that offer a name, as a member of `owner` if any does. */
function offering({ once, names }: Codebase, name: string, owner?: string): Promise<Version[]> {
  return once(["offering", name, owner], async () => {
    // A flag is often derived from a field, and so is not spelled in the code.
    const field = name.replace(/^-+/, "").replaceAll("-", "_");
    const spelled = await names.holders(name);
    const holders = spelled.length > 0 || field === name ? spelled : await names.holders(field);
    const found: { file: Version; isMember: boolean }[] = [];
    for (const file of holders.length <= MOST_HOLDERS ? holders : []) {
      const { offers, isGenerated } = await names.offersOf(file);
      const own = offers.filter((offer) => offer.name === name && !offer.reexportOf && offer.visibility !== "local");
      if (own.length > 0 && !isGenerated)
        found.push({ file, isMember: own.some((one) => !!owner && one.owner === owner) });
    }
    const members = found.filter(({ isMember }) => isMember);
    return (members.length > 0 ? members : found).map(({ file }) => file);
  });
}
