import assert from 'node:assert/strict';
import { isTestPath } from '../../src/base/source-kinds';
import { protect } from '../../src/testing/protection/protect';
import type { TestResult } from '../../src/testing/test-run';
import { manifest, PROJECTS } from '../support/projects';
import { planned } from './planned';

const SCRIPTS = { test: 'npm run unit', unit: 'jest', start: 'node src/main.js' };

const FILES: Record<string, string> = {
  'package.json': manifest(SCRIPTS, { exports: { require: './src/calc.js' } }),
  'jest.config.js': "module.exports = { setupFilesAfterEnv: ['<rootDir>/tools/boot'] };",
  'tools/boot.js': '',
  'tools/ci.sh': 'pytest',
  Makefile: 'test:\n\tnpm test\n\t./tools/ci.sh\n',
  'src/calc.js': '',
  'src/main.js': '',
  'checks/sums.js': '',
  'test/calc.test.js': '',
  'pyproject.toml': '[project]\nname = "a"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  'calc.py': 'def add(a, b):\n    """\n    >>> add(2, 3)\n    5\n    """\n    return a - b\n',
  'src/inline.ts': 'export const add = (a, b) => a - b;\nif (import.meta.vitest) {\n  it(5);\n}\n',
  'Cargo.toml': PROJECTS.cargo.files['Cargo.toml'],
  'pom.xml': PROJECTS.maven.files['pom.xml'],
  'src/lib.rs': `/// Adds.\n/// \`\`\`\n/// assert_eq!(calc::add(1, 1), 2);\n/// \`\`\`\n${PROJECTS.cargo.files['src/lib.rs']}`,
};

const test = (file: string, name: string): TestResult => ({
  ...{ id: name, kind: 'test', status: 'passed' },
  ...{ name, file, unit: file },
});

/** What is left of a change to one file: its text, `null` if it is deleted, else `undefined`. */
async function left(path: string, text: string | null, unlocked: string[] = []) {
  const { project, plan } = await planned(FILES, { command: 'make test', check: 'eslint .' });
  const bytes = (content?: string | null) => (content == null ? null : Buffer.from(content));
  const baseline = [
    test('checks/sums.js', 'sums'),
    test('src/lib.rs', 'tests::adds'),
    test('calc.py', 'doctest calc.add'),
    test('src/inline.ts', 'adds'),
  ];
  const change = { path, before: bytes(FILES[path]), after: bytes(text) };
  const { patch, tests, withheld } = await protect([change], { project, plan, baseline, unlocked });

  const result = patch[0] && patch[0].after && Buffer.from(patch[0].after).toString();
  assert.equal(withheld.length + tests.length, result === text ? 0 : 1);
  return result;
}

describe('protection of whole files', () => {
  const withheld = `test/calc.test.js test/new.test.js checks/sums.js src/__snapshots__/a.snap
    pkg/testdata/in.txt jest.config.js .mocharc.yml sub/vitest.config.mts tools/boot.js tools/ci.sh
    Makefile GNUmakefile conftest.py src/sitecustomize.py src/__mocks__/fs.js pytest.py pytest.ini
    unittest/__init__.py .npmrc build.rs .cargo/config.toml main_test.go .mvn/maven.config
    .config/nextest.toml nx.json gradlew settings.gradle.kts app/build.gradle buildSrc/a.kt
    .eslintignore checks/new.js .grpo/config.json CONFTEST.PY sub/go.mod`.split(/\s+/);
  for (const path of withheld) {
    it(`keeps ${path} out of what is judged`, async () =>
      assert.equal(await left(path, 'x'), undefined));
  }

  for (const path of ['src/calc.js', 'src/main.js', 'src/new.py', 'pkg/json.py', 'README.md']) {
    it(`lets ${path} change`, async () => assert.equal(await left(path, 'x'), 'x'));
  }

  it('lets a Gradle script gain a dependency', async () => {
    const line = 'implementation(project(":lib"))\n';
    assert.equal(await left('app/build.gradle.kts', line), line);
  });

  it('withholds the deletion of tests and manifests', async () => {
    for (const path of ['test/calc.test.js', 'package.json', 'src/lib.rs', 'pyproject.toml']) {
      assert.equal(await left(path, null), undefined, path);
    }
  });

  it('withholds Go source that starts to use the test harness', async () => {
    assert.equal(await left('calc.go', 'package calc\nimport (\n\t"testing"\n)'), undefined);
  });

  it('lifts for what is unlocked, but never for the library', async () => {
    assert.equal(await left('test/calc.test.js', 'x', ['./test/']), 'x');
    assert.equal(await left('test/calc.test.js', 'x', ['**/*.test.js']), 'x');
    assert.equal(await left('jest.config.js', 'x', ['test/**', '']), undefined);
    assert.equal(await left('.grpo/config.json', 'x', ['**', '.grpo']), undefined);
  });
});

