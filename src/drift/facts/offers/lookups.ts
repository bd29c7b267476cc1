import type { Declared, Source } from "./source.ts";

const STORE = String.raw`(?:[cC]onf(?:ig(?:uration)?)?|[cC]fg|[sS]ettings|viper|[pP]refs|[pP]references|[pP]roperties|CONFIG|SETTINGS)(?:\(\))?`;
const READS = String.raw`(?:\??\.|->|::)(?:[gG]et\w*|fetch|has|IsSet|SetDefault|set_default|BindPFlag|Bool|String|Int|Duration)(?:(?:::)?<[\w[\], ]+>)?\(`;
const KEY = String.raw`\s*(?:["']([a-zA-Z][\w.:-]*)["']|:(\w+))(?=\s*[,)\]])(?!\] ?=[^=])`;
const LOOKUP = new RegExp(
  String.raw`(?:${STORE}(?:${READS}|\[)|\b(?:addini|hasFlag|isFeatureEnabled|getini|getProperty|getInput|getBooleanInput)\(|\bgetattr\(settings,)${KEY}`,
  "g",
);
/** Spring's `@Value("${key:default}")`, and the declarations of Ruby's configuration gems. */
const PLACEHOLDER = /@Value\("\\?\$\{([\w.-]+)|^[ \t]*(?:setting|config_accessor|add_setting|mattr_accessor) :(\w+)/gm;

/** Settings that the code asks for by name. */
export function readLookups(source: Source): Declared[] {
  const placeholders = /^(?:java|kt|ruby)$/.test(source.dialect) ? source.code.matchAll(PLACEHOLDER) : [];
  return [...source.code.matchAll(LOOKUP), ...placeholders].flatMap((match): Declared[] => {
    const [written, quoted, symbol] = match;
    if (source.literalAt(match.index)) return [];
    const call = source.bracketsAt(match.index + written.length);
    const [, second, third] = call?.sign === "(" && call.start > match.index ? source.itemsOf(call) : [];
    // configparser takes a section and then a key.
    const isSection = source.dialect === "python" && source.code.includes("onfigparser") && source.stringOf(second);
    const key: Declared = { name: quoted ?? symbol ?? "", kind: "key", at: match.index };
    if (isSection) return [key, { ...key, name: isSection, owner: key.name }];
    const isDefault = !third && /[dD]efault|\.(?:get|fetch)\(/.test(written);
    return [{ ...key, value: isDefault ? source.shortCode(second) : undefined }];
  });
}
