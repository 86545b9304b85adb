import { clip } from '../../base/text/text';
import { fenced } from '../../code/fence';
import type { Episode } from './episode';

const INTRODUCTION =
  'Earlier work in this repository that resembles your task. The code may have changed since, ' +
  'so take the idea where it fits, and write your edit against the files above.';

const TITLES = {
  fix: 'A fix that worked',
  progress: 'A partial fix: it made some tests pass, not all',
  'dead-end': 'A dead end: do not repeat this edit',
} as const;

const TASK_CHARACTERS = 200;
const FAILURE_CHARACTERS = 300;

/** The part of a candidate's prompt that shows episodes; empty when there are none. */
export function renderEpisodes(episodes: readonly Episode[]): string {
  if (episodes.length === 0) return '';
  return [INTRODUCTION, ...episodes.map(renderEpisode)].join('\n\n');
}

function renderEpisode({ kind, source, situation, diff, outcome, followed }: Episode): string {
  const repair = followed.find(({ reward }) => reward >= 1);

  return [
    `### ${source === 'commit' ? 'A past commit' : TITLES[kind]}`,
    `Task: ${clip(situation.task, TASK_CHARACTERS).replace(/\s+/g, ' ')}`,
    quote('The failure before', clip(situation.failure, FAILURE_CHARACTERS)),
    quote('The edit', diff, 'diff'),
    quote('The failure after', outcome),
    quote('What then made the tests pass', repair?.diff ?? '', 'diff'),
  ]
    .filter((part) => part !== '')
    .join('\n');
}

export function quote(label: string, text: string, language = ''): string {
  return text.trim() === '' ? '' : `${label}:\n${fenced(text.trimEnd(), language)}`;
}
