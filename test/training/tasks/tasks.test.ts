import fc from 'fast-check';
import assert from 'node:assert/strict';
import { rewritten } from '../../../src/code/syntax/breaking/function-body';
import { createSyntax } from '../../../src/code/syntax/syntax';
import { nextIdea } from '../../../src/training/tasks/choice';
import { maskOf } from '../../../src/training/tasks/masking';
import { parseOwnTasks } from '../../../src/training/tasks/own-tasks';
import { commitRequest } from '../../../src/training/tasks/requests';
import { anchored, hunksBetween, replaced, undoing } from '../../../src/training/tasks/setup';
import { splitOf } from '../../../src/training/tasks/splits';
import { changesFor } from '../../../src/training/tasks/task-changes';
import { indexTests } from '../../../src/training/tasks/test-index';
import { treeOf } from '../../../src/training/tasks/tree';
import { damageIn } from '../../../src/training/tasks/trial';
import { tryRecipe } from '../../../src/training/tasks/try-recipe';
import { memorySnapshot } from '../../support/memory-snapshot';

const syntax = createSyntax();
const result = (name, more = {}) => ({
  id: name,
  kind: 'test',
  name,
  unit: 't.js',
  status: 'passed',
  ...more,
});

describe('choosing what to mine', () => {
  const ideaOf = (source, subject, file, split = splitOf(subject)) => ({
    id: `${source}-${subject}`,
    source,
    split,
    subjects: [subject],
    setup: [{ path: `${file}.js` }],
    rank: 0,
  });
  const ideas = Array.from({ length: 120 }, (_, n) =>
    ['blank', 'mutation'].map((source) => ideaOf(source, `f${n}`, n % 10)),
  ).flat();

  function mined(from, count) {
    const kept = [];
    while (kept.length < count) {
      kept.push(nextIdea(from, { kept, rejected: new Map(), onlyMutations: false }));
    }
    return kept;
  }

  it('holds the shares, spreads over functions and files, and ignores the order of ideas', () => {
    const kept = mined(ideas, 60);
    const amount = (key, value) => kept.filter((task) => task[key] === value).length;
    assert.deepEqual(
      ['train', 'validation', 'sealed'].map((split) => amount('split', split)),
      [30, 9, 21],
    );
    assert.equal(amount('source', 'mutation'), 20);
    assert.equal(new Set(kept.flatMap(({ subjects }) => subjects)).size, 60);
    assert.equal(new Set(kept.map(({ setup }) => setup[0].path)).size, 10);
    assert.deepEqual(mined(ideas.toReversed(), 25), kept.slice(0, 25));
  });

  it('seals no function that a run has been learned from', () => {
    const [subject] = mined(ideas, 9).find(({ split }) => split === 'sealed').subjects;
    const kept = mined([...ideas, ideaOf('run', subject, 0, 'train')], 60);
    const sharing = kept.filter(({ subjects }) => subjects.includes(subject));
    assert.deepEqual(
      sharing.map(({ source }) => source),
      ['run'],
    );
  });

  it('runs only the likely tests of a large suite', async () => {
    const paths = Array.from({ length: 30 }, (_, n) => `test/t${n}.js`);
    const tree = treeOf(
      memorySnapshot(Object.fromEntries(paths.map((path, n) => [path, `f${n}()`]))),
      syntax,
    );
    const passing = paths.map((unit) => result(unit, { unit }));
    const large = await indexTests({ ...tree, passing });
    const small = await indexTests({ ...tree, passing: passing.slice(0, 20) });
    assert.deepEqual(large.likelyFor(ideaOf('blank', 'f7', 'src/a')), [passing[7]]);
    assert.equal(small.likelyFor(ideaOf('blank', 'f7', 'src/a')).length, 20);
  });

  it('knows a file that tests name in any spelling, or that has a test beside it', async () => {
    const files = { 'src/add/test.js': '', 'test/a.js': "require('../addDays', '../line-item')" };
    const passing = Object.keys(files).map((unit) => result(unit, { unit }));
    const index = await indexTests({ ...treeOf(memorySnapshot(files), syntax), passing });
    const paths = ['src/add/index.js', 'src/addDays/index.js', 'lib/line-item.js', 'lib/rest.js'];
    assert.deepEqual(paths.map(index.distanceTo), [0, 1, 1, 2]);
  });
});

