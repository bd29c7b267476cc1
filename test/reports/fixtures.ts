import { checkReport } from "../../src/check/report.ts";
import { recheckReport } from "../../src/recheck/report.ts";
import { render as annotations } from "../../src/report/formats/annotations.ts";
import { render as html } from "../../src/report/formats/html.ts";
import { render as sarif } from "../../src/report/formats/sarif.ts";
import { conclude } from "../../src/review/conclude.ts";
import { reviewReport } from "../../src/review/report/round.ts";
import { scanReport } from "../../src/scan/report.ts";
import { guideReport } from "../../src/specs/page.ts";
import { AGREEABLE, claim, halfClaim, lanes, probe } from "../review/round/support.ts";
import { sampleFacts, sampleFinding } from "../review/samples.ts";
import { DROPS_CENTS, NO_USER, openShop, PROBE, SKIPS_FIRST } from "../scan/support.ts";
import { BILLING, MONEY, shadowFiles, spec, TAX } from "../specs/support.ts";
import { createRepo } from "../support/repo.ts";

/** Text that would run, or close its element or attribute, if a page did not escape it. */
export const MARKUP = `"'></script></style></title><script>window.ran = 1</script><img src=x onerror="window.ran = 1">`;

const feature = (feature_id, name, description, key_files, parent = null) => ({
  ...BILLING,
  feature_id,
  name,
  description,
  key_files,
  parent,
});

/** Docs, specs and `issues.json` that were true of the first commit, and two commits that leave some of each behind. */
export function staleRepo(text = "Amounts are whole cents, so that totals never drift.") {
  const repo = createRepo({
    "package.json": '{"scripts":{"build:docs":"node docs.js","test":"node --test"}}\n',
    "src/money.ts": MONEY,
    "src/tax.ts": TAX,
    "src/config.ts": "export function parseConfig(text: string) {\n  return JSON.parse(text.trim() || '{}');\n}\n",
    "src/legacy/export.ts": "export function exportLedger() {\n  return process.env.LEDGER_PATH;\n}\n",
    "src/invoice.ts": "export const invoiceNumber = (n: number) => 'INV-' + n;\n",
    "README.md": "# Till\n\nCall `parseConfig()` first.\n\nRun `npm run build:docs`.\n\nThen `parseConfig()` again.\n",
    "docs/ledger, 100%.md": "# Ledger\n\n`exportLedger()` is in `src/legacy/export.ts`.\n",
  });
  const specs = [
    {
      ...spec("billing/constraint/whole-cents", { file: "src/money.ts", symbols: ["toCents"] }),
      summary: text,
      detail: text,
    },
    {
      ...spec("billing/tax/decision/round-down", { file: "src/tax.ts", symbols: ["tax"] }),
      feature_name: "billing/tax",
      summary: "Tax is rounded down, in the customer's favour.",
    },
    {
      ...spec("platform/context/ledger", { file: "src/legacy/export.ts" }),
      feature_name: "platform",
      summary: "Accounting reads the ledger export every night.",
    },
  ];
  const features = [
    feature("billing", "Billing", "Charges customers.", ["src/money.ts", "src/invoice.ts"]),
    feature("billing/tax", "Tax", "Works out what is owed on each sale.", ["src/tax.ts"], "billing"),
    feature("platform", "Platform", "Config and exports.", ["src/config.ts", "src/legacy/export.ts"]),
  ];
  repo.commit(
    "Add specs",
    shadowFiles(specs, { repo_name: "till", last_commit_hash: repo.git("rev-parse", "HEAD") }, features),
  );
  repo.edit("src/config.ts", "parseConfig", "loadConfig").edit("src/money.ts", "Math.round", "Math.trunc");
  repo.commit("Tidy config and money");
  repo.commit("Drop the ledger export", { "src/legacy": null, "package.json": '{"scripts":{"test":"node --test"}}\n' });
  const issues = [
    [9, "Config with a BOM is refused", "`parseConfig()` in `src/config.ts` throws."],
    [10, text, "See `src/money.ts`."],
    [112, "Ledger export ignores refunds", "`exportLedger()` in `src/legacy/export.ts` skips them."],
    [31, "Add a reduced tax rate", "In `src/tax.ts`."],
  ].map(([number, title, body]) => ({ number, title, body, createdAt: "2026-03-02T18:00:00Z" }));
  return repo.write({ "issues.json": JSON.stringify(issues) });
}

/** A scan with a proved finding, one confirmed by reading, one of low confidence and an invented one. */
export function openBusyShop(text = NO_USER.description) {
  const findings = [
    SKIPS_FIRST,
    { ...NO_USER, description: text, suggested_fix: text },
    { ...DROPS_CENTS, confidence: "low" },
    { ...DROPS_CENTS, quote: "return cents(sum);", description: "`cents` overflows for a large cart." },
  ];
  const refuter = ({ input }) => ({
    verdict: "confirmed",
    reason: "Traced.",
    probe: input.claim.line === 3 ? PROBE : null,
  });
  return openShop({ findings, script: { refuter } });
}

/** A round with a finding of each disposition, and `text` wherever a model or a repository has a say. */
export function roundWith(text, changes = {}) {
  const words = { claim: text, trigger: text, fix: text, reason: text, escalation: text, permanent_check: text };
  const proved = sampleFinding({
    ...words,
    excerpt: { first_line: 1, text: `exports.half = (n) => n / 4;\n// ${text}` },
    proof: "executed",
    probe: {
      ...PROBE,
      files: [{ path: text, content: text }],
      command: [text],
      fix: [{ file: text, old: "n / 4", new: text }],
    },
    probe_result: { status: "proved", why: text, output: `half(8) = 2\n${text}`, fixed_output: `half(8) = 4\n${text}` },
  });
  const other = (finding_id, more) =>
    sampleFinding({ ...words, finding_id, file: text, fingerprint: null, quote: finding_id, ...more });
  const findings = [
    proved,
    other("critical-MIN-1", {
      severity: "MINOR",
      disposition: "unverified",
      proof: null,
      side: "base",
      line: 7,
      end_line: 7,
    }),
    other("critical-MAJ-2", { origin: "preexisting" }),
    other("critical-MAJ-3", { disposition: "debunked", proof: null }),
    other("critical-MAJ-4", { disposition: "duplicate-of", duplicate_of: "critical-MAJ-1", proof: null }),
    other("critical-MAJ-5", { disposition: "rejected-with-reason", proof: null }),
  ];
  const plan = { ...sampleFacts().plan, branch: text, spec: text };
  return conclude(sampleFacts({ findings, plan, warnings: [text], coverage_gaps: [text], ...changes }));
}

/** For `regression()`: a proved finding, one confirmed by reading and an invented one. */
export const REVIEWERS = {
  ...AGREEABLE,
  lane: lanes({ critical: [claim(), halfClaim(), claim({ quote: "return median;", claim: "The median is wrong." })] }),
  refuter: ({ input }) => ({
    verdict: "confirmed",
    reason: "It survives.",
    probe: input.claim.line === 3 ? probe() : null,
  }),
};

const drawn = (report) => ({
  html: (result) => html(report(result)),
  sarif: (result) => sarif(report(result)),
  github: (result) => annotations(report(result)),
});

/** Each job's result in each format that only some jobs have. */
export const formats = {
  check: drawn(checkReport),
  recheck: drawn(recheckReport),
  review: drawn(reviewReport),
  scan: drawn(scanReport),
  specs: drawn(guideReport),
};
