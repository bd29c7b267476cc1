import { escapeRegExp, hasWord } from "../../text/names.ts";
import type { Codebase } from "../codebase.ts";
import type { Located } from "../sources.ts";

/** The types of that name now, with the blocks that extend them. */
export function typesNow(codebase: Codebase, name: string): Promise<Located[]> {
  return codebase.once(["types", name], async () => {
    const { names, sources, facts } = codebase;
    const keyword = String.raw`\b(?:class|struct|interface|enum|type|trait|module|record|impl\b.*|const|var|let)`;
    // The name comes first, since it is rarer than the keywords.
    const word = escapeRegExp(name);
    const introduces = new RegExp(String.raw`${word}\b(?<=${keyword}\s+(?:\w+(?:::| ))?${word})`);
    const found: Located[] = [];
    for (const file of await names.holders(name)) {
      const key = `${file.id}${name}`;
      const may = await facts.keep({ name: "introduces" }, key, async () =>
        introduces.test(await sources.text(file.id)),
      );
      if (may) found.push(...(await sources.definitionsOf(file, name)));
    }
    return found;
  });
}

/** Whether the project defines the type, and the type has no such member, not even in a way that parsing cannot see. */
export function lacksMember(codebase: Codebase, owner: string, name: string): Promise<boolean> {
  return codebase.once(["lacks", owner, name], async () => {
    const types = await typesNow(codebase, owner);
    return types.some(({ kind }) => kind === "type") && !(await mayHaveMember(codebase, owner, name, new Set()));
  });
}

async function mayHaveMember(codebase: Codebase, owner: string, name: string, seen: Set<string>): Promise<boolean> {
  const { names, sources } = codebase;
  if (seen.has(owner)) return false;
  seen.add(owner);
  const types = await typesNow(codebase, owner);
  const withName = new Set((await names.holders(name)).map(({ path }) => path));
  const ownUse = new RegExp(String.raw`(?<![\w.>])(?:(?:self|this|cls)(?:\.|->))?${escapeRegExp(name)}(?!\w)`);
  for (const { file, start, end } of types.filter((type) => withName.has(type.file.path))) {
    if (ownUse.test((await sources.code(file)).slice(start, end))) return true;
  }
  for (const file of (await names.holders(owner)).filter(({ path }) => withName.has(path))) {
    if ((await sources.definitionsOf(file, name)).some((one) => one.owner === owner)) return true;
    if (hasWord(await sources.code(file), `${owner}.${name}`)) return true;
  }
  for (const { bases, kind } of types) {
    for (const base of bases) {
      // A supertype from another library can have any member. A trait from one adds none that the project defined.
      if ((await typesNow(codebase, base)).length === 0 && kind !== "extension") return true;
      if (await mayHaveMember(codebase, base, name, seen)) return true;
    }
  }
  return false;
}
