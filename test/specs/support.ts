import { check } from "../../src/index.ts";
import { createRepo } from "../support/repo.ts";

export const MONEY = `const SCALE = 100;

export function toCents(amount: number) {
  return Math.round(amount * SCALE);
}

export function label(cents: number) {
  return "EUR " + cents;
}
`;

export const TAX =
  "export function tax(cents: number) {\n  const rate = lookUpRate();\n  return Math.floor(cents * rate);\n}\n";

export const CENTS = "billing/constraint/whole-cents";

export function spec(id, ...anchors) {
  const [type] = id.split("/").slice(-2);
  return { spec_id: id, feature_name: "billing", type, summary: `The reason for ${id}.`, anchors, confidence: 0.9 };
}

export const centsSpec = () => spec(CENTS, { file: "src/money.ts", symbols: ["toCents"] });

export const BILLING = {
  feature_id: "billing",
  name: "Billing",
  type: "business",
  description: "Charges customers.",
  key_files: ["src/money.ts", "src/tax.ts"],
  parent: null,
};

export function shadowFiles(specs, meta, features = [BILLING]) {
  const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
  return {
    ".shadowrepo/specs.json": json(specs),
    ".shadowrepo/features.json": json(features),
    ".shadowrepo/meta.json": json(meta),
  };
}

/** Some code, and then a commit with specs that are up to date with it. `repo.base` is the first commit. */
export function specRepo(specs = [centsSpec()], files = {}) {
  const repo = createRepo({ "src/money.ts": MONEY, "src/tax.ts": TAX, ...files });
  const base = repo.git("rev-parse", "HEAD");
  repo.commit("Add specs", shadowFiles(specs, { last_commit_hash: base }));
  return Object.assign(repo, { base });
}

export const stored = (repo, name) => JSON.parse(repo.read(`.shadowrepo/${name}.json`));

export const checkSpecs = (repo, options = {}) => check({ cwd: repo.root, specsOnly: true, ...options });

/** Each drift as `id type`. */
export async function drifts(repo, options = {}) {
  return (await checkSpecs(repo, options)).specs.drifts.map((drift) => `${drift.spec_id} ${drift.drift_type}`);
}

/** A spec as a writer answers it. */
export function draft(slug, file, symbols = [], fields = {}) {
  const words = { summary: `The claim of ${slug}.`, detail: "Totals would drift.", evidence: "A comment." };
  const kind = { feature_id: "billing", type: "constraint", provenance: "code_scan", confidence: 0.8 };
  return { slug, ...words, ...kind, anchors: [{ file, symbols }], ...fields };
}
