const NUMBER = /^[-+]?(?:0x[\da-f_]+|\d[\d_,]*(?:\.\d+)?(?:e[-+]?\d+)?)/i;
const TYPE_SUFFIX = /^_?(?:[iuf](?:8|16|32|64|128|size)|[ulfdmn]{0,3})$/i;
const DURATION =
  /^(?:(\d+) ?\* ?time\.(\w+)|(?:[\w:.]*Duration(?:::from_|\.of)|TimeSpan\.From)(\w+)\((\d+)\)|(?:datetime\.)?timedelta\((\w+) ?= ?(\d+)\))$/;
const SECONDS_IN: Record<string, number> = { mil: 0.001, sec: 1, min: 60, hou: 3600, day: 86_400 };

/** In one unit, so that a change from 60 seconds to a minute is none. */
function secondsIn(text: string): string | null {
  const parts = DURATION.exec(text)?.slice(1).filter(Boolean) ?? [];
  const [amount, unit] = [parts.find((part) => /^\d/.test(part)), parts.find((part) => /^\D/.test(part))];
  const seconds = Number(amount) * (SECONDS_IN[unit?.slice(0, 3).toLowerCase() ?? ""] ?? Number.NaN);
  return Number.isFinite(seconds) ? String(seconds) : null;
}

/** A doc's "5 minutes" in the unit of the constant: milliseconds where its name says so, or else seconds. */
export function timeSpanOf(text: string, constant: string): string | null {
  const [, amount, unit = ""] = /^([\d.]+) ?(s|min|h)[a-z]*$/.exec(text) ?? [];
  const seconds = Number(amount) * ({ s: 1, min: 60, h: 3600 }[unit] ?? Number.NaN);
  if (!Number.isFinite(seconds)) return null;
  return String(/(?:_MS|_ms|[a-z]Ms|MILLIS|[Mm]illis)$/.test(constant) ? seconds * 1000 : seconds);
}

/** One spelling for a literal: `5_000`, `5,000` and `5 * 1000` are all 5000, and quotes fall away. Null for other code. */
export function literalOf(source: string): string | null {
  const text = source
    .replace(/\s+as const$|\.freeze$/, "")
    .replace(/^\((.*)\)$/, "$1")
    .trim();
  const quoted = /^(["'`])([^"'`$]*)\1$/.exec(text);
  if (quoted) return quoted[2] as string;
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase();
  if (DURATION.test(text)) return secondsIn(text);
  let product = 1;
  for (const factor of text.split(/\s*\*\s*/)) {
    const digits = NUMBER.exec(factor)?.[0];
    if (!digits || !TYPE_SUFFIX.test(factor.slice(digits.length))) return null;
    product *= Number(digits.replace(/[_,]/g, ""));
  }
  return Number.isFinite(product) ? String(product) : null;
}