describe('a setup', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', '$&', ''), { minLength: 1, maxLength: 12 });

  it('changes the very lines that it was made for, however the file repeats itself', () => {
    const property = fc.property(lines, lines, lines, lines, (above, own, below, edited) => {
      const file = { path: 'x', lines: ['start', ...above, ...own, ...below] };
      const range = { from: above.length + 2, to: above.length + own.length + 1 };
      const text = replaced(file.lines.join('\n'), [anchored(file, range, edited)]);
      assert.equal(text, ['start', ...above, ...edited, ...below].join('\n'));
    });
    fc.assert(property, { seed: 1 });
  });

  it('undoes a hunk whose farther context has changed, but not one that has been rewritten', () => {
    const [hunk] = hunksBetween('1\n2\n3\nold\n4\n5\n', '1\n2\n3\nnew\n4\n5\n', 3);
    const text = 'one\n2\n3\nnew\n4\n5\n';
    assert.equal(replaced(text, [undoing({ path: 'x', text }, hunk)]), 'one\n2\n3\nold\n4\n5\n');
    assert.equal(undoing({ path: 'x', text: text.replace('new', 'newer') }, hunk), undefined);
  });

  it('removes a file only while nothing has been added to it', () => {
    const removal = [{ path: 'x', find: 'one\ntwo', replace: null }];
    assert.equal(replaced('one\ntwo\n', removal), null);
    assert.equal(replaced('one\ntwo\nsealed\n', removal), undefined);
  });

  it('is refused when other source has the answer, and loses bytecode', async () => {
    const body = '    total = sum(prices) + shipping\n    return round(total, 2)';
    const files = {
      'a.py': `def f():\n${body}\n`,
      '__pycache__/a.cpython-312.pyc': '\0',
      'b.pyc': '\0',
    };
    const recipe = { subjects: ['f'], setup: [{ path: 'a.py', find: body, replace: '    pass' }] };
    const sceneIn = (more) =>
      changesFor(treeOf(memorySnapshot({ ...files, ...more }), syntax), recipe);
    assert.equal(await sceneIn({ 'b.py': `def g():\n${body}\n` }), 'copied');
    assert.deepEqual(
      (await sceneIn({})).removals.map(({ path }) => path),
      ['__pycache__/a.cpython-312.pyc'],
    );
  });
});

describe('mutations', () => {
  async function mutants(path, text) {
    const bodies = await syntax.bodies(path, text);
    return bodies.flatMap(({ mutations }) => mutations.map((one) => rewritten(text, one)));
  }

  for (const [path, text, slips] of [
    ['a.js', 'const f = (é) => !é && é.n < 2;', ['!é || é.n', '=> é &&', '<= 2', '< 3']],
    ['a.py', 'def f(x):\n    return x is not None or not x', ['None and', 'x is None', 'or x']],
    ['a.go', 'package a\nfunc f(n int) bool { for n > 0 { n-- }; return true }', ['return false']],
    ['a.rs', 'fn f(a: u8) -> u8 { a + a }\n#[test]\nfn t() { f(1); }', ['a - a']],
    ['A.java', 'class A { String f(int a) { return a == a ? "x" + a : ""; } }', ['a != a']],
  ]) {
    it(`makes one slip at a time in ${path}`, async () => {
      const made = await mutants(path, text);
      assert.equal(made.length, slips.length, made.join('\n'));
      slips.forEach((slip, index) => assert.ok(made[index].includes(slip), made[index]));
    });
  }
});

describe("a commit's request", () => {
  const setup = [{ path: 'a.js', find: 'return text.slice(0, limit);', replace: 'return text;' }];
  for (const [message, request] of [
    ['Cap long titles\n\n```js\nanything\n```\nCloses #4', 'Cap long titles'],
    ['Cap long titles\n\nBy return text.slice(0, limit), simply.', 'Cap long titles'],
    ['Use `.slice(0, limit)` on titles', ''],
    ['Cap long titles\n\nreverts https://example.test/a/pull/1/files', 'Cap long titles'],
    ['wip', ''],
  ]) {
    it(`of ${JSON.stringify(message)}`, () => assert.equal(commitRequest(message, setup), request));
  }
});

