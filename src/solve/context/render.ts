/** The first message of every candidate in a group. It is the same for all, so endpoints cache it. */
import { fenced, fenceLanguage, paragraphs } from '../../code/fence';
import type { ContextFile, TaskStatement } from './context';

export function renderStatement(statement: TaskStatement): string {
  const { guides, files } = statement.context;
  return paragraphs(
    ...guides.map(({ path, text }) => `# The repository's guide, ${path}\n\n${text.trim()}`),
    files.length > 0 && '# Files',
    ...files.map(showFile),
    taskText(statement),
  );
}

export function taskText({ task, failures, unlocked }: TaskStatement): string {
  return paragraphs(
    `# Task\n\n${task}`,
    unlocked.length > 0 &&
      `For this task you may change these protected files: ${unlocked.join(', ')}`,
    failures
      ? `# Tests that must pass\n\n${fenced(failures)}`
      : 'No test covers this task yet. The existing tests must still pass.',
  );
}

export function showFile({ path, text, extent }: ContextFile): string {
  return `${path}${extent === 'excerpt' ? ' (excerpt)' : ''}\n${fenced(text, fenceLanguage(path))}`;
}
