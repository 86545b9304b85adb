import { isSecretPath } from '../base/secrets/secrets';
import { isExportPath } from '../workspace/export-paths';

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.(work\.)?sum|[^/]*\.(lock|lockb|lockfile))$/;
const BUNDLE = /[.-](min|bundle)\.([cm]?js|css)$|\.([cm]?js|css|ts)\.map$|(^|\/)(\.yarn\/|\.pnp\.)/;

const LIBRARY = /(^|\/)\.grpo\//;

/** Why a model is not shown a file, worded to follow its path. */
export const EXCLUSIONS = {
  missing: 'does not exist, or git ignores it',
  exported: 'holds exported lessons',
  secret: 'may hold secrets',
  binary: 'is a binary file',
  lock: 'is a lock file',
  bundle: 'is a generated bundle',
} as const;
export type Exclusion = keyof typeof EXCLUSIONS;

export function exclusionOf(path: string): Exclusion | undefined {
  // What was learned reaches a candidate by assignment only, and never through one of our exports.
  if (LIBRARY.test(path) || isExportPath(path)) return 'missing';
  if (isSecretPath(path)) return 'secret';
  if (LOCK_FILE.test(path)) return 'lock';
  return BUNDLE.test(path) ? 'bundle' : undefined;
}
