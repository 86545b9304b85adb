/** One word of a shell line. */
export interface Word {
  /** As written, so that globs and variables still expand when it is put back. */
  readonly raw: string;
  /** Without its quotes. */
  readonly value: string;
}

const SUBSTITUTION = String.raw`\$\((?:[^()]|\([^()]*\))*\)|\x60[^\x60]*\x60`;
const QUOTED = String.raw`'[^']*'|"(?:[^"\\]|\\[^])*"`;
const WORD = String.raw`(?:${SUBSTITUTION}|${QUOTED}|\\.|[^\s'"\\\x60&|;<>()])+`;
const TOKEN = new RegExp(String.raw`[ \t]*(?:(&&)|(${WORD}))`, 'gy');

/**
 * Splits `a && b` into its commands. Anything richer (a pipe, `||`, `;`, a redirection) gives
 * `undefined`, because the parts would not mean the same when run one by one.
 */
export function splitChain(line: string): Word[][] | undefined {
  const text = line.trim();
  const commands: Word[][] = [[]];
  let end = 0;

  for (const [token, and, raw = ''] of text.matchAll(TOKEN)) {
    end += token.length;
    if (raw.startsWith('#')) return undefined;
    if (and) commands.push([]);
    else commands.at(-1)?.push({ raw, value: unquote(raw) });
  }
  return end === text.length && commands.every((words) => words.length > 0) ? commands : undefined;
}

function unquote(raw: string): string {
  const escape = process.platform === 'win32' ? '' : String.raw`|\\.`;
  return raw.replace(new RegExp(QUOTED + escape, 'g'), (part) => {
    if (part.startsWith('\\')) return part.slice(1);
    const inside = part.slice(1, -1);
    return part.startsWith('"') ? inside.replace(/\\(["\\$`])/g, '$1') : inside;
  });
}

/** The words of a command whose arguments a shell has already worked out. */
export function wordsOf(argv: readonly string[]): Word[] {
  return argv.map((value) => ({ raw: quote(value), value }));
}

export function joinWords(words: readonly Word[]): string {
  return words.map(({ raw }) => raw).join(' ');
}

/** Makes any text one literal argument, for `sh` or for `cmd`. */
export function quote(text: string, platform = process.platform): string {
  if (/^[\w./:=@+-]+$/.test(text)) return text;
  if (platform === 'win32') return `"${text.replaceAll('"', '""').replaceAll('%', '"^%"')}"`;
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

export function isAssignment({ raw }: Word): boolean {
  return /^[A-Za-z_]\w*=/.test(raw);
}

/** `./node_modules/.bin/mocha.cmd` is `mocha`. */
export function programName(word: Word | undefined): string {
  return (word?.value ?? '').replace(/^.*[\\/]/, '').replace(/\.(cmd|exe|bat|[cm]?js)$/, '');
}

export interface Options {
  /** Options that stand alone, or hold their value after `=`. */
  readonly flags?: readonly string[];
  /** Options whose value may be the next word. */
  readonly valued?: readonly string[];
}

export function withoutOptions(
  words: readonly Word[],
  { flags = [], valued = [] }: Options,
): Word[] {
  return words.filter(({ value }, index) => {
    const name = value.split('=')[0] ?? '';
    const isValue = valued.includes(words[index - 1]?.value ?? '') && !value.startsWith('-');
    return !flags.includes(name) && !valued.includes(name) && !isValue;
  });
}

/** Every value given to one of these options. */
export function optionValues(words: readonly Word[], names: readonly string[]): string[] {
  return words.flatMap(({ value }, index) => {
    if (names.includes(value)) return words[index + 1]?.value ?? [];
    const name = names.find((option) => value.startsWith(`${option}=`));
    return name ? value.slice(name.length + 1) : [];
  });
}

/** The words that are neither an option nor the value of one in `valued`. */
export function operands(words: readonly Word[], valued: readonly string[]): Word[] {
  return withoutOptions(words, { valued }).filter(({ value }) => !value.startsWith('-'));
}
