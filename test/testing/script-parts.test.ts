import assert from 'node:assert/strict';
import { brokenIn, fixedIn } from '../../src/testing/comparison';
import { manifest, PROJECTS } from '../support/projects';
import { resultOf, signal, statuses, suiteOf } from './harness';

const { files, source, buggy, fixed, target, passing } = PROJECTS.node;
const RIGHT = `// One more line.\n${files[source].replace(buggy, fixed)}`;
const TESTS = { [target]: 'failed', [passing!]: 'passed' };

/** Reports each line of `src/` that holds a word, as a linter would. */
const SCAN = `const fs = require('node:fs');
for (const name of fs.readdirSync('src')) {
  fs.readFileSync('src/' + name, 'utf8').split('\\n').forEach((line, index) => {
    if (!line.includes(process.argv[2])) return;
    console.log('src/' + name + ':' + (index + 1) + ': no ' + process.argv[2]);
    process.exitCode = 1;
  });
}
`;

/** A red test, a red check before it and another after it. */
const PROJECT = {
  ...files,
  'lint.js': SCAN,
  'scan.js': SCAN,
  'src/old.js': '// TODO\ndebugger;\n',
  'test/other.test.js': "require('node:test').it('is red', () => { throw new Error('no'); });",
};
const [LINT, TEST, SCANS] = ['node lint.js TODO', 'node --test', 'node scan.js debugger'];

const script = (...lines: string[]) => ({ 'ci.sh': `${lines.join('\n')}\n` });
const outcomeOf = async (more: Record<string, string>, config: object = { command: 'sh ci.sh' }) =>
  (await suiteOf({ ...PROJECT, ...more }, { config })).baseline();

