const LONGEST_LINE = 400;

const LEAD = /^(?:[#>*+-]+ +|\d+[.)] +|\/\/ *|\/\* *|<!-- *|#(?=\w))*/;
const LABEL = /^(?:(?:new|updated|modified|fixed) )?(?:file ?(?:name|path)?|path) ?: */i;
const REMARK = / \((?:new|updated|modified|fixed|full|complete|create)[\w ]*\)$/i;
const EXTENSION = /\.[a-z][\w-]{0,15}$/i;
const BARE_NAME =
  /^(?:(?:Make|Docker|Rake|Gem|Proc|Just|Jenkins|Container)file|LICENSE|README|CHANGELOG|NOTICE|CODEOWNERS)$/;
const PRODUCT = /^(?:Node|Vue|Next|Nuxt|React|Express)\.js$/;
const SENTENCE =
  /^(?:in|and|the|to|for|then|now|next|also|see|here|this|i|we|update|edit|change|fix|modify|create|add|replace|run|import|from|return|package|use|\w+ed)\b | (?:in|to|for|of|the) /i;

/** The path that a line holds and nothing else, however it is decorated. */
export function pathOnLine(line: string): string | undefined {
  if (line.length > LONGEST_LINE) return undefined;

  const undecorated = line
    .trim()
    .replace(LEAD, '')
    .replace(/ ?(?:\*\/|-->)$/, '')
    .replace(/[*`]/g, '')
    .replace(/:$/, '')
    .replace(REMARK, '');
  const path = unquote(undecorated.replace(LABEL, '')).replace(/:\d+(?:[-:]\d+)?$/, '');

  if (path.includes(' ')) {
    const isSetApart = LABEL.test(undecorated) || line.includes(`\`${path}\``);
    const readsAsName = !SENTENCE.test(path) && !/[,:;=]/.test(path) && path.split(' ').length <= 4;
    return EXTENSION.test(path) && (isSetApart || readsAsName) ? path : undefined;
  }
  return looksLikePath(path) || (LABEL.test(undecorated) && path) ? path : undefined;
}

/** The one path that a sentence mentions: "Then, in `src/cart.js`:". */
export function pathInSentence(line: string): string | undefined {
  if (line.length > LONGEST_LINE) return undefined;

  const words = line.split(/[\s`*"']+/).map((word) => word.replace(/^\(|[.,:;)]+$/g, ''));
  const paths = new Set(words.filter((word) => looksLikePath(word) && isSurelyFile(word)));
  return paths.size === 1 ? [...paths][0] : undefined;
}

export function unquote(text: string): string {
  return text.trim().replace(/^(["'`])(.*)\1$/, '$2');
}

function looksLikePath(word: string): boolean {
  if (/[<>"'=;,{}|]|:\/\//.test(word) || PRODUCT.test(word)) return false;
  return EXTENSION.test(word) || BARE_NAME.test(word) || /^[^A-Z].*\w\/[\w.-]+$/.test(word);
}

/** In a sentence, `cart.total` and "and/or" are more common than files with odd names. */
function isSurelyFile(word: string): boolean {
  const common = /\w\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|json|ya?ml|toml|md|txt|css|html|xml)$/;
  return common.test(word) || (word.includes('/') && EXTENSION.test(word));
}
