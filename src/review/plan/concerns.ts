import { wordsOfName } from "../../text/names.ts";
import type { DiffedFile } from "./changes.ts";

export type Concern =
  "migration" | "auth" | "crypto" | "input handling" | "persisted data" | "money" | "concurrency" | "API contract";

interface Signs {
  /** Words of a path. */
  words: string;
  path?: RegExp;
  /** Words of the names in a changed line: `userPassword` has password. */
  names?: string;
  line?: RegExp;
}

/** Words that are as common in harmless code (token, session, model, lock, schema) are left out on purpose. */
const SIGNS: Record<Concern, Signs> = {
  migration: {
    words: "migration migrations migrate alembic flyway liquibase",
    line: /\b(?:ALTER|CREATE|DROP)\s+(?:UNIQUE\s+)?(?:TABLE|INDEX|COLUMN)\b/i,
  },
  auth: {
    words:
      "auth authn authz authenticate authentication authorize authorization oauth oidc saml sso jwt login logout signin signup password passwords permission permissions rbac acl csrf cors credentials security sessions",
    names:
      "password passwd authenticate authenticated authorize authorized authorization unauthorized jwt oauth csrf bearer",
    line: /\b(?:is_?admin|has_?(?:permission|role)|(?:access|refresh|session|auth)_?token|api_?key|login_required|set-cookie)\b/i,
  },
  crypto: {
    words: "crypto cryptography cipher encrypt encryption decrypt hmac tls ssl signing secrets",
    names: "encrypt decrypt cipher cipheriv hmac bcrypt scrypt argon pbkdf",
    line: /\b(?:hashlib|createHash|timingSafeEqual|compare_digest|InsecureSkipVerify|rejectUnauthorized|private_?[kK]ey)\b/,
  },
  "input handling": {
    words:
      "upload uploads sanitize sanitizer deserialize deserializer webhook webhooks controller controllers middleware",
    line: /\b(?:req|request)\.(?:body|query|params|args|form|files|cookies|GET|POST)\b|\.(?:FormValue|URL\.Query)\(|\$_(?:GET|POST|REQUEST)\b|(?<![.\w])(?:eval|exec|execSync|unserialize)\(|\b(?:innerHTML|dangerouslySetInnerHTML|child_process|pickle\.loads?|os\.system|exec\.Command|shell=True)\b/,
  },
  "persisted data": {
    words: "db database dao persistence storage",
    path: /\.(?:sql|prisma)$|(?:^|\/)models\.py$|(?:^|\/)app\/models\//,
    line: /\b(?:INSERT\s+INTO|DELETE\s+FROM)\b|\bUPDATE\s+\S+\s+SET\b|\bSELECT\s.{1,200}\sFROM\b|\b(?:[bB]eginTransaction|BeginTx|transaction\.atomic|localStorage\.setItem|(?:db|cursor|conn|tx)\.(?:[eE]xec|execute|[qQ]uery|[cC]ommit))\b/,
  },
  money: {
    words: "billing payment payments invoice invoices pricing refund refunds payout payouts wallet money currency tax",
    names: "invoice refund payment payout cents",
  },
  concurrency: {
    words: "mutex semaphore concurrency concurrent scheduler threading",
    names: "mutex semaphore",
    line: /\bgo func\b|\bsync\.(?:WaitGroup|Once|Cond|Map)\b|\bmake\(chan\b|\b(?:threading|multiprocessing|Atomics|atomic)\.\w|\b(?:synchronized\s*\(|pthread_|thread::spawn|tokio::spawn|worker_threads|RwLock|asyncio\.(?:Lock|gather))/,
  },
  "API contract": {
    words: "openapi swagger asyncapi routes endpoints api",
    path: /\.(?:proto|graphql|gql|thrift|avsc|wsdl)$|\.schema\.json$/,
    line: /\b(?:app|router)\.(?:get|post|put|patch|delete|route)\(\s*["'`]\/|@(?:Get|Post|Put|Patch|Delete|Request)Mapping\b|\.HandleFunc\(/,
  },
};

const COMMENT = /^\s*(?:\/\/|\/?\*|#(?!\w)|--\s|<!--)/;
const LONGEST_LINE = 500;

export interface Sighting {
  concern: Concern;
  /** What shows it, for a reader. */
  sign: string;
}

/** What a change to the file puts at stake, told from its path and its changed lines. */
export function findConcerns(file: DiffedFile, isCode: boolean): Sighting[] {
  const paths = [file.path, file.old_path ?? ""];
  const pathWords = paths.flatMap(wordsOfName);
  const changed = isCode ? [...file.addedLines, ...file.removedLines] : [];
  const code = changed.filter((line) => line.length <= LONGEST_LINE && !COMMENT.test(line)).join("\n");
  const codeWords = new Set(wordsOfName(code));
  return (Object.entries(SIGNS) as [Concern, Signs][]).flatMap(([concern, { words, path, names, line }]) => {
    const inPath =
      words.split(" ").find((word) => pathWords.includes(word)) ??
      paths.map((one) => path?.exec(one)?.[0]).find(Boolean);
    if (inPath) return [{ concern, sign: `"${inPath}" in its path` }];
    const inCode = names?.split(" ").find((word) => codeWords.has(word)) ?? line?.exec(code)?.[0];
    return inCode ? [{ concern, sign: `"${inCode.split(/\s/, 1)[0]}" in a changed line` }] : [];
  });
}
