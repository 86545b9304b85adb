import { startOf } from '../../base/text/text';
import { pathOnLine, unquote } from './path-line';

const LONGEST_LINE = 2000;

export type Command =
  | Lookup
  | { readonly kind: 'delete'; readonly path: string }
  | { readonly kind: 'give-up'; readonly reason: string };

/** Only capitals count, so that "Find the bug" stays prose. */
export function commandOn(line: string): Command | undefined {
  const plain = startOf(line, LONGEST_LINE)
    .trim()
    .replace(/^(?:[-*] |\d+\. )/, '')
    .replace(/^(`|\*\*)(.*?)\1/, '$2');
  const [, word, rest = ''] = /^(READ|FIND|DELETE|GIVE UP)(?:[:.] *| +|$)(.*)$/.exec(plain) ?? [];

  switch (word) {
    case 'READ':
      return readCommand(rest);
    case 'FIND':
      return unquote(rest) ? { kind: 'find', text: unquote(rest) } : undefined;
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

function readCommand(argument: string): Lookup | undefined {
  const plain = unquote(argument).replaceAll('`', '');
  const range = /(?::| lines? | )L?(\d{1,9})(?: ?(-|–|to) ?L?(\d{1,9})?)?$/.exec(plain);
  const written = plain.slice(0, range?.index);
  const path = /^\S+$/.test(written) ? written : pathOnLine(written);

  if (!path) return undefined;
  if (!range) return { kind: 'read', path };
  const from = Number(range[1]);
  return range[3]
    ? { kind: 'read', path, from, to: Number(range[3]) }
    : { kind: 'read', path, from };
}

/** A model's request to see more of the repository. */
export type Lookup =
  | { readonly kind: 'read'; readonly path: string; readonly from?: number; readonly to?: number }
  | { readonly kind: 'find'; readonly text: string };
