import { onTestFinished, vi } from "vitest";
import { scan } from "../../src/index.ts";
import { scriptedAgent } from "../support/agent.ts";
import { signalbox } from "../support/cli.ts";
import { startGitHub } from "../support/github.ts";
import { createRepo } from "../support/repo.ts";

export const CART = `export function total(items) {
  let sum = 0;
  for (let i = 1; i < items.length; i++) {
    sum += items[i].price;
  }
  return Math.floor(sum);
}

export function owner(cart) {
  return cart.user.name;
}
`;

export const FILES = { "package.json": '{"type":"module"}\n', "src/cart.js": CART };

export const SKIPS_FIRST = {
  paths: ["src/cart.js"],
  line: 3,
  quote: "for (let i = 1; i < items.length; i++) {",
  type: "logic",
  description: "`total` skips the first item of every cart.",
  justification: "One item of price 5 gives 0.",
  suggested_fix: "Start the loop at 0.",
  severity: "major",
  confidence: "high",
};

export const DROPS_CENTS = {
  ...SKIPS_FIRST,
  line: 6,
  quote: "return Math.floor(sum);",
  description: "`total` drops the cents of every cart.",
  suggested_fix: "Return the sum as it is.",
  severity: "minor",
};

export const NO_USER = {
  ...SKIPS_FIRST,
  line: 10,
  quote: "return cart.user.name;",
  type: "null-safety",
  description: "`owner` throws for a guest, who has no user.",
  suggested_fix: "Use optional chaining.",
  severity: "blocker",
};

export const PROBE = {
  files: [
    {
      path: "probe.js",
      content: `import { total } from "./src/cart.js";
const sum = total([{ price: 5 }]);
console.log("sum=" + sum);
process.exit(sum === 5 ? 0 : 1);
`,
    },
  ],
  command: ["node", "probe.js"],
  expect: "sum=0",
  fix: [{ file: "src/cart.js", old: "let i = 1", new: "let i = 0" }],
};

export const CONSENT = ["--live", "--approve-scope", "filesystem,git,github"];

/**
 * A repository, a private twin of it on the emulator, and an agent. Its scanners report whatever `shop.findings` holds
 * for their files, its refuters confirm, and its matchers see nothing alike, unless `script` says otherwise.
 */
export async function openShop({ files = FILES, findings = [SKIPS_FIRST], script = {}, isPrivate = true } = {}) {
  const repo = createRepo(files);
  const github = await startGitHub({ repo: { private: isPrivate } });
  for (const [name, value] of Object.entries(github.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const agent = await scriptedAgent((job) => shop.script[job.role](job));
  const report = ({ input }) => ({
    files_reviewed: input.files,
    findings: shop.findings.filter(({ paths }) => input.files.includes(paths[0].split(";")[0])),
  });
  const dry = async (options = {}) =>
    (await scan({ cwd: repo.root, refute: false, fresh: true, ...agent.options, ...options })).result;
  const shop = {
    repo,
    github,
    agent,
    findings,
    report,
    script: {
      scanner: report,
      refuter: () => ({ verdict: "confirmed", reason: "Traced by hand.", probe: null }),
      matcher: () => ({ same_as: null }),
      ...script,
    },
    /** Through the library, with no refuter and no reuse unless the options ask for them. */
    dry,
    live: (options = {}) => dry({ live: true, approveScope: ["filesystem,git,github"], ...options }),
    cli: (args, options?) => signalbox(repo.root, ["scan", ...agent.flags, ...args], options),
    issues: (state = "open") => github.api("GET", `issues?state=${state}&sort=created&direction=asc&per_page=100`),
    close: (number, state_reason, token?) =>
      github.api("PATCH", `issues/${number}`, { state: "closed", state_reason }, token),
    writes: () => github.requests.filter(({ method }) => method !== "GET"),
  };
  return shop;
}

/** The named fields of each row, as a list. */
export const pick = (rows, ...fields) => rows.map((row) => fields.map((field) => row[field]));
