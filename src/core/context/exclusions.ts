import { isExportPath } from '../exports/locations';
import type { RuleFile } from '../exports/matching';
import { textForCandidates, type ImportedRule } from '../exports/withheld';
import { isSecretPath, redactSecrets } from '../secrets';
import { isTestPath } from '../test-path';

const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.(work\.)?sum|[^/]*\.(lock|lockb|lockfile))$/;
const BUNDLE = /[.-](min|bundle)\.([cm]?js|css)$|\.([cm]?js|css|ts)\.map$|(^|\/)(\.yarn\/|\.pnp\.)/;

const LIBRARY = /(^|\/)\.grpo\//;

const BUILT_OR_BORROWED =
  /(^|\/)(node_modules|vendor|third_party|site-packages|dist|coverage|__snapshots__)\//;
const GENERATED_NOTICE = /^\W*(@generated\b|(code |auto-?)?generated\b.*\bdo not edit)/im;

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|pyx|go|rs|java|kts?|scala|groovy|rb|php|cs|fs|swift|c|cc|cpp|h|hpp|m|mm|exs?|erl|dart|lua|pl|pm|r|jl|hs|ml|clj|zig|sh|bash|bats|sql)$/i;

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

/** A file's text without secrets, exported lessons and rules on trial. Every line keeps its number. */
export function shareable(file: RuleFile, imported: readonly ImportedRule[]): string {
  return redactSecrets(textForCandidates(file, imported));
}

/** Nearly all of it is in lines longer than anyone writes. */
export function isMinified(text: string): boolean {
  const long = text.split('\n').filter((line) => line.length > 2000);
  return long.join('').length > text.length * 0.8;
}

/** A model may ask for such a file, but a fix does not belong in it. */
export function isBuiltOrBorrowed(path: string): boolean {
  return BUILT_OR_BORROWED.test(path);
}

/** Such code uses the product's names without being the product. */
export function isSample(path: string): boolean {
  return /^(examples?|docs?|demos?|bench(es|marks?)?)\//.test(path);
}

export function saysItIsGenerated(text: string): boolean {
  return GENERATED_NOTICE.test(text.slice(0, 600));
}

/** Code in which a fix may belong. */
export function isProductCode(path: string): boolean {
  return isCodePath(path) && !isTestPath(path) && !isBuiltOrBorrowed(path) && !isSample(path);
}

export function isCodePath(path: string): boolean {
  return CODE.test(path);
}
