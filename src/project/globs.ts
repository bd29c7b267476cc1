/** As in .gitignore, a glob with no slash matches at any depth, and one that matches a folder covers its files. */
export async function globMatcher(globs: string[]): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { default: ignore } = await import("ignore");
  const { default: picomatch } = await import("picomatch");
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(
    globs.map((glob) => glob.replace(/^\.\//, "/")),
  );
  const braced = picomatch(
    globs.filter((glob) => glob.includes("{")),
    { dot: true },
  );
  return (path) => rules.ignores(path) || braced(path);
}
