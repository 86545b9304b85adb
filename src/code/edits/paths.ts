import { isSecretPath } from '../../base/secrets/secrets';
import { listSome } from '../../base/text/text';
import { Refusal } from './edit';

const LONGEST_PATH = 1024;
const LONGEST_NAME = 255;

/** With their short names on Windows, which also ignores dots and spaces at the end of a name. */
const OFF_LIMITS = /^(?:\.git|\.grpo|git~\d|grpo~\d)[. ]*(?::.*)?$/i;
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** The path in the engine's form, or a refusal if no edit may go there. */
export function safePath(written: string): string {
  const path = written.replaceAll('\\', '/');
  const names = path.split('/').filter((name) => name !== '' && name !== '.');

  // Format characters count, since macOS ignores some of them when it compares names.
  if (/[\p{Cc}\p{Cf}]/u.test(path)) throw new Refusal('The path holds a control character.');
  if (/^(?:\/|~\/|[a-z]:)/i.test(path) || names.includes('..')) {
    throw new Refusal('The path must be relative to the root of the repository, and stay inside.');
  }
  if (names.length === 0 || path.endsWith('/')) throw new Refusal('The path names no file.');
  if (path.length > LONGEST_PATH || names.some((name) => Buffer.byteLength(name) > LONGEST_NAME)) {
    throw new Refusal('The path is too long.');
  }
  if (names.some((name) => OFF_LIMITS.test(name))) {
    throw new Refusal('Nothing in .git or .grpo may be changed.');
  }
  if (isSecretPath(names.join('/'))) {
    throw new Refusal('It is a file for secrets, which may not be changed.');
  }
  return names.join('/');
}

/** The files that a path which names none may have meant: it lost folders, or gained a prefix. */
export function filesMeantBy(
  path: string,
  known: { readonly files: readonly string[]; readonly shown: readonly string[] },
): string[] {
  const longer = known.files.filter((file) => file.endsWith(`/${path}`));
  const seen = longer.filter((file) => known.shown.includes(file));
  if (longer.length > 0) return seen.length > 0 ? seen : longer;

  const withoutPrefix = path.replace(/^(?:.* |[ab]\/|path\/to\/)/, '');
  return known.files.filter((file) => file === withoutPrefix);
}

export function missingFile(path: string, files: readonly string[]): Refusal {
  const nameOf = (file: string): string => file.slice(file.lastIndexOf('/') + 1).toLowerCase();
  const alike = files.filter((file) => nameOf(file) === nameOf(path));
  const hint = alike.length > 0 ? ` Did you mean ${listSome(alike, 5)}?` : '';
  return new Refusal(
    `There is no such file.${hint} Give the full path; to create a file, use a block with an empty SEARCH part.`,
  );
}

/** Refuses a new file that could not be checked out beside the others on every system. */
export function refuseClashes(path: string, files: readonly string[]): void {
  if (/[<>:"|?*]|[. ](?:\/|$)/.test(path) || path.split('/').some((name) => DEVICE.test(name))) {
    throw new Refusal('The name is not valid on every system. Choose a plainer one.');
  }

  const folded = path.normalize().toLowerCase();
  for (const file of files) {
    const other = file.normalize().toLowerCase();
    if (other === folded) throw new Refusal(`It differs from ${file} only in case. Use that path.`);
    if (folded.startsWith(`${other}/`)) throw new Refusal(`${file} is a file, not a folder.`);
    if (other.startsWith(`${folded}/`)) throw new Refusal('It is a folder. Name a file.');
  }
}

export function onlyPath(paths: readonly string[]): string {
  if (paths.length === 1 && paths[0]) return paths[0];
  const choice = paths.length > 0 ? `It could be meant for ${listSome(paths, 5)}. ` : '';
  throw new Refusal(`${choice}Put the full path of its file on the line above it.`);
}
