/** A lesson's evidence, anywhere in its file. */
import { MarkupKind, type Hover } from 'vscode-languageserver/node';
import type { LessonReport, Standing } from '../../../../library/lessons/lesson';
import { count, describeSavings, pointsWithin } from '../../protocol/wording';
import { inspect, type OpenFile } from './open-file';

const STANDINGS: Record<Standing, string> = {
  helps: 'Candidates do measurably better with it.',
  hurts: 'Candidates do measurably worse with it.',
  stale: 'It is withheld from candidates.',
  unproven: 'No measurable difference so far.',
};

export async function hover(file: OpenFile): Promise<Hover | null> {
  const { lesson } = file.kind === 'lesson' ? await inspect(file) : {};
  if (!lesson) return null;

  const { status, standing, interval, trials, uses, note, origin } = lesson;
  const saved = (await file.folder.library()).lessons.find(({ id }) => id === lesson.id);
  const isUnmeasured = standing === 'unproven' && !interval;

  const paragraphs = [
    `**Lesson** · ${status} · ${standing}`,
    `${effectOf(lesson)} · ${count(trials, 'trial')} · ${count(uses, 'use')}`,
    [!isUnmeasured && STANDINGS[standing], note && asText(note)].filter(Boolean).join(' '),
    saved && saved.uses > uses && 'Evidence belongs to a wording, so this edit starts it anew.',
    origin && `Learned on ${origin.at.slice(0, 10)} with ${asText(origin.model || 'git history')}.`,
    interval && '*A point is a hundredth of first-attempt reward. The range is the 90% interval.*',
  ];
  return {
    contents: { kind: MarkupKind.Markdown, value: paragraphs.filter(Boolean).join('\n\n') },
  };
}

export function effectOf(lesson: LessonReport): string {
  const { utility, interval } = lesson;
  if (!interval) return 'Not measured yet';
  return [pointsWithin(utility, interval), describeSavings(lesson)].filter(Boolean).join(' · ');
}

/** Notes and model names come from the repository. No link, image or tag in them may render. */
export function asText(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
