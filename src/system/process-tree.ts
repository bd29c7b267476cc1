import { spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { attempt } from "./errors.ts";
import { programPath } from "./executables.ts";

/** Set to a unique value for each program that we start, and inherited by all that it starts. */
export const TREE_MARK = "SIGNALBOX_PROCESS";

/**
 * Ends a process that leads its own group, with all it started. Agents put their shells in groups of their own, so
 * descendants are also found by parent and, on Linux, by the mark in their environment.
 */
export function killTree(pid: number, mark: string, leaderIsAlive: boolean): void {
  if (process.platform === "win32") {
    if (leaderIsAlive) spawnSync(programPath("taskkill"), ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  const members = [...(leaderIsAlive ? descendantsOf(pid) : []), ...marked(mark)];
  // Some have ended by themselves.
  for (const target of [-pid, ...members]) attempt(() => process.kill(target, "SIGKILL"));
}

/**
 * Ends the group if this process dies first, even by SIGKILL: an agent left behind would go on spending. A shell waits
 * on a pipe that only we hold. Returns the function that dismisses it.
 */
export function guardGroup(pid: number): () => void {
  if (process.platform === "win32") return () => {};
  const script = 'read -r _ || { kill -s TERM -- "-$1"; sleep 1; kill -s KILL -- "-$1"; }';
  const guard = spawn("/bin/sh", ["-c", script, "signalbox-guard", String(pid)], {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  guard.on("error", () => {}).unref();
  guard.stdin.on("error", () => {});
  return () => guard.stdin.end("\n");
}

/** What Linux says of a process, or null when there is none, or no /proc. */
export function processStatus(pid: number): { state: string; parent: number; startTime: string } | null {
  const stat = readProcessFile(pid, "stat");
  if (!stat) return null;
  // The name in brackets may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0] ?? "", parent: Number(fields[1]), startTime: fields[19] ?? "" };
}

function descendantsOf(root: number): number[] {
  const processes = parentPairs();
  const found = new Set([root]);
  for (const ancestor of found) {
    for (const [pid, parent] of processes) if (parent === ancestor) found.add(pid);
  }
  return [...found];
}

function parentPairs(): [pid: number, parent: number][] {
  if (process.platform === "linux") return linuxProcesses().map((pid) => [pid, processStatus(pid)?.parent ?? 0]);
  const table = spawnSync("/bin/ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout ?? "";
  return [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
}

function marked(mark: string): number[] {
  if (process.platform !== "linux") return [];
  return linuxProcesses().filter((pid) => readProcessFile(pid, "environ").includes(`${TREE_MARK}=${mark}`));
}

function linuxProcesses(): number[] {
  return (attempt(() => readdirSync("/proc")) ?? []).map(Number).filter(Number.isInteger);
}

function readProcessFile(pid: number, name: string): string {
  return attempt(() => readFileSync(`/proc/${pid}/${name}`, "latin1")) ?? "";
}
