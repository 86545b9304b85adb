/** What tests may have of the user's. A repository can ask for it, and only the user can grant it. */
import picomatch from 'picomatch';
import { Fault } from '../../base/fault';

export interface Access {
  readonly network: boolean;
  /** Names of environment variables, beyond the usual ones. */
  readonly environment: readonly string[];
  /** Globs of ignored files, such as `.env`. */
  readonly ignoredFiles: readonly string[];
}

/** What a user has answered about one repository. */
export interface Grants {
  /** Its tests may run unconfined where they cannot be confined. */
  readonly unconfined: boolean;
  /** Whether candidates may have a shell that cannot be confined. Absent until it is answered. */
  readonly unconfinedShell?: boolean;
  /** The latest request that was put to the user. */
  readonly request: { readonly access: Access; readonly granted: boolean } | null;
}

export const NO_ACCESS: Access = { network: false, environment: [], ignoredFiles: [] };
export const NO_GRANTS: Grants = { unconfined: false, request: null };

export function isEmpty({ network, environment, ignoredFiles }: Access): boolean {
  return !network && environment.length === 0 && ignoredFiles.length === 0;
}

export function combined(a: Access, b: Access): Access {
  return {
    network: a.network || b.network,
    environment: [...new Set([...a.environment, ...b.environment])],
    ignoredFiles: [...new Set([...a.ignoredFiles, ...b.ignoredFiles])],
  };
}

/** The part of a request that a grant does not cover. */
export function beyond(request: Access, grant: Access): Access {
  const isGranted = (glob: string): boolean =>
    grant.ignoredFiles.some((granted) => granted === glob || namesOneOf(glob, granted));
  return {
    network: request.network && !grant.network,
    environment: request.environment.filter((name) => !grant.environment.includes(name)),
    ignoredFiles: request.ignoredFiles.filter((glob) => !isGranted(glob)),
  };
}

/** Only a plain path, such as `.env.test`, can be known to lie within a glob, such as `.env*`. */
function namesOneOf(path: string, glob: string): boolean {
  const isPlain = /^[\w./-]+$/.test(path) && !path.includes('..');
  return isPlain && glob !== '' && picomatch.isMatch(path, glob, { dot: true });
}

/** A noun phrase for each thing: "the network", "the variable DATABASE_URL". */
export function describeAccess({ network, environment, ignoredFiles }: Access): string[] {
  return [
    ...(network ? ['the network'] : []),
    ...environment.map((name) => `the variable ${quoted(name)}`),
    ...ignoredFiles.map((glob) => `the ignored files ${quoted(glob)}`),
  ];
}

export function describeNotGranted(access: Access): string {
  return `The tests ask for, and were not granted: ${describeAccess(access).join(', ')}.`;
}

/** A line for each answer. */
export function describeGrants({ unconfined, unconfinedShell, request }: Grants): string[] {
  const answer = request?.granted ? 'Granted' : 'Refused';
  const shell = `${unconfinedShell ? 'Granted' : 'Refused'}: an unconfined shell for candidates`;
  return [
    ...describeAccess(request?.access ?? NO_ACCESS).map((thing) => `${answer}: ${thing}`),
    ...(unconfined ? ['Granted: running unconfined, where tests cannot be confined'] : []),
    ...(unconfinedShell === undefined ? [] : [shell]),
  ];
}

/** The flags that grant it, fit to paste into a shell. */
export function grantingFlags({ network, environment, ignoredFiles }: Access): string {
  return [
    ...(network ? ['--allow-network'] : []),
    ...environment.map((name) => `--allow-env ${quoted(name)}`),
    ...ignoredFiles.map((glob) => `--allow-file ${quoted(glob)}`),
  ].join(' ');
}

export function keyRefusal(variable: string): Fault {
  return new Fault(
    'usage',
    `${quoted(variable)} is for a model's key, which is never given to tests.`,
    'If the tests need a key, give them one under another name.',
  );
}

/** A repository wrote the name, which must not pass for our own words, hide them, or run when pasted. */
export function quoted(name: string): string {
  if (/^[\w./-]+$/.test(name)) return name;
  const visible = name.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, '\uFFFD');
  return `'${visible.replaceAll("'", String.raw`'\''`)}'`;
}