describe('a trial', () => {
  const sound = Array.from({ length: 10 }, (_, n) => result(`t${n}`));
  const failing = (amount) =>
    sound.map((test, n) => (n < amount ? { ...test, status: 'failed' } : test));
  const read = (results, end = 'complete') =>
    damageIn({ end, results }, { asked: sound, sound, allowsUnloaded: false });

  it('keeps ordinary failures only', () => {
    assert.deepEqual(read(failing(1).slice(0, 9)), { failures: [failing(1)[0]], missing: ['t9'] });
    assert.equal(read(sound), 'unnoticed');
    assert.equal(read(failing(10)), 'wipe-out');
    assert.equal(
      read([...failing(1), result('u', { kind: 'load', status: 'failed' })]),
      'unloadable',
    );
    assert.equal(read(failing(1), 'timeout'), 'endless');
  });

  /** Each number is how many tests fail in the next run. */
  async function tried(amounts: number[], passAlone = new Set()) {
    const suite = {
      summary: { commands: [] },
      protect: async (patch) => ({ patch, tests: [], withheld: [] }),
      run: async () => ({ end: 'complete', results: failing(amounts.shift() ?? assert.fail()) }),
    };
    const tested = {
      ...treeOf(memorySnapshot({ 'a.js': 'f(1)' }), syntax),
      baseline: { run: { results: sound, durationMs: 1 } },
      passing: sound,
      suite,
      passAlone,
    };
    const recipe = {
      request: '',
      subjects: [],
      setup: [{ path: 'a.js', find: '1', replace: '2' }],
    };
    const trial = await tryRecipe(tested, { recipe });
    assert.deepEqual(amounts, []);
    return trial.rejection ?? trial.failures.map(({ id }) => id);
  }

  it('takes the tests that fail twice and pass again, and runs the reference once for many tasks', async () => {
    const passAlone = new Set();
    assert.deepEqual(await tried([3, 2, 0], passAlone), ['t0', 't1']);
    assert.deepEqual(await tried([1, 1], passAlone), ['t0']);
    assert.equal(await tried([1, 0]), 'unsteady');
    assert.equal(await tried([2, 2, 1]), 'unsteady');
  });
});

describe('the mask', () => {
  const passages = [{ path: 'a_test.go', from: 10, to: 14, tests: [result('TestSecretCase')] }];
  const mask = maskOf({ passages, lines: ['want := "quokka"'] }, []);
  const failed = (name, failure, kind = 'test') =>
    mask.result(result(name, { kind, status: 'failed', failure }));

  it('keeps hidden tests out of what others say', () => {
    const compiler = failed(
      '.',
      'a.go:3: wrong\n./a_test.go:12:2: cannot use 42\n  more of it',
      'load',
    );
    assert.equal(compiler.failure, 'a.go:3: wrong\n[What concerns a hidden test is left out.]');
    const loud = failed('TestOpen', 'in TestSecretCase\n  want := "quokka"\na_test.go:9: got 1');
    assert.equal(loud.failure, 'a_test.go:9: got 1\n[What concerns a hidden test is left out.]');
    assert.doesNotMatch(JSON.stringify(failed('TestSecretCase/new', 'quokka')), /Secret|quokka/);
  });
});

describe("the user's tasks", () => {
  for (const [line, message] of [
    ['[]', /no JSON object/],
    ['{"targets":["a"]}', /"request" must be the task in words/],
    ['{"request":"x"}', /Nothing says what fails/],
    ['{"request":"x","commit":"--all"}', /"commit" must be a commit's hash/],
    ['{"request":"x","setup":[{"path":"a","replace":""}]}', /"setup.0.find" must be/],
    ['{"request":"x","targets":["a"],"split":"test"}', /"split" must be "train"/],
    ['{"version":2,"request":"x","targets":["a"]}', /"version" must be 1/],
  ]) {
    it(`refuses ${line}`, () => {
      const { value, flaws } = parseOwnTasks(`\n${line}\n`);
      assert.deepEqual([value, flaws[0].line], [[], 2]);
      assert.match(flaws[0].message, message);
    });
  }
});
