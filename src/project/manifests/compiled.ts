import { stripComments } from "../../syntax/comments.ts";
import { asRecord } from "../data-file.ts";
import { captures, fromToml, keysOf, type Reader, stringsIn } from "./fields.ts";

export const cargo = fromToml((data) => {
  const [own, workspace] = [asRecord(data.package), asRecord(data.workspace)];
  const tables = [data, workspace, ...Object.values(asRecord(data.target)).map(asRecord)];
  const dependencies = tables.flatMap((table) =>
    ["dependencies", "dev-dependencies", "build-dependencies"].flatMap((group) =>
      Object.entries(asRecord(table[group])),
    ),
  );
  // An optional dependency is a feature too, unless a feature names it with `dep:`.
  const enabled = Object.values(asRecord(data.features)).flatMap(stringsIn);
  const optional = dependencies.filter(
    ([name, details]) => asRecord(details).optional && !enabled.includes(`dep:${name}`),
  );
  return {
    name: stringsIn(own.name)[0] ?? null,
    programs: stringsIn([data.bin].flat().map((program) => asRecord(program).name)),
    dependencies: dependencies.map(([name]) => name),
    extras: [...keysOf(data.features), ...optional.map(([name]) => name)],
    ranges: { rust: stringsIn([own["rust-version"], asRecord(workspace.package)["rust-version"]])[0] },
  };
});

export const goModule: Reader = (text) => ({
  name: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? null,
  dependencies: text.match(/(?<=^(?:require)?[ \t]+)[^\s/]\S*(?= v\d\S*(?:[ \t]*\/\/.*)?$)/gm) ?? [],
  ranges: { go: /^go[ \t]+(\d[\d.]*)/m.exec(text)?.[1] },
});

/** Java 8 and those before it are also called 1.8 and so on. */
export const javaVersion = (written: string | undefined) => written?.replace(/^1[._](?=\d)/, "");

export const maven: Reader = (text) => {
  const code = stripComments(text, "markup");
  const artifacts = (xml: string) => captures(xml, /<artifactId>\s*([\w.-]+)\s*</g);
  const own = code.replace(/<(parent|dependencies|build|reporting|profiles)>[\s\S]*?<\/\1>/g, "");
  const release = /<(?:maven\.compiler\.(?:release|target|source)|java\.version|release)>\s*(\d[\d.]*)\s*</.exec(code);
  return {
    name: artifacts(own)[0] ?? null,
    dependencies: artifacts(code.match(/<dependency>[\s\S]*?<\/dependency>/g)?.join("") ?? ""),
    ranges: { java: javaVersion(release?.[1]) },
  };
};

/** A toolchain says what builds the project, and not what runs it, so it is no requirement. */
export const gradle: Reader = (text) => {
  const code = stripComments(text, "c");
  const release = /\b(?:(?:target|source)Compatibility|options\.release)\b[^\d\n]*(\d+(?:[._]\d+)?)/.exec(code);
  return {
    dependencies: captures(code, /\b(?:\w*(?:[iI]mplementation|[aA]pi|Only)|compile)[ (]+["'][\w.-]+:([\w.-]+)[:"']/g),
    ranges: { java: javaVersion(release?.[1]) },
  };
};

export const versionCatalog = fromToml(({ libraries }) => ({
  dependencies: Object.values(asRecord(libraries)).flatMap((library) => {
    const { module, name } = asRecord(library);
    return stringsIn([library, module])[0]?.split(":")[1] ?? stringsIn(name);
  }),
}));

export const swiftPackage: Reader = (text) => {
  const code = stripComments(text, "c");
  return {
    name: /\bPackage\(\s*name: *"([^"]+)"/.exec(code)?.[1] ?? null,
    programs: captures(code, /\.executable\(\s*name: *"([^"]+)"/g),
    dependencies: captures(code, /\.package\([^)]*?url: *"[^"]*\/([\w.-]+?)(?:\.git)?"/g),
    ranges: { swift: /swift-tools-version: *(\d[\d.]*)/.exec(text)?.[1] },
  };
};

export const cmake: Reader = (text) => ({
  ranges: { cmake: /^\s*cmake_minimum_required\s*\(\s*VERSION\s+(\d+(?:\.\d+)*)/im.exec(text)?.[1] },
});