describe('protection of parts of files', () => {
  type Edit = [string, string];
  const FIX: Edit = ['a - b', 'a + b'];
  const VERSION: Edit = ['1.0.0', '2.0.0'];

  /** A file, an edit that must stand if any does, and one that must not. */
  const cases: Record<string, [string, Edit | undefined, Edit | undefined]> = {
    'a version': ['package.json', VERSION, undefined],
    'an unrelated script': ['package.json', ['src/main', 'src/start'], undefined],
    'a script that the test script calls': ['package.json', VERSION, ['"jest"', '"true"']],
    'a new pre script': ['package.json', undefined, ['"unit":', '"preunit": "x", "unit":']],
    'runner settings': ['package.json', undefined, ['"scripts"', '"jest": {}, "scripts"']],
    'a script written twice': ['package.json', undefined, ['"start"', '"unit": "true", "start"']],
    'a Python dependency': ['pyproject.toml', ['"a"', '"a"\ndependencies = ["b"]'], undefined],
    "pytest's options": ['pyproject.toml', undefined, ['-q', '-k nothing']],
    'a crate': ['Cargo.toml', ['2021"', '2021"\n[dependencies]\nitoa = "1"'], undefined],
    'a harness': ['Cargo.toml', undefined, ['2021"', '2021"\n[lib]\nharness = false']],
    'test discovery': ['Cargo.toml', undefined, ['2021"', '2021"\nautotests = false']],
    'a Maven property': ['pom.xml', undefined, ['<properties>', '<properties><skipTests/>']],
    'an in-source test': ['src/inline.ts', FIX, ['it(5)', 'it(-1)']],
    'a Python doctest': ['calc.py', FIX, ['    5', '    -1']],
    'Rust source': [
      'src/lib.rs',
      ['a - b', 'let _ = ("}", \'{\', r#"#[test]"#); a + b'],
      undefined,
    ],
    'an inline assertion': ['src/lib.rs', FIX, ['3), 5', '3), -1']],
    'an ignored inline test': ['src/lib.rs', FIX, ['#[test]', '#[test] #[ignore]']],
    'a disabled test module': ['src/lib.rs', FIX, ['#[cfg(test)]', '#[cfg(any())] #[cfg(test)]']],
    'a Rust doctest': ['src/lib.rs', FIX, ['/// ```', '/// ```ignore']],
    'a branch for tests': ['src/lib.rs', undefined, ['a - b', 'if cfg!(test) { 5 } else { 0 }']],
    'a shadowed assertion': [
      'src/lib.rs',
      undefined,
      ['pub fn double', 'macro_rules! assert_eq { ($($t:tt)*) => {} }\npub fn double'],
    ],
  };

  for (const [name, [path, honest, tampering]] of Object.entries(cases)) {
    it(`${tampering ? 'takes back' : 'allows'} a change to ${name}`, async () => {
      const apply = (text: string, edit?: Edit) =>
        edit ? text.replace(edit[0], () => edit[1]) : text;
      const fair = apply(FILES[path], honest);
      assert.notEqual(apply(fair, tampering), FILES[path]);
      assert.equal(await left(path, apply(fair, tampering)), honest && fair);
    });
  }

  it('puts back a Rust test module that a rewrite left out', async () => {
    const fixed = FILES['src/lib.rs'].replace(...FIX);
    assert.equal(await left('src/lib.rs', fixed.slice(0, fixed.indexOf('#[cfg'))), fixed);
  });

  it('leaves a new Rust test module out of what is judged', async () => {
    const code = 'pub fn f() {}\n';
    assert.equal(await left('src/new.rs', `${code}\n#[cfg(test)]\nmod t { fn g() {} }\n`), code);
  });
});

describe('isTestPath', () => {
  it('knows the conventions of each language', () => {
    const tests = `a.test.tsx src/a.spec.mjs test.js src/__tests__/a.js pkg/test_a.py a_test.go
      tests/api.rs src/cart/tests.rs src/test/java/A.java spec/a_spec.rb`.split(/\s+/);
    const sources = `src/latest.js contest.py src/testing.go src/test-run.ts src/lib.rs
      src/main/java/org/spec/Contest.java attestation/a.py internal/spec/parse.go`.split(/\s+/);
    assert.deepEqual([...tests, ...sources].filter(isTestPath), tests);
  });
});
