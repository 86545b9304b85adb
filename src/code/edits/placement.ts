import { isBlank } from '../lines';
import type { Definition } from '../syntax/definition';
import { looksLikeMember, type Pair, type Sides } from './counterparts';
import { Refusal, type Splice } from './edit';
import { reindent, unitsOf } from './indentation';
import { indentOf, squeeze } from './lines';
import {
  contains,
  linesInsideStrings,
  linesOf,
  nameLineOf,
  outermost,
  signatureOf,
  type Outline,
} from './outline';

const VISIBILITY = /^(?:export (?:default )?|pub(?:\([\w :]+\))? )/;
const ASSIGNMENT = /^(?:module\.)?exports(?:\.[\w$]+)? = |^[\w$.]+\.prototype\.[\w$]+ = /;

/** The splices that put each definition of a reply in its place in the file. */
export function placeDefinitions(sides: Sides, pairs: readonly Pair[]): Splice[] {
  const { file, reply } = sides;
  const units = unitsOf(reply.lines, file.lines);
  const verbatim = linesInsideStrings(reply);

  const indented = (fresh: Definition, indent: string): string[] => {
    const anchor = { reply: indentOf(reply.lines[fresh.startLine - 1] ?? ''), file: indent };
    const isRight = anchor.reply === anchor.file && units.reply === units.file;
    return reply.lines
      .slice(fresh.commentLine - 1, fresh.endLine)
      .map((line, index) =>
        isRight || verbatim.has(fresh.commentLine - 1 + index)
          ? line
          : reindent(line, anchor, units),
      );
  };

  return pairs.map(({ fresh, old }, index) => {
    if (old) return replacement(sides, { fresh, old }, indented(fresh, indentAt(file, old)));

    const { beside, side } = neighbourOf(sides, pairs, index);
    const lines = indented(fresh, indentAt(file, beside));
    const gap = file.language === 'python' && indentAt(file, beside) === '' ? ['', ''] : [''];
    const start = side === 'above' ? beside.commentLine - 1 : beside.endLine;
    return { start, end: start, lines: side === 'above' ? [...lines, ...gap] : [...gap, ...lines] };
  });
}

function replacement(sides: Sides, { fresh, old }: Required<Pair>, given: string[]): Splice {
  const { file, reply } = sides;
  refuseUnlikeForms(sides, { fresh, old });

  const comment = given.slice(0, fresh.startLine - fresh.commentLine);
  const decorators = given.slice(comment.length, nameLineOf(reply, fresh) - fresh.commentLine + 1);
  const [signature = '', ...body] = given.slice(comment.length + decorators.length);
  const oldNameLine = nameLineOf(file, old);

  const lines = [
    ...(comment.length > 0 ? comment : file.lines.slice(old.commentLine - 1, old.startLine - 1)),
    ...(decorators.length > 0 ? decorators : file.lines.slice(old.startLine - 1, oldNameLine)),
    indentOf(signature) + lostPrefix(signatureOf(file, old), signature) + signature.trimStart(),
    ...body,
  ];
  const isListItem = file.lines[old.endLine - 1]?.trimEnd().endsWith(',');
  if (isListItem && !lines.at(-1)?.trimEnd().endsWith(',')) lines.push(`${lines.pop()},`);

  return { start: old.commentLine - 1, end: old.endLine, lines };
}

/** What made the old definition visible outside its file, if the new one lacks it. */
function lostPrefix(old: string, fresh: string): string {
  const signature = squeeze(fresh);
  if (VISIBILITY.test(signature) || ASSIGNMENT.test(signature)) return '';
  return (VISIBILITY.exec(old) ?? ASSIGNMENT.exec(old))?.[0] ?? '';
}

/** Whole lines are replaced, so each must hold this definition alone, written the same way. */
function refuseUnlikeForms({ file, reply }: Sides, { fresh, old }: Required<Pair>): void {
  const sharesLine = file.definitions.some(
    (other) =>
      other !== old &&
      !contains(old, other) &&
      (other.startLine === old.startLine ||
        (other.endLine === old.endLine && !contains(other, old))),
  );
  const [before, after] = [signatureOf(file, old), signatureOf(reply, fresh)];
  const declares = (signature: string): boolean =>
    /^(?:export )?(?:const|let|var|type|(?:async )?function)\b/.test(signature);
  const needsExpression = /^export default /.test(before) || ASSIGNMENT.test(before);
  const doesNotFit = needsExpression
    ? /^(?:const|let|var) /.test(after)
    : declares(before) !== declares(after) &&
      before.startsWith(old.name) !== after.startsWith(old.name);

  if (!sharesLine && !doesNotFit) return;
  throw new Refusal(
    `${old.name} is part of a larger statement at line ${old.startLine}: ${before}\n` +
      'Change it with a SEARCH/REPLACE block.',
  );
}

/** A new definition goes where the reply has it: beside the nearest one that the file has too. */
function neighbourOf(
  { file, reply }: Sides,
  pairs: readonly Pair[],
  index: number,
): { beside: Definition; side: 'above' | 'below' } {
  const fresh = pairs[index]?.fresh as Definition;
  const isMember = file.language !== 'go' && (!!fresh.parent || looksLikeMember(reply, fresh));
  const isSibling = (old: Definition | undefined): old is Definition =>
    old !== undefined &&
    (isMember
      ? old.parent !== undefined && (fresh.parent ?? old.parent) === old.parent
      : old.parent === undefined || file.language === 'go');

  const olds = pairs.map(({ old }) => old);
  const previous = olds.slice(0, index).findLast(isSibling);
  if (previous) return { beside: previous, side: 'below' };
  const next = olds.slice(index).find(isSibling);
  if (next) return { beside: next, side: 'above' };

  const siblings = (isMember ? file.definitions : outermost(file)).filter(isSibling);
  const flush = siblings.filter((one) => isMember || indentAt(file, one) === '');
  const user = olds.find((old) => old !== undefined);
  const owner = user && flush.findLast(({ startLine }) => startLine <= user.startLine);
  if (owner && !isMember) return { beside: owner, side: 'above' };

  const last = flush.at(-1);
  if (last && new Set(flush.map(({ parent }) => isMember && parent)).size === 1) {
    return { beside: last, side: 'below' };
  }
  throw new Refusal(
    `It is not clear where the new ${fresh.name} belongs. Add it with a SEARCH/REPLACE block.`,
  );
}

function indentAt(file: Outline, definition: Definition): string {
  return indentOf(linesOf(file, definition).find((line) => !isBlank(line)) ?? '');
}
