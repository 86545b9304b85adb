export const REDACTED = '[redacted]';

const SECRET_FILES = [
  /(^|\/)(\.env(\.[^/]*)?|[^/]*\.env|\.envrc|\.dev\.vars)$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfvars|tfstate(\.backup)?)$/,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/,
  /(^|\/)([._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials|kubeconfig)$/,
  /(^|\/)\.?(secrets?|credentials?)(\.[\w-]+)?\.(json|ya?ml|toml|ini|xml|txt|properties|enc)$/,
  /(^|\/)\.?(secrets?|credentials)$/,
  /(^|\/)(service[-_]?account|client[-_]secret)[^/]*\.json$/,
  /(^|\/)(\.ssh\/|\.gnupg\/|\.aws\/|\.kube\/config$|\.docker\/config\.json$)/,
];

/** `.env.example` names the variables and holds no values. */
const TEMPLATE_FILE = /\.(example|sample|template|dist)(\.|$)/;

/** Whether a file exists to hold secrets, so that none of it may reach a model. */
export function isSecretPath(path: string): boolean {
  const lower = path.toLowerCase();
  const name = lower.slice(lower.lastIndexOf('/') + 1);
  return !TEMPLATE_FILE.test(name) && SECRET_FILES.some((pattern) => pattern.test(lower));
}

// Each pattern below starts at a word's edge or bounds its repeats, which keeps the time linear.

const TOKEN_SHAPES = [
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,}/,
  /glpat-[\w-]{20,}/,
  /sk-[\w-]{32,}/, // OpenAI, Anthropic, OpenRouter, DeepSeek
  /[sr]k_live_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{24,}/, // Stripe
  /xox[abeprs]-[A-Za-z0-9-]{20,}/, // Slack
  /AIza[\w-]{35}|ya29\.[\w-]{40,}|GOCSPX-[\w-]{24,}/, // Google
  /(?:npm|hf|gsk)_[A-Za-z0-9]{34,}|pypi-AgE[\w-]{50,}/,
  /eyJ[\w-]{10,}(?:\.[\w-]{10,}){2,4}/, // JSON Web Token
  /SG\.[\w-]{22}\.[\w-]{43}/, // SendGrid
  /(?<=hooks\.slack\.com\/services\/)T\w{6,12}\/B\w{6,12}\/\w{20,}/,
];
const TOKEN = new RegExp(
  `(?<![\\w-])(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`,
  'g',
);

/** The header, then lines of base64, whether they stand bare or in a string literal. */
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)((?:[\w\s+/=\\"'`,:.#*>]|-(?!----))+)/g;

const URL_PASSWORD = /(:\/\/[^\s:/@'"`]{0,100}:)([^\s/@'"`]{1,200})(?=@([\w.-]{1,200}))/g;

const SECRET_NAME =
  /secret|token(?!i[sz])|passw(?:or)?d|pwd|credentials?|(?:api|access|account|private|signing|encryption|master)[_-]?key|authorization/;
const ASSIGNMENT = new RegExp(
  `((?:${SECRET_NAME.source})[\\w-]{0,30}["'\\]]{0,2}(?:: ?\\w{1,12})?[ \\t]{0,20}(?::=|=>|[:=])` +
    `[ \\t]{0,20}(?:b?["'\`])?(?:Bearer |Basic )?)([\\w+/.~-]{20,}={0,2})`,
  'gi',
);

const BEARER = /(\bBearer[ \t]{1,4})([\w+/.~-]{16,}(?<!\.)={0,2})/gi;

/** Replaces secret values and nothing else. Every line keeps its number. */
export function redactSecrets(text: string): string {
  return text
    .replace(PRIVATE_KEY, (whole, header: string, body: string) =>
      /[A-Za-z0-9+/]{40}/.test(body) ? header + redactKeyBody(body) : whole,
    )
    .replace(TOKEN, (token) => (isMadeUp(token) || !isMixed(token) ? token : REDACTED))
    .replace(URL_PASSWORD, (whole, start: string, password: string, host: string) =>
      isRealPassword(password, host) ? start + REDACTED : whole,
    )
    .replace(ASSIGNMENT, redactIfRandom)
    .replace(BEARER, redactIfRandom);
}

function redactIfRandom(whole: string, start: string, value: string): string {
  return isRandom(value) && !isMadeUp(value) ? start + REDACTED : whole;
}

export function holdsSecret(text: string): boolean {
  return redactSecrets(text) !== text;
}

function redactKeyBody(body: string): string {
  return body.replace(/\\[nr]|[A-Za-z0-9+/][A-Za-z0-9+/=]+/g, (run) =>
    run.startsWith('\\') ? run : REDACTED,
  );
}

function isMadeUp(value: string): boolean {
  return /example|placeholder|redacted|dummy|changeme|your[_-]|x{6}|0{8}|12345678|abcdefg/i.test(
    value,
  );
}

/** More than a long name in one case, such as the CSS class `sk-folding-cube-…`. */
function isMixed(token: string): boolean {
  return /[A-Z]|\d[a-z]/.test(token);
}

function isRealPassword(password: string, host: string): boolean {
  const isReservedHost = /(^|\.)(localhost|example(\.\w+)?|test|invalid)$|^127\./i.test(host);
  const isVariable = /^[$%<*#]|[{}[\]]/.test(password);
  const isStandIn = /^(my|the|test)?[_-]?(pass(wd|word)?|pwd|secret|token)[^a-z]{0,3}$/i.test(
    password,
  );
  const isPlainWord = /^[a-z]{1,8}$/.test(password);
  if (isVariable || isStandIn || isMadeUp(password)) return false;
  return isRandom(password) || !(isReservedHost || isPlainWord || password.length < 6);
}

/** Names and words change between letters, capitals and digits seldom; random text does so often. */
function isRandom(value: string): boolean {
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const inWords = runs.filter((run) => /^[A-Z]?[a-z]{3,}$|^[A-Z]{4,}$/.test(run)).join('').length;
  const isHexadecimal = /^[\da-f-]+$/i.test(value);
  const isVaried = new Set(value).size >= 10 && runs.length >= value.length / 5;
  return value.length >= 12 && isVaried && (isHexadecimal || inWords < value.length * 0.6);
}
