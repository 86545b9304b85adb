import type { Brief, ContextFile } from '../context';
import { withoutPlaces } from '../failures';
import { identifiersIn, symbolsIn } from '../identifiers';
import { changedLines, type Patch } from '../patch';
import type { Contrast } from './contrast';

/** What a lesson is checked against: the task that it came from. */
export interface Ground {
  readonly contrast: Contrast;
  /** The failing tests' source, and their failures at baseline. */
  readonly tests: string;
  /** The other source that the candidates were shown. */
  readonly source: string;
  /** When not empty, the lesson must mention one of these. */
  readonly names: readonly string[];
}

export function groundOf(brief: Brief, rest: Pick<Ground, 'contrast' | 'names'>): Ground {
  const textOf = (role: ContextFile['role']): string =>
    brief.context.files.flatMap((file) => (file.role === role ? file.text : [])).join('\n');
  return { ...rest, tests: `${textOf('test')}\n${brief.failures}`, source: textOf('source') };
}

/** A shorter line, such as `return null;`, is an idiom and not an answer. */
const SHORTEST_ANSWER = 24;

/** Why a lesson should not be drawn from this task, if so. */
export function objectionTo(text: string, ground: Ground): string | undefined {
  const { contrast, tests, source, names } = ground;
  const best = contrast.versions[0];

  const answer = best && contrast.kind !== 'failure' ? best.patch : [];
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

export function copiesLineOf(answer: Patch, text: string): boolean {
  return copiesAnyOf(addedLines(answer), text);
}

export function copiesAnyOf(lines: readonly string[], text: string): boolean {
  const isLogic = (line: string): boolean => !/^\s*(?:import|from|use)\b|require\(/.test(line);
  const written = squeezed(text);
  return lines
    .filter(isLogic)
    .map(squeezed)
    .some((line) => line.length >= SHORTEST_ANSWER && written.includes(line));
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

function addedLines(patch: Patch): string[] {
  return patch.flatMap((change) => changedLines(change).added);
}

export function squeezed(code: string): string {
  return code.replace(/[\s;]/g, '').replace(/["`]/g, "'");
}

/** Quoted strings, and numbers too long to be there by chance. */
function valuesIn(text: string): string[] {
  const strings = [...text.matchAll(/(?<!\w)(["'])([^"'\n]{5,80})\1/g)].map(
    (match) => match[2] ?? '',
  );
  const numbers = text.match(/\b\d+\.\d\d+\b|\b\d{3,}\b/g) ?? [];
  return [...strings, ...numbers.filter((number) => !/^10+$/.test(number))];
}
