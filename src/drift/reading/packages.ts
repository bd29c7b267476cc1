import { matchesIn } from "../../text/matches.ts";
import type { Region } from "../formats/format.ts";
import type { DependencyReference, Mention } from "../reference.ts";

type Found = Mention<DependencyReference>;

const NAME = String.raw`(?:@[\w.-]+/)?[a-zA-Z](?:[\w.-]*\w)?`;
const IS_NAME = new RegExp(`^${NAME}$`);
const MAY_NAME_ONE =
  /install|\badd\b|\bgo |\bcargo |\bsync\b|--(?:extra|group|filter|workspace|features)|features|["']@|"\w+\.\w+\//;

const INSTALL =
  /\b(?:(?:npm|pnpm|yarn|bun) (?:install|i|add)|(?:pip[3x]?|uv tool|gem|cargo) install|(?:uv|poetry|pdm|cargo) add) [^\n#;&|]*/g;
/** An operand of such a command, with its extras. One that asks for a version means the package as it was then. */
const OPERAND = new RegExp(String.raw`(?<= ["']?)(${NAME}|\.)(?:\[([\w, -]+)\])?(?=(?:@latest)?["']?(?: |$))`, "g");
const WORKSPACE_MEMBER = new RegExp(
  String.raw`(?<=\b(?:pnpm [^\n]*?(?:--filter|-F)|yarn workspace|cargo (?!update|tree|clean)\w+ (?:[^\n]*? )?(?:-p|--package))[ =]["']?)${NAME}(?=["']?(?:\s|$))`,
  "g",
);
const EXTRA_OPTION =
  /\b(?:(?:uv|poetry|pdm) (?:sync|run|install)|cargo (?!add|install)\w+|cargo (?:add|install) (?:-\S+ )*([\w-]+)) (?:[^\n]*? )?(?:--extras?|--group|--with(?<!uv .*)|--features)[ =]["']?([\w,-]+)(?![\w/])/g;
const CARGO_FEATURES = /^([\w-]+) *= *\{[^\n]*\bfeatures *= *\[([^\]]*)/gm;
const SCOPED_IMPORT = /(?<=\b(?:from |import |require\()["'])@[\w.-]+\/[\w.-]+/g;
const GO_PATH =
  /(?<=\bgo (?:install|get|run) (?:-\S+ )*|^\s*(?:import )?(?:\w+ )?")[a-z][\w.-]*\.[a-z]+(?:\/(?!\.)[\w.-]+)+(?=@(?:latest|main|master)|\/\.\.\.|"|\s|$)/gm;

/** A sentence that says what something is made with, and the headings of lists of such things. */
const USES =
  /\b(?:uses|(?:we|is|are) (?:\w+ )?(?:use|using)|depends? on|rel(?:y|ies) on|(?:built|based) (?:on|with|upon)(?: top of)?|powered by|backed by|bundles|ships with)\s/i;
const LISTS_DEPENDENCIES =
  /^\W*(?:(?:key|core|main|runtime|dev\w*|external|major) )?(?:dependencies|libraries|tech(?:nology|nical)? stack|technologies|built with|tooling)\W*$/i;
const IS_HYPOTHETICAL =
  /\b(?:if|you|your|when|unless|can|could|may|might|such as|like|e\.g|example|instead|not|previously|formerly|used to)\b/i;

/** The packages and extras that a region installs, imports or says that the project uses. */
export function readPackages(page: string, region: Region, heading: string): Found[] {
  const text = page.slice(region.start, region.end);
  if (region.kind === "code") return inCommands(text, region.start);
  if (region.kind === "heading") return [];
  return [...region.code.flatMap((code) => inCommands(code.text, code.offset)), ...inProse(page, region, heading)];
}

function mention(
  role: DependencyReference["role"],
  text: string,
  offset: number,
  more?: Partial<DependencyReference>,
): Found {
  return { reference: { kind: "dependency", text, role, ...more }, offset };
}

function extrasIn(list: string, offset: number, owner: string | undefined): Found[] {
  return matchesIn(list, /[\w-]+/g).map(({ 0: name, index }) =>
    mention("extra", name, offset + index, owner ? { owner } : {}),
  );
}

function inCommands(text: string, start: number): Found[] {
  if (!MAY_NAME_ONE.test(text)) return [];
  const installed = matchesIn(text, INSTALL).flatMap(({ 0: command, index }) => {
    const verb = /^.*?\b(?:install|i|add)\b/.exec(command)?.[0].length ?? 0;
    return matchesIn(command.slice(verb), OPERAND).flatMap(({ 1: name = "", 2: extras = "", index: at }) => {
      const offset = start + index + verb + at;
      const own = name === "." ? [] : [mention("package", name, offset)];
      return [...own, ...extrasIn(extras, offset + name.length + 1, name === "." ? undefined : name)];
    });
  });
  const extras = [EXTRA_OPTION, CARGO_FEATURES].flatMap((pattern) =>
    matchesIn(text, pattern).flatMap(({ 0: whole, 1: owner, 2: list = "", index }) =>
      extrasIn(list, start + index + whole.length - list.length, owner),
    ),
  );
  const whole = (pattern: RegExp, role: DependencyReference["role"], more?: Partial<DependencyReference>) =>
    matchesIn(text, pattern).map(({ 0: name, index }) => mention(role, name, start + index, more));
  return [
    ...installed,
    ...extras,
    ...whole(WORKSPACE_MEMBER, "package", { isStated: true }),
    ...whole(SCOPED_IMPORT, "package"),
    ...whole(GO_PATH, "module"),
  ];
}

function inProse(page: string, region: Region, heading: string): Found[] {
  const text = page.slice(region.start, region.end);
  const isListed = LISTS_DEPENDENCIES.test(heading);
  const coded = region.code.flatMap(({ text: name, offset }): Found[] => {
    if (!IS_NAME.test(name)) return [];
    const before = page
      .slice(region.start, offset)
      .split(/[.!?]\s/)
      .at(-1) as string;
    const after = page.slice(offset + name.length, region.end);
    if (/^`+ (?:extra|(?:cargo|crate) feature|feature flag)\b/i.test(after)) return [mention("extra", name, offset)];
    const isUsed = isListed || USES.test(before.replace(/(?:`+[^`]+`+(?:,? and |, ))*`+$/, "").slice(-24));
    if (!isUsed) return name.startsWith("@") ? [mention("package", name, offset)] : [];
    return /[A-Z]/.test(name) && !isListed
      ? []
      : [mention("dependency", name, offset, { isStated: !IS_HYPOTHETICAL.test(before) })];
  });
  // Tools are also written as proper names, or as the words of a link.
  const named = isListed
    ? /(?<=[:|,+[] ?|\*\*|^[-*] |^| and | with )[A-Z][\w-]{2,}(?![\w/]|\.\w|\W*:)|(?<=\[|\*\*)[a-z][\w-]{2,}(?=\]|\*\*[^:])/g
    : /(?<=\[)[a-zA-Z][\w-]{2,}(?=\])/g;
  const written = isListed || USES.test(text) ? matchesIn(text, named) : [];
  const plain = written.flatMap(({ 0: name, index }) => {
    const [offset, before] = [
      region.start + index,
      text
        .slice(0, index)
        .split(/[.!?]\s/)
        .at(-1) as string,
    ];
    if (
      region.hidden.some(({ start, end }) => start <= offset && offset < end) ||
      !(isListed || USES.test(before.slice(-30)))
    )
      return [];
    return mention("dependency", name, offset, { isStated: !IS_HYPOTHETICAL.test(before) });
  });
  return [...coded, ...plain];
}
