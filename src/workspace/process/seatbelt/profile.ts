/**
 * The rules for `sandbox-exec`. Apple documents the command but not its language, in which the last
 * rule that matches decides, and a rule for one operation beats any for its family.
 */
import { foldersAbove } from '../paths';

/** What may be done in a folder, unless a deeper one says otherwise. Paths are free of links. */
export interface Policy {
  readonly hidden: readonly string[];
  readonly readable: readonly string[];
  readonly writable: readonly string[];
  /** Hidden, whatever else names them or lies inside. */
  readonly covered: readonly string[];
  /** Folders that a link is reached through. */
  readonly passable: readonly string[];
  readonly network: boolean;
}

const READ = 'file-read* process-exec';

/**
 * No service that acts for its caller is in reach: not the keychain, the clipboard, the preferences,
 * or those that start programs. `deny default` alone would still show other processes' variables.
 */
const BASE = `
(version 1)
(deny default)
(allow process-fork)
(allow signal (target same-sandbox))
(deny process-info*)
(allow process-info* (target self) (target same-sandbox))
(allow ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow system-socket (socket-domain AF_UNIX))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow sysctl-write (sysctl-name "kern.grade_cputype") (sysctl-name "kern.tcsm_enable"))`;

const SYSTEM_FACTS = `
  hw. machdep. net.routetable. sysctl. vm.loadavg kern.argmax kern.boottime kern.hostname kern.ipc.
  kern.max kern.ngroups kern.os kern.proc.pid. kern.secure_kernel kern.sysv. kern.tcsm_
  kern.usrstack kern.version
`;
const SERVICES = `
  com.apple.system.opendirectoryd.libinfo com.apple.system.notification_center com.apple.logd
  com.apple.FSEvents com.apple.PowerManagement.control
`;
/** For names, proxies and certificates. */
const NETWORK_SERVICES = `
  com.apple.dnssd.service com.apple.networkd com.apple.trustd.agent com.apple.ocspd
  com.apple.SystemConfiguration.configd com.apple.SystemConfiguration.DNSConfiguration
`;

/** The only terminals are those that the command opens itself. */
const DEVICES = String.raw`
(allow file-read* file-write-data file-ioctl
  (regex #"^/dev/(null|zero|u?random|dtracehelper|ptmx|stdin|stdout|stderr)$") (subpath "/dev/fd")
  (require-all (regex #"^/dev/ttys[0-9]+$") (extension "com.apple.sandbox.pty")))`;

/** The sockets are those of the name server, PostgreSQL and MySQL. */
const NETWORK = String.raw`
(allow system-socket)
(allow network-bind network-inbound (local ip))
(allow network-outbound (remote ip))
(allow network-outbound file-read*
  (regex #"^/private/var/run/(mDNSResponder|resolv\.conf)$")
  (regex #"^/private/tmp/(\.s\.PGSQL\.[0-9]+|mysqlx?\.sock)$"))
(allow file-read-metadata (literal "/private/tmp") (literal "/private/var/run"))`;

/** The arguments of `sandbox-exec`. Paths go in as parameters, so that no name can be read as a rule. */
export function profileArguments(policy: Policy): string[] {
  const { hidden, readable, writable, covered, passable, network } = policy;
  const paths: string[] = [];
  const filter = (kind: 'subpath' | 'literal', path: string): string => {
    if (!paths.includes(path)) paths.push(path);
    return `(${kind} (param "P${paths.indexOf(path)}"))`;
  };

  const sight = [
    ...['/', ...readable, ...writable].map((path) => ({ path, action: 'allow' })),
    ...['/dev', ...hidden].map((path) => ({ path, action: 'deny' })),
  ].sort((a, b) => a.path.length - b.path.length);
  const waysIn = new Set([
    '/dev',
    ...passable,
    ...[...readable, ...writable, ...passable].flatMap(foldersAbove),
  ]);

  const rules = [
    BASE,
    `(allow sysctl-read ${each('sysctl-name-prefix', SYSTEM_FACTS)})`,
    `(allow mach-lookup ${each('global-name', SERVICES + (network ? NETWORK_SERVICES : ''))})`,
    ...sight.map(({ path, action }) => `(${action} ${READ} ${filter('subpath', path)})`),
    ...covered.map((path) => `(deny ${READ} ${filter('subpath', path)})`),
    // Finding a real path takes a look at each folder and link on the way, but not into them.
    '(allow file-read-metadata (vnode-type SYMLINK))',
    ...[...waysIn].map((path) => `(allow file-read-metadata ${filter('literal', path)})`),
    ...writable.flatMap((path) => [
      `(allow file-write* network-bind network-inbound network-outbound ${filter('subpath', path)})`,
      // A link in the folder's place would lead our own writes astray.
      `(deny file-write-unlink ${filter('literal', path)})`,
    ]),
    DEVICES,
    network ? NETWORK : '',
  ];
  return [...paths.flatMap((path, index) => ['-D', `P${index}=${path}`]), '-p', rules.join('\n')];
}

function each(filter: string, names: string): string {
  const words = names.trim().split(/\s+/);
  return words.map((name) => `(${filter} "${name}")`).join(' ');
}
