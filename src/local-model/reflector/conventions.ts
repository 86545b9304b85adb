import { isTestPath } from '../../base/source-kinds';
import type { Match } from '../../workspace/snapshot/search';
import type { Snapshot } from '../../workspace/snapshot/snapshot';

/** A name that code in this repository is expected to use. */
export interface Convention {
  readonly name: string;
  /** The bare name of the file that defines it, if one does. */
  readonly file?: string;
}

interface Options {
  /** Whether a lesson could still be written about it. */
  readonly isFresh: (name: string) => boolean;
  /** The better version's lines, if the worse one was right but for some other test. */
  readonly passed?: string;
  readonly snapshot: Snapshot;
}

/** A call that the source makes in fewer places is not its custom. */
const CUSTOM = 2;

/**
 * Among the names that set a better version apart: the first that the source defines at its top
 * level. Failing that, one from elsewhere, if it is the only such call and the source often makes it.
 */
export async function conventionAmong(
  telling: readonly string[],
  { isFresh, passed = '', snapshot }: Options,
): Promise<Convention | undefined> {
  const names = telling.filter((name) => /^\w{3,}$/.test(name));
  const usesOf = async (name: string): Promise<Match[]> =>
    (await snapshot.search([name], { limit: 200, wholeWord: true, perFile: 3 })).filter(
      ({ path }) => !isTestPath(path),
    );

  for (const name of names.filter(isFresh).slice(0, 20)) {
    const declares = new RegExp(
      String.raw`^(?:\w+ |[\w.]*exports[\w.]* = )*(?:function|class|def|func|fn|struct|enum|type|const|var) ${name}\b(?!.*require\()|^${name} =`,
    );
    const match = (await usesOf(name)).find(({ text }) => declares.test(text));
    if (match) return { name, file: /([^/.]+)[^/]*$/.exec(match.path)?.[1] };
  }

  const calls = (text: string, name: string): boolean => text.includes(`${name}(`);
  const [name, ...others] = names.filter((one) => calls(passed, one));
  if (name === undefined || others.length > 0 || !isFresh(name)) return undefined;
  const callers = (await usesOf(name)).filter(({ text }) => calls(text, name));
  return callers.length >= CUSTOM ? { name } : undefined;
}
