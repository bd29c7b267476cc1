import { join } from "node:path";
import { unique } from "./collections.ts";
import { isInside } from "./files.ts";
import { realPathOrNull } from "./state-folder.ts";

/** What a sandboxed command may touch. Whatever is not named here can be read, and not written. */
export interface Confinement {
  cwd: string;
  /** Whether `cwd` can be written. Its `.git` never can. */
  writable: boolean;
  network: boolean;
  /** Real paths of folders whose content cannot be seen. */
  hidden: string[];
  /** Paths that can be read although they lie in a hidden folder. */
  readable: string[];
  /** An empty folder that serves as HOME and TMPDIR where the system cannot mount private ones. */
  scratch: string;
}

export function bubblewrapArguments({ cwd, writable, network, hidden, readable }: Confinement): string[] {
  // A later mount covers an earlier one, so parents go first.
  const mounts = [
    ...hidden.map((path) => ({ path, args: ["--tmpfs", path] })),
    ...readable.map((path) => ({ path, args: ["--ro-bind", realPathOrNull(path) ?? path, path] })),
  ].sort((a, b) => a.path.length - b.path.length);
  return [
    ...["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
    ...(network ? ["--share-net"] : []),
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    ...mounts.flatMap(({ args }) => args),
    ...[writable ? "--bind" : "--ro-bind", cwd, cwd],
    ...["--ro-bind-try", join(cwd, ".git"), join(cwd, ".git")],
    ...["--chdir", cwd, "--"],
  ];
}

const MACOS_SERVICES = [
  "com.apple.system.opendirectoryd.libinfo",
  "com.apple.system.opendirectoryd.membership",
  "com.apple.system.notification_center",
  "com.apple.system.logger",
  "com.apple.logd",
  "com.apple.bsd.dirhelper",
];

const MACOS_NETWORK_SERVICES = [
  "com.apple.SystemConfiguration.configd",
  "com.apple.SystemConfiguration.DNSConfiguration",
  "com.apple.trustd.agent",
  "com.apple.networkd",
];

/** Arguments for `sandbox-exec`. Paths go in as parameters, so no path can be read as a rule. The last match wins. */
export function seatbeltArguments({ cwd, writable, network, hidden, readable, scratch }: Confinement): string[] {
  const parameters: string[] = [];
  const under = (...paths: string[]) =>
    paths.map((path) => `(subpath (param "P${parameters.push(path) - 1}"))`).join(" ");
  const services = [...MACOS_SERVICES, ...(network ? MACOS_NETWORK_SERVICES : [])];
  const shown = unique([cwd, scratch, ...readable.map((path) => realPathOrNull(path) ?? path)]);
  const hiddenAgain = hidden.filter((path) => shown.some((folder) => isInside(folder, path)) && !isInside(path, cwd));
  const rules = [
    "(version 1)",
    "(deny default)",
    "(allow process-exec process-fork sysctl-read ipc-posix-sem ipc-posix-shm pseudo-tty)",
    "(allow signal process-info* (target same-sandbox))",
    `(allow mach-lookup ${services.map((name) => `(global-name "${name}")`).join(" ")})`,
    "(allow file-read*)",
    `(deny file-read* ${under(...hidden)})`,
    `(allow file-read* ${under(...shown)})`,
    hiddenAgain.length > 0 && `(deny file-read* ${under(...hiddenAgain)})`,
    // Resolving a path looks at each folder above it.
    "(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))",
    '(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))',
    `(allow file-write* ${under(scratch, ...(writable ? [cwd] : []))})`,
    `(deny file-write* ${under(join(cwd, ".git"))})`,
    network && '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
    network && "(allow system-socket)",
  ];
  const definitions = parameters.flatMap((path, index) => ["-D", `P${index}=${path}`]);
  return ["-p", rules.filter(Boolean).join("\n"), ...definitions, "--"];
}
