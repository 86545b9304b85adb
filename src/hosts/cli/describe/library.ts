/** Lessons, instructions and what is wrong with their files, in words for a terminal. */
import type { FileProblem } from '../../../base/file-problem';
import { count } from '../../../base/text/text';
import type { InstructionReport } from '../../../library/instructions/instruction';
import type { LessonReport } from '../../../library/lessons/lesson';
import type { LibraryEffect } from '../../../library/lessons/library-effect';
import { signedPoints } from '../../../training/figures';
import { describeSavings } from '../../vscode/protocol/wording';
import { oneLine, plain, styled } from '../output';

export function describeLesson(lesson: LessonReport): string {
  const { status, standing, utility, interval, trials, uses, domain, paths, note } = lesson;
  const effect = interval
    ? describeGain({ gain: utility, interval, groups: trials })
    : 'not measured yet';
  const facts = [
    status,
    standing,
    effect,
    describeSavings(lesson),
    count(uses, 'use'),
    domain,
    paths.join(' '),
  ];
  const entry = describeEntry(lesson, facts);
  return note ? `${entry}\n${styled('yellow', `  ${oneLine(note)}`)}` : entry;
}

export function describeInstruction(instruction: InstructionReport): string {
  const { status, pinned, share, weight, uses, parent, gate } = instruction;
  const facts = [
    status,
    pinned && 'pinned',
    status === 'active' && `${Math.round(share * 100)}% of candidates`,
    `weight ${signedPoints(weight)}`,
    count(uses, 'use'),
    parent && `child of ${parent}`,
    gate &&
      `gate: ${gate.result}, ${signedPoints(gate.gain)} points in ${count(gate.pairs, 'pair')}`,
  ];
  return describeEntry(instruction, facts);
}

export function describeEffect(effect: LibraryEffect): string {
  const [low, high] = effect.interval;
  const finding = (low > 0 && 'better') || (high < 0 && 'worse') || 'no measurable difference';
  return `All that was learned, against a control with none of it: ${finding}; ${describeGain(effect)}.`;
}

export function describeWithSeverity({ file, line, severity, message }: FileProblem): string {
  return plain(`${file}:${line}: ${severity}: ${message}`);
}

function describeEntry(
  { id, text }: LessonReport | InstructionReport,
  facts: readonly (string | false | null | undefined)[],
): string {
  return [
    styled('bold', oneLine(id)),
    `  ${oneLine(text)}`,
    styled('dim', `  ${oneLine(facts.filter(Boolean).join(' · '))}`),
  ].join('\n');
}

function describeGain({
  gain,
  interval,
  groups,
}: Pick<LibraryEffect, 'gain' | 'interval' | 'groups'>): string {
  return `${signedPoints(gain)} points (${interval.map(signedPoints).join(' to ')}) on ${count(groups, 'task')}`;
}
