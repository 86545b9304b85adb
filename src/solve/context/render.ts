/** The first message of every candidate in a group. It is the same for all, so endpoints cache it. */
import { fenced, fenceLanguage, paragraphs } from '../../code/fence';
import { isNotebookPath } from '../../code/notebook';
import type { ContextFile, Guide, TaskStatement, TestCommands } from './context';

/** What changes least from task to task comes first, and the task last, where a model heeds it best. */
export function renderStatement(statement: TaskStatement, task = taskText(statement)): string {
  const { guides, map, files } = statement.context;
  return paragraphs(
    ...guides.map(showGuide),
    map && `# Map of the repository\n\nA folder has its number of files after it.\n${fenced(map)}`,
    statement.testCommands && showCommands(statement.testCommands),
    files.length > 0 &&
      '# Likely code\n\nA search chose these files. The change may belong elsewhere.',
    ...files.map(showFile),
    task,
  );
}

const NO_TARGET = 'No test covers this task yet. The existing tests must still pass.';
const HIDDEN_TESTS =
  'Tests that you cannot see or run will judge this task. The existing tests must still pass, except where they assert what the task changes.';

export function taskText(statement: TaskStatement): string {
  const { task, failures, hasHiddenTests, unlocked, earlierDiff } = statement;
  const untested = hasHiddenTests ? HIDDEN_TESTS : NO_TARGET;
  return paragraphs(
    earlierDiff &&
      `# Your change so far\n\nThe files hold it already. Go on from it, and end with a summary of the whole change.\n${fenced(earlierDiff, 'diff')}`,
    `# Task\n\n${task}`,
    unlocked.length > 0 &&
      `For this task you may change these protected files: ${unlocked.join(', ')}`,
    failures ? `# Tests that must pass\n\n${fenced(failures)}` : untested,
  );
}

export function showFile({ path, text, extent }: ContextFile): string {
  if (isNotebookPath(path)) return `${path} (its cells; the file itself is JSON)\n${fenced(text)}`;
  return `${path}${extent === 'excerpt' ? ' (excerpt)' : ''}\n${fenced(text, fenceLanguage(path))}`;
}

function showGuide({ path, text, isCut }: Guide): string {
  return paragraphs(
    `# The repository's guide, ${path}`,
    text.trim(),
    isCut && 'This guide was cut to fit. Read the rest if the task calls for it.',
  );
}

function showCommands({ all, one }: TestCommands): string {
  return paragraphs(
    `# Running tests\n\nAll of them:\n${fenced(all.join('\n'), 'sh')}`,
    one && `One of them:\n${fenced(one, 'sh')}`,
  );
}
