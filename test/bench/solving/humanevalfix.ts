/** HumanEvalFix (Muennighoff et al., 2023) as workspaces: the examples are the suite, and the full tests judge. */
import { execa } from 'execa';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifest } from '../../support/projects';
import { makeRepository, temporaryFolder, writeFiles } from '../../support/repository';

/** `console.assert` alone would not fail the process. */
const THROWING = "console.assert = require('node:assert').ok;\n";

const indented = (code: string, by: string) => code.trim().replace(/^(?=.)/gm, by);

export const LANGUAGES = {
  python: {
    source: 'solution.py',
    command: 'python3 -m pytest -q --tb=short -p no:cacheprovider',
    program: (task) => task.prompt + task.buggy_solution,
    suite: (task) => ({
      'test_solution.py': `from solution import *\n\n\ndef test_examples():\n${indented(task.example_test, '    ')}\n`,
      '.gitignore': '__pycache__/\n',
    }),
    run: (program: string, tests: string) => ['python3', 'judged.py', `${program}\n${tests}`],
  },
  js: {
    source: 'solution.js',
    command: 'node --test --test-reporter=spec',
    program: (task) =>
      `${task.prompt}${task.buggy_solution}\nmodule.exports = { ${namesIn(task)} };\n`,
    suite: (task) => ({
      'package.json': manifest({ test: 'node --test' }),
      'solution.test.js': `const { test } = require('node:test');
const { ${namesIn(task)} } = require('./solution.js');
${THROWING}
test('examples', () => {
${indented(task.example_test, '  ')}
});
`,
    }),
    run: (program: string, tests: string) => [
      'node',
      'judged.cjs',
      `${THROWING}${program}\n${tests}`,
    ],
  },
};

function namesIn({ declaration }) {
  return declaration.match(/(?<=^(?:const|function) )\w+/gm).join(', ');
}

export function readTasks(data: string, language: string) {
  const lines = readFileSync(join(data, `humanevalpack-${language}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line, number) => ({ ...JSON.parse(line), language, number }));
}

export const requestFor = (task) => `Fix the bug in ${task.entry_point}.`;

export function workspaceOf(task) {
  const { source, program, suite } = LANGUAGES[task.language];
  return makeRepository({ [source]: program(task), ...suite(task) });
}

/** For bubblewrap. A program may be a model's, so it has no network and nothing to write to. */
export const CONFINED = '--unshare-all --die-with-parent --ro-bind / / --dev /dev'.split(' ');

export async function passes(task, program: string, tests: string) {
  const [interpreter, file, text] = LANGUAGES[task.language].run(program, tests);
  const folder = temporaryFolder('judged');
  writeFiles(folder, { [file]: text });
  const { failed } = await execa('bwrap', [...CONFINED, interpreter, join(folder, file)], {
    timeout: 10_000,
    stdio: 'ignore',
    reject: false,
  });
  return !failed;
}

/** A task whose examples pass despite the bug gives no target, and so nothing to solve. */
export async function isFair(task) {
  const reference = task.prompt + task.canonical_solution;
  return (
    task.example_test.trim() !== '' &&
    !(await passes(task, task.prompt + task.buggy_solution, task.example_test)) &&
    (await passes(task, reference, task.example_test)) &&
    (await passes(task, reference, task.test))
  );
}
