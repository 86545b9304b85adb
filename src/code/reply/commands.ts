import { startOf } from '../../base/text/text';
import { pathOnLine, unquote } from './path-line';

const LONGEST_LINE = 2000;

export type Command =
  | ({ readonly kind: 'call' } & TextCall)
  | { readonly kind: 'delete'; readonly path: string }
  | { readonly kind: 'give-up'; readonly reason: string };

/** Only capitals count, so that "Find the bug" stays prose. */
export function commandOn(line: string): Command | undefined {
  const [, name, written = ''] = /^\s*CALL (\w+) *(\{.*)?$/.exec(line) ?? [];
  if (name) return { kind: 'call', name, arguments: written };

  const plain = startOf(line, LONGEST_LINE)
    .trim()
    .replace(/^(?:[-*] |\d+\. )/, '')
    .replace(/^(`|\*\*)(.*?)\1/, '$2');
  const [, word, rest = ''] = /^(READ|FIND|DELETE|GIVE UP)(?:[:.] *| +|$)(.*)$/.exec(plain) ?? [];

  switch (word) {
    case 'READ':
      return readCommand(rest);
    case 'FIND':
      return unquote(rest) ? call('search', { text: unquote(rest) }) : undefined;
    case 'DELETE': {
      const path = /^\S+$/.test(rest) ? unquote(rest) : pathOnLine(rest);
      return path ? { kind: 'delete', path } : undefined;
    }
    case 'GIVE UP':
      return { kind: 'give-up', reason: rest || 'No reason was given.' };
    default:
      return undefined;
  }
}

function readCommand(argument: string): Command | undefined {
  const plain = unquote(argument).replaceAll('`', '');
  const range = /(?::| lines? | )L?(\d{1,9})(?: ?(-|–|to) ?L?(\d{1,9})?)?$/.exec(plain);
  const written = plain.slice(0, range?.index);
  const path = /^\S+$/.test(written) ? written : pathOnLine(written);

  if (!path) return undefined;
  const [from, to] = [range?.[1], range?.[3]].map((line) => (line ? Number(line) : undefined));
  return call('read', { path, start_line: from, end_line: to });
}

function call(name: string, input: object): Command {
  return { kind: 'call', name, arguments: JSON.stringify(input) };
}

/** A call of a tool, written in a reply's text. READ and FIND are short for two of them. */
export interface TextCall {
  readonly name: string;
  readonly arguments: string;
}
