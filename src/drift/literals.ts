const NUMBER = /^[-+]?(?:0x[\da-f_]+|\d[\d_,]*(?:\.\d+)?(?:e[-+]?\d+)?)/i;
const TYPE_SUFFIX = /^_?(?:[iuf](?:8|16|32|64|128|size)|[ulfdmn]{0,3})$/i;

/** One spelling for a literal: `5_000`, `5,000` and `5 * 1000` are all 5000, and quotes fall away. Null for other code. */
export function literalOf(source: string): string | null {
  const text = source
    .replace(/\s+as const$/, "")
    .replace(/^\((.*)\)$/, "$1")
    .trim();
  const quoted = /^(["'`])([^"'`$]*)\1$/.exec(text);
  if (quoted) return quoted[2] as string;
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase();
  let product = 1;
  for (const factor of text.split(/\s*\*\s*/)) {
    const digits = NUMBER.exec(factor)?.[0];
    if (!digits || !TYPE_SUFFIX.test(factor.slice(digits.length))) return null;
    product *= Number(digits.replace(/[_,]/g, ""));
  }
  return Number.isFinite(product) ? String(product) : null;
}
