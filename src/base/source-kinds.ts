const GENERATED_NOTICE = /^\W*(@generated\b|(code |auto-?)?generated\b.*\bdo not edit)/im;

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|pyi?|pyx|go|rs|java|kts?|scala|groovy|rb|php|cs|fs|swift|c|cc|cpp|h|hpp|m|mm|exs?|erl|dart|lua|pl|pm|r|jl|hs|ml|clj|zig|sh|bash|bats|sql)$/i;

/** Nearly all of it is in lines longer than anyone writes. */
export function isMinified(text: string): boolean {
  const long = text.split('\n').filter((line) => line.length > 2000);
  return long.join('').length > text.length * 0.8;
}

export function saysItIsGenerated(text: string): boolean {
  return GENERATED_NOTICE.test(text.slice(0, 600));
}

export function isCodePath(path: string): boolean {
  return CODE.test(path);
}

const TEST_FOLDER = /(^|\/)(tests?|__tests__|e2e)\//i;

/** Code that only tests use. Deeper down, a folder called `testing` is often part of the product. */
const SUPPORT_FOLDER = /^testing\/|(^|\/)test[-_]?(utils?|helpers?|support)\//i;

/** Among sources, `spec` is more often about some specification. */
const SPEC_FOLDER = /(?<!(^|\/)(src|lib|internal|pkg)\/.*)(?<=^|\/)specs?\//;

const TEST_FILE_NAMES = [
  /[._-](test|spec|test-d|e2e)\.[cm]?[jt]sx?$/,
  /^test\.[cm]?[jt]sx?$/,
  /^test-.*\.[cm]?js$/,
  /^(test_.*|tests?|.*_test)\.py$/,
  /_test\.(go|c|cc|cpp|exs|dart)$/,
  /^(tests?|.*_tests?)\.rs$/,
  /_(test|spec)\.rb$/,
  /[a-z\d](Tests?|IT)\.(java|kt|scala|groovy|cs|php|swift)$/,
  /\.bats$/,
];

/**
 * Whether a path is named like a test, or lies in a folder of tests. A source file that also holds
 * inline tests is not a test file.
 */
export function isTestPath(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);

  // Below Maven's `src/main`, a folder called `test` or `spec` is a package of the product.
  if (/(^|\/)src\/main\/(java|kotlin|scala|groovy|resources)\//.test(path)) return false;

  return (
    TEST_FOLDER.test(path) ||
    SUPPORT_FOLDER.test(path) ||
    SPEC_FOLDER.test(path) ||
    TEST_FILE_NAMES.some((pattern) => pattern.test(name))
  );
}

const BUILT_OR_BORROWED =
  /(^|\/)(node_modules|vendor|third_party|site-packages|dist|coverage|__snapshots__)\//;

/** A model may ask for such a file, but a fix does not belong in it. */
export function isBuiltOrBorrowed(path: string): boolean {
  return BUILT_OR_BORROWED.test(path);
}

/** Such code uses the product's names without being the product. */
export function isSample(path: string): boolean {
  return /^(examples?|docs?|demos?|bench(es|marks?)?)\//.test(path);
}

/** Code in which a fix may belong. */
export function isProductCode(path: string): boolean {
  return isCodePath(path) && !isTestPath(path) && !isBuiltOrBorrowed(path) && !isSample(path);
}
