import { isRegular } from "../../../git/tree.ts";
import { groupBy, mapLimited, unique } from "../../../system/collections.ts";
import { baseName } from "../../../text/paths.ts";
import type { Fact } from "../../facts/facts.ts";
import { formatOf } from "../../formats/formats.ts";
import { fateOf } from "../../history/fate.ts";
import type { Broken } from "./loss.ts";

/** The lines by which a page may name itself or a part of it: labels, addresses in front matter, and titles. */
const DECLARATIONS: Fact<string> = {
  name: "declarations",
  make: (text) =>
    text.match(/^(?: *(?:\.\. _|:name: ).*|\(.*\)=|(?:slug:|id:|#+ ).*|\S.*(?=\n[=~^"*+#-]{3,}$))$/gm)?.join("\n") ??
    "",
};

/** The pages that once gave themselves the link's label or address, under their present names. */
export async function pagesThatNamedIt(broken: Broken): Promise<string[]> {
  const { codebase, now, view, link } = broken;
  const declaration = view.site.declarationOf?.(link);
  if (!declaration) return [];
  const hits = (await pastDeclarations(broken)).filter(({ lines }) => declaration.test(lines));
  const current = await Promise.all(
    hits.map(async ({ path }) => (now.isFile(path) ? path : (await fateOf(codebase, path))?.now?.path)),
  );
  // A page that declares nothing goes by its file's name.
  const name = baseName(link.target.replace(/\/$/, ""));
  const named =
    link.by === "url" ? ["md", "mdx"].flatMap((ending) => codebase.history.paths.endingWith(`${name}.${ending}`)) : [];
  return unique([...current, ...named]).flatMap((path) => (path && view.site.shows(path) ? [path] : []));
}

/** Read once for a site, since hundreds of its references may be to labels that only its build makes. */
function pastDeclarations({ codebase, view: { site } }: Broken): Promise<{ path: string; lines: string }[]> {
  return codebase.once(["declarations", site.name, site.config], () => {
    const edits = codebase.timeline.edits.filter(
      ({ path, before }) => isRegular(before) && formatOf(path) && site.shows(path),
    );
    return mapLimited([...groupBy(edits, ({ path }) => path)], 16, async ([path, own]) => {
      const lines = new Set<string>();
      // Ever longer strides, so that a page costs little however often it was edited.
      for (let index = 0; index < own.length; index += 1 + (index >> 1)) {
        const id = own[index]?.before?.id ?? "";
        for (const line of (await codebase.facts.of(DECLARATIONS, { path, id })).split("\n")) lines.add(line);
      }
      return { path, lines: [...lines].join("\n") };
    });
  });
}
