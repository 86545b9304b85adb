import { changedLines, type Patch } from '../../base/patch';
import { identifiersIn, symbolsIn } from '../../base/text/identifiers';
import { addedLines, copiesLineOf } from '../../library/answers';
import type { ContextFile, TaskStatement } from '../../solve/context/context';
import { withoutPlaces } from '../../testing/failures';
import type { Contrast } from './contrast';

/** What a lesson is checked against: the task that it came from. */
export interface Grounding {
  readonly contrast: Contrast;
  /** A practice task's answer. */
  readonly reference?: Patch;
  /** The failing tests' source, and their failures at baseline. */
  readonly tests: string;
  /** The other source that the candidates were shown. */
  readonly source: string;
  /** When not empty, the lesson must mention one of these. */
  readonly names: readonly string[];
}

export function groundingOf(
  statement: TaskStatement,
  rest: Pick<Grounding, 'contrast' | 'reference' | 'names'>,
): Grounding {
  const textOf = (role: ContextFile['role']): string =>
    statement.context.files.flatMap((file) => (file.role === role ? file.text : [])).join('\n');
  return { ...rest, tests: `${textOf('test')}\n${statement.failures}`, source: textOf('source') };
}

/** Why a lesson should not be drawn from this task, if so. */
export function objectionTo(text: string, grounding: Grounding): string | undefined {
  const { contrast, reference = [], tests, source, names } = grounding;
  const best = contrast.versions[0];

  const answer = [...(best && contrast.kind !== 'failure' ? best.patch : []), ...reference];
  if (copiesLineOf(answer, text)) {
    return "it copies a line of this task's answer; state the rule behind it";
  }

  const testValues = new Set(valuesIn(tests));
  const value = valuesIn(text).find((one) => testValues.has(one) && !source.includes(one));
  if (value !== undefined)
    return `it repeats the test's own value ${value}; state the general rule`;

  const [situation = ''] = text.split(',');
  const [written, tested, known] = [addedLines(answer).join('\n'), tests, source].map(
    identifiersIn,
  );
  const own = symbolsIn(situation).find(
    (name) => written?.has(name) && tested?.has(name) && !known?.has(name),
  );
  if (own !== undefined) return `it applies only to ${own}, which this task created`;

  const mentioned = identifiersIn(text);
  if (names.length > 0 && !names.some((name) => mentioned.has(name))) {
    return `it must name ${names.join(' or ')}`;
  }

  // With no success to compare with, only the tests' own words can vouch for a lesson.
  const reported = identifiersIn(contrast.versions.map(({ failures }) => failures).join('\n'));
  if (contrast.kind === 'failure' && !symbolsIn(text).some((symbol) => reported.has(symbol))) {
    return 'no attempt passed, and it names nothing in `backticks` that the test output names';
  }
  return undefined;
}

/**
 * The names that set the best version apart: those it uses and the worst does not. With no
 * success, those that the failures mention and no version uses.
 */
export function tellingNames({ kind, versions }: Contrast, worse: Patch): string[] {
  const usedIn = (patch: Patch): Set<string> => identifiersIn(addedLines(patch).join('\n'));
  if (kind === 'failure') {
    const used = usedIn(versions.flatMap(({ patch }) => patch));
    const messages = versions.map(({ failures }) => withoutPlaces(failures));
    return symbolsIn(messages.join('\n')).filter((name) => !used.has(name));
  }
  const best = versions[0]?.patch ?? [];
  const replaced = identifiersIn(best.flatMap((change) => changedLines(change).removed).join('\n'));
  const shared = usedIn(worse);
  return [...usedIn(best)].filter((name) => !shared.has(name) && !replaced.has(name));
}

/** Quoted strings, and numbers too long to be there by chance. */
function valuesIn(text: string): string[] {
  const strings = [...text.matchAll(/(?<!\w)(["'])([^"'\n]{5,80})\1/g)].map(
    (match) => match[2] ?? '',
  );
  const numbers = text.match(/\b\d+\.\d\d+\b|\b\d{3,}\b/g) ?? [];
  return [...strings, ...numbers.filter((number) => !/^10+$/.test(number))];
}
