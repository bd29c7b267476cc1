/** Top floor first. A folder may import from the floors below its own, and from nothing else. */
const floors = [
  ["cli", "mcp", "hooks"],
  ["index"],
  ["commands"],
  ["terminal"],
  ["check", "specs", "recheck", "review", "scan", "recover", "setup"],
  ["report"],
  ["drift"],
  ["findings"],
  ["runs"],
  ["agents"],
  ["project"],
  ["github"],
  ["git", "syntax"],
  ["system"],
  ["text"],
];

const pattern = (folders) => `^src/(${folders.join("|")})(/|\\.ts$)`;

const direction = floors.flatMap((floor, level) =>
  floor.flatMap((folder) => {
    const barred = floors
      .slice(0, level + 1)
      .flat()
      .filter((other) => other !== folder && !(folder === "cli" && ["mcp", "hooks"].includes(other)));
    if (barred.length === 0) return [];
    return {
      name: `${folder}-imports-down-only`,
      severity: "error",
      from: { path: pattern([folder]) },
      to: { path: pattern(barred) },
    };
  }),
);

module.exports = {
  forbidden: [
    ...direction,
    // `resume` is a row of the table, and asks the table for the row that started its run.
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { pathNot: "^src/commands/table" } },
    },
    {
      name: "every-folder-has-a-floor",
      severity: "error",
      from: {},
      to: { path: "^src/", pathNot: pattern(floors.flat()) },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
