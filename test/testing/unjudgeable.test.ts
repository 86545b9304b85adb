import assert from 'node:assert/strict';
import { manifest, PROJECTS } from '../support/projects';
import { suiteOf } from './harness';

describe('a test whose snapshot is not stored', () => {
  const javascript = (script: string, separator: string) => ({
    'package.json': manifest({ test: script }),
    'page.test.js': `const broken = () => { throw new Error('A bug.'); };
describe('page', () => {
  it('lacks one', () => {
    expect(1).toMatchSnapshot();
  });
  it('lacks one, and fails before it matters', () => {
    expect(broken()).toMatchSnapshot();
  });
  it('lacks an inline one', () => {
    expect(broken()).toMatchInlineSnapshot();
  });
  it('lacks its second', () => {
    expect(1).toMatchSnapshot();
    expect(2).toMatchSnapshot();
  });
  it('differs', () => {
    expect(2).toMatchSnapshot();
  });
  it('throws', () => {
    expect(broken()).toMatchSnapshot();
  });
});
`,
    '__snapshots__/page.test.js.snap': [
      '// Jest Snapshot v1, https://goo.gl/fbAQLP',
      ...['lacks its second', 'differs', 'throws'].map(
        (title) => `exports[\`page${separator}${title} 1\`] = \`1\`;`,
      ),
    ].join('\n\n'),
  });

  const python = {
    'test_page.py': `def test_lacks_one(snapshot):
    assert 1 == snapshot

def test_lacks_one_and_fails_before(snapshot):
    assert 1 / 0 == snapshot

def test_differs(snapshot):
    assert 2 == snapshot
`,
    '__snapshots__/test_page.ambr': '# serializer version: 1\n# name: test_differs\n  1\n# ---\n',
  };

  for (const [name, files, config] of [
    ['jest', javascript('jest', ' '), {}],
    ['vitest', javascript('vitest --globals', ' > '), {}],
    ['pytest with syrupy', python, { command: 'python -m pytest --snapshot-update' }],
  ] as const) {
    it(`is told from one whose snapshot differs under ${name}`, async () => {
      const { results } = await (await suiteOf(files, { config })).baseline();
      assert.ok(results.length >= 3 && results.every(({ status }) => status === 'failed'));
      for (const { id, lacksSnapshot = false } of results) {
        assert.equal(lacksSnapshot, id.includes('lacks'), id);
      }
    });
  }
});

describe('a command that names a missing file', () => {
  for (const [runner, command, missing] of [
    ['node', 'node --test test/calc.test.js test/page.test.js', 'test/page.test.js'],
    ['node', 'node --test; node test/page.js', 'test/page.js'],
    ['node', 'sh ./scripts/ci.sh', 'scripts/ci.sh'],
    ['mocha', 'mocha test/calc.test.js test/page.test.js', 'test/page.test.js'],
    ['jest', 'jest calc.test.js page.test.js', 'page.test.js'],
    ['pytest', 'pytest tests/test_page.py::test_title', 'tests/test_page.py'],
    ['pytest', 'pytest tests/unit/', 'tests/unit/'],
    ['pytest', 'python run_tests.py', 'run_tests.py'],
    ['unittest', 'python -m unittest tests.test_page', 'tests.test_page'],
  ] as const) {
    it(`is refused: ${command}`, async () => {
      const { baseline } = await suiteOf(PROJECTS[runner].files, { config: { command } });
      await assert.rejects(baseline(), { message: new RegExp(`names ${missing}, which does not`) });
    });
  }

  it('is not one whose test imports what is still to be written, or that leaves a file out', async () => {
    const files = { ...PROJECTS.pytest.files, 'tests/test_page.py': 'import page\n' };
    const command = 'pytest tests/test_page.py --ignore tests/test_old.py';
    const { results } = await (await suiteOf(files, { config: { command } })).baseline();
    assert.deepEqual(
      results.map(({ id }) => id),
      ['tests/test_page.py (loading)'],
    );
  });
});
