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
  /** Folders outside `cwd` that can be written. */
  alsoWritable?: string[];
  /** A second place at which the command sees `cwd`, with the git directory beside it. Linux only. */
  alias?: string | undefined;
  /** An empty folder that serves as HOME and TMPDIR where the system cannot mount private ones. */
  scratch: string;
}

export function bubblewrapArguments(confinement: Confinement): string[] {
  const { cwd, writable, network, hidden, readable, alsoWritable = [], alias } = confinement;
  const checkoutAt = (place: string) => [
    ...[writable ? "--bind" : "--ro-bind", cwd, place],
    ...["--ro-bind-try", join(cwd, ".git"), join(place, ".git")],
  ];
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
    ...alsoWritable.flatMap((folder) => ["--bind", folder, folder]),
    ...checkoutAt(cwd),
    ...(alias ? [...checkoutAt(alias), "--ro-bind-try", join(cwd, "../git"), join(alias, "../git")] : []),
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
export function seatbeltArguments(confinement: Confinement): string[] {
  const { cwd, writable, network, hidden, readable, alsoWritable = [], scratch } = confinement;
  const own = [scratch, ...alsoWritable, ...(writable ? [cwd] : [])];
  const parameters: string[] = [];
  const under = (...paths: string[]) =>
    paths.map((path) => `(subpath (param "P${parameters.push(path) - 1}"))`).join(" ");
  const services = [...MACOS_SERVICES, ...(network ? MACOS_NETWORK_SERVICES : [])];
  const shown = unique([cwd, ...own, ...readable.map((path) => realPathOrNull(path) ?? path)]);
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
    `(allow file-write* ${under(...own)})`,
    `(deny file-write* ${under(join(cwd, ".git"))})`,
    // Terminals that the command opens for itself, and not the user's.
    '(allow file-write* file-ioctl (literal "/dev/ptmx") (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))',
    // Java asks these two about the processor and its power.
    '(allow sysctl-write (sysctl-name "kern.grade_cputype"))',
    '(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))',
    // Tests start servers, and tsx talks to its child through a socket in TMPDIR. macOS has no private loopback.
    '(allow network-bind network-inbound (local ip "localhost:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
    "(allow system-socket (socket-domain AF_UNIX))",
    ...own.flatMap((folder) => [
      `(allow network-bind network-inbound (local unix-socket ${under(folder)}))`,
      `(allow network-outbound (remote unix-socket ${under(folder)}))`,
    ]),
    network && '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
    network && "(allow system-socket)",
  ];
  const definitions = parameters.flatMap((path, index) => ["-D", `P${index}=${path}`]);
  return ["-p", rules.filter(Boolean).join("\n"), ...definitions, "--"];
}
