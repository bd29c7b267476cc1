import { findImports } from "../../syntax/imports.ts";
import { languageOf } from "../../syntax/languages.ts";
import { groupBy, unique } from "../../system/collections.ts";
import { baseName, folderOf, joinInside } from "../../text/paths.ts";

/** These write an import as a path. In the others it is a name with steps, such as `..shop.cart` or `crate::shop`. */
const NAMED_IN_STEPS = /\.(?:pyi?|rs|java|kt|scala|cs)$/;

/** What other code calls the file: its path without the ending, or its folder for an index. */
function moduleOf(path: string): string {
  return path.replace(/\.[^./]+$/, "").replace(/(?:^|\/)(?:index|__init__|mod)$/, "");
}

/** Each as a path with no ending. */
async function importsIn(path: string, text: string): Promise<string[]> {
  const grammar = languageOf(path, text)?.grammar;
  const written = grammar
    ? await findImports(grammar, text)
    : (await (await import("../../drift/facts/offers/offers.ts")).readOffers(path, text)).imports;
  return written.map((name) => {
    if (!NAMED_IN_STEPS.test(path) && !name.includes("\\"))
      return grammar === "go" ? name : name.replace(/(?<=\w)\.\w+$/, "");
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const steps = name
      .slice(dots)
      .replace(/^(?:crate|super|self)::/, "")
      .replace(/[.:\\]+/g, "/");
    return `${dots > 0 ? `./${"../".repeat(dots - 1)}` : ""}${steps}`;
  });
}

/** Returns a function that gives the project's files which one file imports. */
export function importResolver(sources: string[]): (path: string, text: string) => Promise<string[]> {
  const modules = sources.flatMap((path) => {
    // Go and C# import a whole folder.
    const names = /\.(?:go|cs)$/.test(path) ? [folderOf(path)] : [moduleOf(path)];
    return names.map((name) => ({ name, path }));
  });
  const byLastStep = groupBy(modules, ({ name }) => baseName(name));
  const named = (name: string) => byLastStep.get(baseName(name)) ?? [];

  const resolve = (from: string, written: string): string[] => {
    const beside = joinInside(folderOf(from), written);
    const exact =
      beside === null ? [] : named(moduleOf(`${beside}.x`)).filter(({ name }) => name === moduleOf(`${beside}.x`));
    if (exact.length > 0 || written.startsWith(".")) return exact.map(({ path }) => path);
    // Either may have steps in front that the other lacks: a source root, a module's address or an alias.
    const wanted = written.replace(/^[@~#$]\w*\//, "");
    const fits = named(wanted).filter(({ name }) => `/${name}`.endsWith(`/${wanted}`) || wanted.endsWith(`/${name}`));
    const isClear = new Set(fits.map(({ name }) => name)).size === 1;
    return isClear && (wanted.includes("/") || !/\.(?:go|[cm]?[jt]sx?)$/.test(from))
      ? fits.map(({ path }) => path)
      : [];
  };

  const packages = groupBy(sources, packageOf);
  const resolvePackage = (from: string, written: string): string[] => {
    const name = /^(?:@[\w.-]+\/)?([\w-]+)/.exec(written)?.[1]?.replaceAll("_", "-");
    return name && name !== packageOf(from) ? (packages.get(name) ?? []) : [];
  };

  return async (path, text) =>
    unique(await importsIn(path, text)).flatMap((written) => {
      // The last step may be a name inside the module.
      const mayEndInName = /\.(?:pyi?|rs|java|kt)$/.test(path) && written.includes("/");
      const readings = [resolve(path, written), mayEndInName ? resolve(path, folderOf(written)) : []];
      return readings.find((found) => found.length > 0) ?? resolvePackage(path, written);
    });
}

/** In a monorepo, a package is nearly always named as its folder is. */
function packageOf(path: string): string | undefined {
  return /^(?:packages|crates|libs|apps)\/([^/]+)\//.exec(path)?.[1]?.replaceAll("_", "-");
}
