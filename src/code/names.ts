import { identifiersIn } from '../base/text/identifiers';

const COMMENT_OR_STRING =
  /"""[^]*?(?:"""|$)|\/\*[^]*?(?:\*\/|$)|(?:\/\/|#\s).*|"(?:[^"\\\n]|\\.){0,500}"|'(?:[^'\\\n]|\\.){0,500}'/g;
const NAME = /(\.|::|->)?(?<![\w$])([A-Za-z_$][\w$]*)/g;

/** A name that code uses. */
export interface Use {
  readonly name: string;
  /** It follows a dot somewhere, so it may be a method. */
  readonly isMember: boolean;
}

/** Each name once, leaving out comments and strings, but not what a string interpolates. */
export function usesIn(code: string): Use[] {
  const bare = code.replace(COMMENT_OR_STRING, (text) =>
    /^["'](?!"")/.test(text) ? ` ${text.match(/\{[^{}]*\}/g)?.join(' ') ?? ''} ` : ' ',
  );
  const uses = new Map<string, boolean>();
  for (const [, dot, name = ''] of bare.matchAll(NAME)) {
    uses.set(name, uses.get(name) === true || dot !== undefined);
  }
  return [...uses].map(([name, isMember]) => ({ name, isMember }));
}

/** The comments and strings of some code. */
export function remarksIn(code: string): string {
  return code.match(COMMENT_OR_STRING)?.join('\n') ?? '';
}

/** The words of a sentence that are written as code: `to_cents`, `toCents`, `cents()`, or quoted. */
export function codeNamesIn(prose: string): string[] {
  const marked =
    prose.match(/[`'"][\w$.]+(\(\))?[`'"]|(?<![\w$])[\w$]+(?=\(\)|\.\w\w)|(?<=\w\.)\w{2,}/g) ?? [];
  const spelled = [...identifiersIn(prose)].filter((word) =>
    /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_/.test(word),
  );
  return [...identifiersIn([...marked, ...spelled].join(' '))];
}
