/** What a git-ignored file is, as far as its path and text tell: code, settings, data or a cache. */
import { posix } from 'node:path';
import { holdsSecret, isSecretPath } from '../base/secrets/secrets';
import { isCodePath, saysItIsGenerated } from '../base/source-kinds';

const BUILD_FOLDER = /^(dist([-_.].*)?|_?build|out|target|\.next|\.output)$/;
const GENERATED_FOLDER =
  /^(gen|_*generated_*|\.(generated|nuxt|svelte-kit|astro|prisma|contentlayer|react-router|wxt)|.*\.(egg|dist)-info)$/;
const TOOL_ENVIRONMENT = /^(\.(tox|nox|eggs|pixi)|__pypackages__|bower_components|elm-stuff)$/;

/** With a record of an incremental build in the copy, a compiler would skip what is not there. */
const CACHE = /^(__pycache__|coverage|htmlcov|\.cache|\.DS_Store|.*\.(tsbuildinfo|log|pyc|swp))$/;

const COMPILED = /\.(so(\.\d+)*|pyd|node|dylib|dll|exe|wasm|class|jar|beam|[ao])$/;
const STYLES_AND_MAPS = /\.(css|map)$/;
const DATA = /\.(db|sqlite3?|dump|csv|parquet|zip|tar|t?gz|whl|vsix)$/;

const SETTINGS_NAME =
  /(^|[/._-])(local|settings?|conf|config|secrets?|credentials?|env|environment|keys?|private|instance)([/._-]|$)/i;

const SECRET_NAME = String.raw`(?:passw(?:or)?d|passphrase|secret|credential|(?:api|access|private|signing)key|(?:pwd|token|dsn|(?<![a-z])(?:pass|key|auth))s?(?![a-z]))`;
/** Any literal given to such a name, however weak, and a password in a URL. */
const SECRET_LITERAL = new RegExp(
  String.raw`${SECRET_NAME}[\w"'\]]{0,30}(?:: ?\w{1,12})?\s{0,9}(?:=>|:=|[:=])\s{0,9}b?["'\x60][^"'\x60\s]{4}|://[^\s:/@]{1,100}:[^\s/@$%{]{1,200}@`,
  'i',
);

/** Logins that are not given to a name of their own. */
const LOGIN = new RegExp(
  [
    // "host=db password=…", "?token=…", "--password …"
    /["'`][^"'`\n]{0,200}(?:(?:passw(?:or)?d|pwd|secret|token|api_?key)=|--password )[^\s"'`$%{&;]{3}/,
    // auth=("admin", "…"), login("admin", "…"), getenv("DB_PASSWORD", "…")
    /(?:auth|login|credentials?|authenticate)\w{0,20}["']?[\s:=]{0,9}[([]\s{0,9}["'][^"'\n]{1,100}["'],\s{0,9}["'][^"'\n]/,
    /(?:passw(?:or)?d|secret|token|api_?key)["'](?:,|\)? (?:or|\|\||\?\?)) ?["'][^"'\s]{4}/,
    // "Basic YWRtaW46…", curl -u admin:…
    /authorization["'\]]{0,2}[\s:=,]{1,9}["'`]?(?:basic|bearer|token) [\w+/.=-]{4}/,
    /\s(?:-u|--user) ["']?[\w.@-]{1,100}:[^\s"'$]{3}/,
    // export PGPASSWORD=…
    /^(?:export )?\w{0,40}(?:passw(?:or)?d|secret|token|api_?key)=[\w+/.!@#-]{4,200}(?:\s|$)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'im',
);

export function isCache(name: string): boolean {
  return CACHE.test(name);
}

export function isToolEnvironment(name: string): boolean {
  return TOOL_ENVIRONMENT.test(name);
}

export function isBuildFolder(name: string): boolean {
  return BUILD_FOLDER.test(name);
}

export function isGeneratedFolder(name: string): boolean {
  return GENERATED_FOLDER.test(name);
}

export function isCompiled(path: string): boolean {
  return COMPILED.test(path);
}

/** Settings by its name. Declarations of types, such as `next-env.d.ts`, hold no values. */
export function isSettingsPath(path: string): boolean {
  return isSecretPath(path) || (SETTINGS_NAME.test(path) && !/\.d\.[cm]?ts$/.test(path));
}

export function isSecretName(name: string): boolean {
  return new RegExp(SECRET_NAME, 'i').test(name);
}

/** `isOutput`: a tool wrote it from the project's own source, so that it may be of any kind. */
export function mayBeCode(path: string, { isOutput }: { readonly isOutput: boolean }): boolean {
  if (isSecretPath(path) || DATA.test(path)) return false;
  return (
    isOutput ||
    isCompiled(path) ||
    STYLES_AND_MAPS.test(path) ||
    (isCodePath(path) && !path.endsWith('.sql'))
  );
}

/**
 * Whether ignored code needs the user's grant. A person ignores a file of their own for a reason, so
 * a weak password is enough there. A bundle is full of lines such as `token = "name"`, so it takes a
 * real key, or a value from the user's settings that the bundler wrote in.
 */
export function isPrivateCode(
  { path, text, isOutput }: { path: string; text: string; isOutput: boolean },
  secretValues: readonly string[],
): boolean {
  if (holdsSecret(text) || secretValues.some((value) => text.includes(value))) return true;
  if (isOutput || saysItIsGenerated(text)) {
    return isSettingsPath(posix.basename(path)) && holdsLogin(text);
  }
  return isSettingsPath(path) || holdsLogin(text);
}

function holdsLogin(text: string): boolean {
  return SECRET_LITERAL.test(text) || LOGIN.test(text);
}

/** `calc` for `calc.d.ts`, `calc_pb2.py` and `calc.cpython-311-x86_64-linux-gnu.so`. */
export function stemOf(path: string): string {
  return posix
    .basename(path)
    .replace(/(?<=.)[.$].*/, '')
    .replace(/_(pb2?|grpc)(_(grpc|pb))?$/, '');
}
