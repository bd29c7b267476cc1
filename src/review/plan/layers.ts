import { groupBy, remember } from "../../system/collections.ts";
import { folderOf } from "../../text/paths.ts";
import { importResolver } from "./imports.ts";
import type { RatedFile } from "./risk.ts";

export type ChunkedFile = Pick<RatedFile, "path" | "role" | "added" | "removed" | "before" | "after">;

export interface Group {
  name: string;
  files: ChunkedFile[];
}

type Graph = Map<string, Set<string>>;

/**
 * The folders of the changed code, each after those that it imports from; then the tests, then the rest.
 * `sources` are all the project's source files, since a folder is imported through its unchanged files too.
 */
export async function layersOf(files: ChunkedFile[], sources: string[]): Promise<Group[]> {
  const code = files.filter(({ role }) => role === "source");
  const importsOf = importResolver(sources);
  const byFile: Graph = new Map();
  for (const { path, before, after } of code) byFile.set(path, new Set(await importsOf(path, after || before)));
  const byFolder: Graph = new Map();
  for (const [path, imported] of byFile) {
    const edges = remember(byFolder, folderOf(path), () => new Set());
    for (const other of imported) edges.add(folderOf(other));
  }
  const [fileDepths, folderDepths] = [depthsIn(byFile), depthsIn(byFolder)];
  const depthOf = ({ path }: ChunkedFile) => fileDepths.get(path) ?? 0;
  const meanDepth = (inFolder: ChunkedFile[]) =>
    inFolder.reduce((sum, file) => sum + depthOf(file), 0) / inFolder.length;

  const layers = [...groupBy(code, ({ path }) => folderDepths.get(folderOf(path)) ?? 0)].sort(([a], [b]) => a - b);
  const groups = layers.map(([depth, inLayer]) => {
    // Folders that import each other share a layer. Their files still tell which is the lower.
    const folders = [...groupBy(inLayer, ({ path }) => folderOf(path)).values()].sort(
      (a, b) => meanDepth(a) - meanDepth(b),
    );
    return {
      name: `layer-${depth + 1}`,
      files: folders.flatMap((inFolder) => inFolder.sort((a, b) => depthOf(a) - depthOf(b))),
    };
  });
  return [
    ...groups,
    { name: "tests", files: files.filter(({ role }) => role === "test") },
    { name: "other", files: files.filter(({ role }) => role !== "test" && role !== "source") },
  ];
}

/** The longest chain of edges that leaves each node. A cycle counts as one node, found by Tarjan's algorithm. */
function depthsIn(graph: Graph): Map<string, number> {
  const depths = new Map<string, number>();
  const order = new Map<string, number>();
  const open: string[] = [];
  const edgesOf = (node: string) => [...(graph.get(node) ?? [])].filter((other) => graph.has(other));
  const visit = (node: string): number => {
    const own = order.size;
    order.set(node, own);
    open.push(node);
    let lowest = own;
    for (const next of edgesOf(node)) {
      if (!depths.has(next)) lowest = Math.min(lowest, order.get(next) ?? visit(next));
    }
    if (lowest === own) {
      const cycle = open.splice(open.lastIndexOf(node));
      const depth = cycle.flatMap(edgesOf).reduce((most, next) => Math.max(most, (depths.get(next) ?? -1) + 1), 0);
      for (const member of cycle) depths.set(member, depth);
    }
    return lowest;
  };
  for (const node of graph.keys()) if (!order.has(node)) visit(node);
  return depths;
}
