const partsOf = (version: string) => version.split(".").map(Number);

/** Negative when `a` is the lower. A part that is left out counts as 0. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [partsOf(a), partsOf(b)];
  const length = Math.max(left.length, right.length);
  return Array.from({ length }, (_, index) => (left[index] ?? 0) - (right[index] ?? 0)).find(Boolean) ?? 0;
}

/** `18.18` from `^18.18 || >=20`, in the ranges of npm, Composer, pip and RubyGems. Undefined with no lower bound. */
export function lowestAllowed(range: string): string | undefined {
  const bounds = [...range.matchAll(/(<=?|!=)?\s*v?(\d+(?:\.\d+)*)(?:[-\w.*]*)/g)];
  return bounds.flatMap(([, excludes, version = ""]) => (excludes ? [] : version)).sort(compareVersions)[0];
}
