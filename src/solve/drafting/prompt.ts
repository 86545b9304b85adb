/** What the loop is told when it writes the tests of a task, and not its change. */
import { bullets, fenced, paragraphs } from '../../code/fence';
import { openersAbove } from '../../code/lines';
import type { Role } from '../candidates/prompt';
import type { ContextFile } from '../context/context';
import { excerptOf, narrowed } from '../context/excerpt';
import type { WrittenTest } from '../context/related-tests';

const WORK = `You write tests for a task that has not been carried out yet, in a private copy of its repository. A developer will review them, and then they decide whether someone else's change does the task.

- Put them where this repository would: in the existing test file for that code if there is one, beside the related tests, in their style and with their fixtures. Make a new file only if none fits, and name it as the others are named.
- You may only add to tests. Do not change or remove a line of an existing test, and do not carry out the task: changes to other files are discarded.
- Test the behaviour that the task asks for, through names that exist or that the task gives, with a few varied inputs and the edge cases that it states. Assume nothing that it leaves open.
- The tests must fail now because the behaviour is missing, and pass with any correct implementation. Where the language allows, reach a name that does not exist yet from inside the test, so that the rest of its file still runs.
- Use no mocks of the code under test, no new dependency, and no network, clock or randomness.`;

const EXAMPLE_TOKENS = 400;

export function draftingRole(related: readonly WrittenTest[]): Role {
  const paths = bullets(related.map(({ file }) => file.path));
  return {
    work: () => WORK,
    afterwards:
      'The whole suite then runs, and you hear back unless your tests fail as they should.',
    waysOut: () => 'If no test could tell whether the task is done, reply: GIVE UP: the reason',
    task: ({ task }) =>
      paragraphs(
        paths && `# Test files that look related\n\n${paths}`,
        `# The task to write tests for\n\n${task}`,
      ),
    repair: ({ failures }) =>
      paragraphs(
        'Your tests cannot judge the task yet.',
        fenced(failures),
        'Edit the files as they are now, with what was kept of your tests in them.',
      ),
  };
}

/** The test with its file's imports and the groups around it: enough to write another. */
export function asExample(test: WrittenTest): ContextFile {
  const { file } = test;
  const text = excerptOf(file, [
    ...file.pieces.filter(({ isImports }) => isImports),
    ...openersAbove(file.lines, test.from).map((line) => ({ from: line, to: line })),
    ...narrowed(file, test, { anchors: [], tokens: EXAMPLE_TOKENS }),
  ]);
  const extent = text === file.text && !file.isRedacted ? 'whole' : 'excerpt';
  return { path: file.path, text, extent, role: 'test', reason: 'a related test' };
}
