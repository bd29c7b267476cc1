import { languageOf } from "../syntax/languages.ts";
import { extensionOf } from "../text/paths.ts";

/** `source` is the product's own code. `config` is other text that the product or its build reads. */
export type FileRole = "source" | "config" | "test" | "example" | "doc" | "vendored" | "record" | "other";

const OWN_RECORD =
  /^(?:\.shadowrepo|\.keel\/(?:activity|state)|\.context-index\/(?:hygiene|memory|packets)|plans\/.+\/reviews)\/|^\.keel\/\.gitignore$/;
const VENDORED_FOLDER = /(?:^|\/)(?:node_modules|vendor(?:ed)?|_vendor|third[_-]?party|dist|\.venv|\.yarn|Pods)\//;
const GENERATED_FILE = /[.-]min\.\w+$|(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml)$/;
const TEST_FOLDER =
  /^testing\/|(?:^|\/)(?:tests?|specs?|e2e|testdata|fixtures?|mocks?|__(?:tests|mocks|fixtures|snapshots)__|(?:asv_)?bench(?:es|marks?)?|[\w.]+\.Tests?)\//;
const TEST_FILE =
  /[._-](?:test|spec)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$|[a-z]Tests?\.(?:java|cs|kt|php|swift)$/;
/** These languages have no `test_` convention, so `test_tool.rs` is a command that tests a tool. */
const NAMED_FOR_ITS_SUBJECT = /(?<=^|\/)test_(?!util|help|support|common|fixture|data)(?=[^/]*\.(?:rs|go|java|cs)$)/;
/** Below a source root, folders such as `specs` and `com/example` are named for their subject. */
const PRODUCT_FOLDER =
  /(?<=(?:^|\/)(?:src|lib|app|pkg|internal)\/(?:.*\/)?)(?:specs?|examples?|samples?|demos?|docs?|benchmarks?)\//g;

/** A file that signalbox, or a tool whose formats it shares, keeps about the repository. */
export function isOwnRecord(path: string): boolean {
  return OWN_RECORD.test(path);
}

/** Its first lines say that a program wrote it. */
export function hasGeneratedHeader(text: string): boolean {
  return /^\W*(?:Code generated .* DO NOT EDIT|@generated\b)/m.test(text.slice(0, 1000));
}

/** In every page that signalbox writes. */
export const PAGE_MARK = '<meta name="generator" content="signalbox';

/** A saved report of ours, or saved issues. They quote names that are gone, and the product reads neither. */
export function isSavedReport(path: string, text: string): boolean {
  if (/\.html?$/i.test(path)) return text.includes(PAGE_MARK);
  if (!/\.json$/i.test(path)) return false;
  const isIssues = /"number": ?\d/.test(text) && /"title": ?"/.test(text) && /"body": ?"/.test(text);
  return isIssues || /"not_checked": ?\[/.test(text);
}

export function isMarkdown(path: string): boolean {
  return /\.(?:md|mdx|markdown)$/i.test(path);
}

/** By path alone. A file with no extension is `source`, since only its first line can tell otherwise. */
export function roleOf(path: string): FileRole {
  if (isOwnRecord(path)) return "record";
  if (VENDORED_FOLDER.test(path) || GENERATED_FILE.test(path)) return "vendored";
  if (isMarkdown(path) || /\.(?:rst|adoc)$/.test(path)) return "doc";
  const place = path.replace(PRODUCT_FOLDER, "").replace(NAMED_FOR_ITS_SUBJECT, "");
  if (TEST_FOLDER.test(place) || TEST_FILE.test(place)) return "test";
  if (/(?:^|\/)_?(?:examples?|samples?|demos?)\//.test(place)) return "example";
  if (/(?:^|\/)docs?\//.test(place)) return "doc";
  const language = languageOf(path);
  if (language) return language.isCode ? "source" : "config";
  return extensionOf(path) === "" ? "source" : "other";
}