describe('a script of several parts', () => {
  const cases: [string, string, Record<string, string>][] = [
    ['with set -e', 'sh ci.sh', script('set -ex', LINT, TEST, SCANS)],
    ['without it', 'sh ci.sh', script(LINT, TEST, SCANS, 'echo done')],
    ['in one line', `${LINT}; ${TEST} | cat; ${SCANS}`, {}],
    ['joined by &&', 'sh ci.sh', script(`${LINT} && ${TEST} && ${SCANS} >/dev/null`)],
    [
      'that exits by hand',
      'sh ci.sh',
      script(
        `${LINT} || exit 1`,
        `if ! ${TEST}; then exit 1; fi`,
        `${SCANS} || { echo no; exit 2; }`,
      ),
    ],
    [
      'that tests a pipeline',
      'bash ci.sh',
      script('set -o pipefail', LINT, `if ! ${TEST} 2>&1 | tee log; then exit 1; fi`, SCANS),
    ],
    [
      'that runs them through a function of another file',
      'bash ci.sh',
      {
        ...script(
          'set -euo pipefail',
          'source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"',
          ...[LINT, TEST, SCANS].map((line) => `run ${line}`),
        ),
        'lib.sh': 'run() { "$@" || exit 1; }\n',
      },
    ],
    [
      'of make, with prerequisites',
      'make test',
      { Makefile: `test: first\n\t@${TEST}\n\t${SCANS} $(wildcard src/*.js)\nfirst:\n\t${LINT}\n` },
    ],
    [
      'of make, in one shell',
      'make test',
      {
        Makefile: `.PHONY: test\n.ONESHELL:\nSHELL = bash\n.SHELLFLAGS = -ec\ntest:\n\t@${LINT}\n\t@${TEST}\n\t${SCANS}\n`,
      },
    ],
    [
      'that leads to pre and post scripts',
      'sh ci.sh',
      {
        ...script('npm test'),
        'package.json': manifest({ pretest: LINT, test: TEST, posttest: SCANS }),
      },
    ],
  ];

  for (const [name, command, more] of cases) {
    it(`has each judged by what is new in it: ${name}`, async () => {
      const project = await suiteOf({ ...PROJECT, ...more }, { config: { command } });
      const baseline = await project.baseline();
      assert.deepEqual(
        statuses(baseline),
        { ...TESTS, 'test/other.test.js > is red': 'failed', [LINT]: 'failed', [SCANS]: 'failed' },
        baseline.output,
      );

      const right = await project.run({ [source]: RIGHT, 'src/new.js': '' });
      assert.deepEqual(brokenIn(right, baseline.results), []);
      const worse = await project.run({ [source]: `${RIGHT}debugger; // TODO\n` });
      assert.deepEqual(brokenIn(worse, baseline.results), [LINT, SCANS]);
    });
  }

  it('keeps its variables, folders, conditions, traps and files', async () => {
    const { output, results } = await outcomeOf(
      script(
        'set -e',
        `trap 'echo "trap $?"' EXIT`,
        'word=TO',
        'cd src',
        'WORD=DO node -p "process.env.WORD + process.cwd().slice(-3)"',
        'cd ..',
        'node lint.js "${word}DO" || echo "advice $WORD."',
        `if ${TEST} >/dev/null; then echo green; else echo red; fi`,
        'node -e "process.exit(1)" && echo unreached',
        'set +e; node lint.js TODO >/dev/null; [ $? -eq 1 ] || echo unreached',
        'grep -c "grpo[_]" ci.sh || ls ci.*',
      ),
    );
    assert.match(output, /^DOsrc\nsrc\/old.js:1: no TODO\nadvice \.\nred\n0\nci\.sh\ntrap 0$/m);
    assert.ok(results.every(({ kind }) => kind === 'test'));
  });

  it('leaves alone a line whose failure make is to ignore', async () => {
    const Makefile = `.PHONY: test\ntest:\n\t${TEST}\n\t-${SCANS}\n`;
    const { results } = await outcomeOf({ Makefile }, { command: 'make test' });
    assert.ok(results.every(({ kind }) => kind === 'test'));
  });

  it('ends at a build that fails, before the tests or after them', async () => {
    const build = `node --check ${source}`;
    const project = await suiteOf(
      {
        ...PROJECT,
        'build.js': "require('./src/old.js');",
        ...script('set -e', build, TEST, 'node build.js', 'echo built'),
      },
      { config: { command: 'sh ci.sh' } },
    );
    const { results } = await project.baseline();
    assert.deepEqual(statuses(await project.run({ [source]: '(' })), { 'sh ci.sh': 'failed' });

    const late = await project.run({ 'src/old.js': '(' });
    assert.deepEqual(brokenIn(late, results), ['sh ci.sh']);
    assert.doesNotMatch(late.output, /built/);
  });

  it("judges the script's own test of the code, though a test is red", async () => {
    const project = await suiteOf(
      { ...PROJECT, ...script('set -e', TEST, 'if grep -rn debugger src; then exit 1; fi') },
      { config: { command: 'sh ci.sh' } },
    );
    const { results } = await project.baseline();
    assert.deepEqual(brokenIn(await project.run({ [source]: RIGHT }), results), []);
    const worse = await project.run({ [source]: `${RIGHT}debugger;` });
    assert.deepEqual(brokenIn(worse, results), ['sh ci.sh']);
  });

  it('judges a command before the tests whose failure the script passes over', async () => {
    const { findings } = resultOf(await outcomeOf(script(SCANS, TEST)), SCANS);
    assert.deepEqual(findings, ['src/old.js:2: no debugger']);
  });

  it('reads a second runner test by test', async () => {
    const python = PROJECTS.pytest;
    const run = await outcomeOf({ ...python.files, ...script('set -e', 'python -m pytest', TEST) });
    assert.equal(run.end, 'complete');
    assert.deepEqual(
      [statuses(run)[python.passing!], statuses(run)[passing!]],
      ['passed', 'passed'],
    );
  });

  it('tells a red check from tests that give only an exit code', async () => {
    const plain = PROJECTS['exit-code'].files;
    const project = await suiteOf(
      {
        ...plain,
        'lint.js': SCAN,
        'src/old.js': '// TODO',
        ...script('set -e', 'node test/run.js', LINT),
      },
      { config: { command: 'sh ci.sh' } },
    );
    const baseline = await project.baseline();
    assert.deepEqual(statuses(baseline), { 'sh ci.sh': 'failed', [LINT]: 'failed' });
    const right = await project.run({ [source]: RIGHT });
    assert.deepEqual(statuses(right), { 'sh ci.sh': 'passed', [LINT]: 'failed' });
  });

  it('leaves its checks out of a narrowed run and of the self-check', async () => {
    const project = await suiteOf(
      { ...PROJECT, ...script(TEST, 'node lint.js canary') },
      { config: { command: 'sh ci.sh' } },
    );
    const only = [resultOf(await project.baseline(), target)];
    assert.doesNotMatch((await project.run({ 'src/old.js': 'canary' }, only)).output, /no canary/);
    assert.equal(await project.suite.notices(['src/old.js'], { signal }), false);
  });

  it('runs all of a configured check, as one result', async () => {
    const check = `${LINT} && ${SCANS}`;
    const { findings } = resultOf(await outcomeOf({}, { check }), check);
    assert.deepEqual(findings, ['src/old.js:1: no TODO', 'src/old.js:2: no debugger']);
  });
});

describe('a command that fails for an unhandled error', () => {
  it('is fixed with that error, though an unrelated test is red', async () => {
    const leaks = "export const wait = () => void Promise.reject(new Error('Nobody waits.'));";
    const project = await suiteOf({
      ...PROJECTS.vitest.files,
      'src/wait.js': leaks,
      'test/leak.test.js': "import { wait } from '../src/wait.js';\nit('waits', () => wait());",
    });
    const command = (await project.baseline()).results.find(({ kind }) => kind === 'command')!;
    assert.match(command.failure!, /Nobody waits/);

    const run = await project.run({ 'src/wait.js': 'export const wait = () => {};' });
    assert.deepEqual(fixedIn(run, [command], []), [command.id]);
  });
});
