import fc from 'fast-check';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { quote, splitChain } from '../../src/testing/shell';
import { manifest, PROJECTS } from '../support/projects';
import { planned } from './planned';

const scripts = (all: Record<string, string>) => ({ 'package.json': manifest(all) });

const workspace = (root: Record<string, string>) => ({
  'package.json': manifest(root, { workspaces: ['packages/*'] }),
  'packages/app/package.json': manifest(
    { build: 'tsc', test: 'jest' },
    { name: '@shop/app', dependencies: { '@shop/lib': '*' } },
  ),
  'packages/lib/package.json': manifest({ build: 'tsc', test: 'mocha' }, { name: '@shop/lib' }),
  'turbo.json': '{ "tasks": { "test": { "dependsOn": ["^build"] } } } // first',
  'packages/site/package.json': manifest({}, { name: 'site' }),
});

const BOTH = ['mocha in packages/lib: mocha', 'jest in packages/app: jest'];

async function outline(files: Record<string, string>, config?: object) {
  const { plan } = await planned(files, config);
  return plan.map(({ role, runner, folder, preamble, line }) => {
    const place = folder === '.' ? '' : ` in ${folder}`;
    return `${role === 'test' ? runner : role}${place}: ${preamble}${line}`;
  });
}

describe('the plan of a test script', () => {
  const cases: [Record<string, string>, string[]][] = [
    [
      { lint: 'eslint . && prettier -c src', test: 'pnpm lint && vitest run --coverage' },
      ['check: eslint .', 'check: prettier -c src', 'vitest: vitest run --coverage'],
    ],
    [
      { pretest: 'node gen.js', test: 'npm run unit -- --grep "a b"', unit: 'c8 mocha' },
      ['build: node gen.js', 'mocha: c8 mocha --grep "a b"'],
    ],
    [
      { test: 'run-s test:*', 'test:types': 'tsc --noEmit', 'test:unit': 'cross-env TZ=UTC jest' },
      ['check: tsc --noEmit', 'jest: cross-env TZ=UTC jest'],
    ],
    [
      { test: 'pnpm run "/^test:.*/"', 'test:types': 'tsc --noEmit', 'test:spec': 'vitest run' },
      ['check: tsc --noEmit', 'vitest: vitest run'],
    ],
    [{ test: 'pnpm run "/(/"' }, ['exit-code: pnpm run "/(/"']],
    [{ test: 'export A=1 && cd app && npx jest' }, ['jest in app: export A=1 && npx jest']],
    [{ test: './seed && mocha && ./verify' }, ['build: ./seed', 'mocha: mocha', 'check: ./verify']],
    [{ test: 'mocha $(find test -type f)' }, ['mocha: mocha $(find test -type f)']],
    [{ test: 'tsc; npm run unit', unit: 'jest' }, ['jest: tsc; npm run unit']],
    [{ test: 'node --import tsx --test' }, ['node: node --import tsx --test']],
    [{ test: 'node scripts/run.js' }, ['exit-code: node scripts/run.js']],
    [{ test: 'echo jest && ./run' }, ['build: echo jest', 'exit-code: ./run']],
    [{ test: 'tsc --noEmit' }, ['exit-code: tsc --noEmit']],
    [{ test: 'npm test' }, ['exit-code: npm test']],
    [{ test: 'nyc mocha && nyc check-coverage' }, ['mocha: nyc mocha']],
    [{ test: 'sh -c "nyc mocha && nyc report"' }, ['mocha: sh -c "nyc mocha && nyc report"']],
    [{ test: 'yarn unit -t cart', unit: 'jest' }, ['jest: jest -t cart']],
    [{ test: 'bun test' }, ['bun: bun test']],
    [{ test: 'xo && c8 ava' }, ['check: xo', 'ava: c8 ava']],
    [
      { test: 'run-s build:types test:types', 'build:types': 'dts', 'test:types': 'attw && jest' },
      ['build: dts', 'check: attw', 'jest: jest'],
    ],
    [
      { test: 'npm run dev:prepare && jest', 'dev:prepare': 'cd site && nuxi' },
      ['build in site: nuxi', 'jest: jest'],
    ],
    [{ test: 'borp --coverage' }, ['node: borp --coverage']],
    [{ test: 'tap build && tap run' }, ['build: tap build', 'node-tap: tap run']],
  ];
  for (const [all, expected] of cases) {
    it(`takes apart ${all.test}`, async () => {
      assert.deepEqual(await outline(scripts(all)), expected);
    });
  }

  const fanOuts: [string, string[]][] = [
    ['npm test --workspaces --if-present', BOTH],
    ['pnpm -r run test', BOTH],
    ['yarn workspaces foreach -A run test', BOTH],
    ['lerna run test', BOTH],
    ['lerna run test --since', ['exit-code: lerna run test --since']],
    ['turbo run test', ['build in packages/lib: tsc', 'build in packages/app: tsc', ...BOTH]],
    ['npm test -w packages/lib', [BOTH[0]]],
    ['yarn workspace @shop/app test', [BOTH[1]]],
    ['pnpm --filter "@shop/*" test', BOTH],
    [
      'pnpm -r build && pnpm -r test',
      ['build in packages/lib: tsc', 'build in packages/app: tsc', ...BOTH],
    ],
  ];
  for (const [test, expected] of fanOuts) {
    it(`fans out ${test}`, async () => {
      assert.deepEqual(await outline(workspace({ test })), expected);
    });
  }
});

describe('a Go repository of several modules', () => {
  const module = (folder: string, declaration = 'func TestA(t *testing.T) {}') => ({
    [`${folder}go.mod`]: '',
    [`${folder}a/a_test.go`]: declaration,
  });
  const nested = { ...module('exp/'), ...module('exp/deep/'), ...module('examples/shop/') };
  const tested = (...folders: string[]) => folders.map((one) => `go in ${one}: go test ./...`);

  it('has each module tested, but for samples, test data and benchmarks', async () => {
    const others = { ...module('a/testdata/x/'), ...module('speed/', 'func BenchmarkA() {}') };
    assert.deepEqual(await outline({ ...module(''), ...nested, ...others }), [
      'go: go test ./...',
      ...tested('exp', 'exp/deep'),
    ]);
  });

  it('goes by go.work where there is one', async () => {
    const work = 'use ./exp\nuse (\n\t"./examples/shop"\n\t// ./exp/deep\n)\n';
    assert.deepEqual(await outline({ ...nested, 'go.work': work }), tested('examples/shop', 'exp'));
  });

  it("leaves the user's own command as it is", async () => {
    const command = 'go test ./...';
    assert.deepEqual(await outline({ ...module(''), ...nested }, { command }), [`go: ${command}`]);
  });
});

describe('the test command', () => {
  const unittest = { 'tests/test_a.py': 'import unittest' };
  const cases: [string, Record<string, string>][] = [
    ['pnpm test', { ...scripts({ test: 'jest' }), 'pnpm-lock.yaml': '' }],
    ['yarn test', { ...scripts({ test: 'jest' }), 'yarn.lock': '' }],
    ['bun run test', { ...scripts({ test: 'jest' }), 'bun.lock': '' }],
    ['npm test --workspaces --if-present', workspace({})],
    ['node --test', { 'a.test.mjs': "import test from 'node:test';" }],
    ['python3 -m pytest', { ...PROJECTS.pytest.files, ...scripts({ lint: 'prettier .' }) }],
    ['python3 -m unittest discover -s tests', unittest],
    ['python3 -m unittest', { ...unittest, 'tests/__init__.py': '' }],
    ['cargo test --workspace', { 'Cargo.toml': '[workspace]' }],
    ['./mvnw test', { 'pom.xml': '', mvnw: '' }],
    ['gradle test', { 'build.gradle.kts': '' }],
    ['./gradlew test', { 'settings.gradle': '', gradlew: '' }],
    ['bun test', { 'a.test.ts': "import { it } from 'bun:test';" }],
    ['nx run-many --target=test', { ...scripts({}), 'nx.json': '{}', 'a/project.json': '{}' }],
    ['pnpm -r test', { ...workspace({}), 'nx.json': '{}', 'pnpm-lock.yaml': '' }],
    ['cargo test', { 'Cargo.toml': '', '.config/nextest.toml': '' }],
    ['make test', { Makefile: 'test: all\n\t./check\n' }],
  ];
  for (const [command, files] of cases) {
    it(`is found to be ${command}`, async () => {
      assert.equal((await planned(files)).plan[0].command, command);
    });
  }

  const given = {
    'uv run --with pytest pytest -q': 'pytest',
    'poetry run python -m pytest': 'pytest',
    'coverage run -m unittest discover': 'unittest',
    'cargo +nightly test --all': 'cargo',
    'cargo nextest run -P ci': 'nextest',
    './gradlew clean :app:testDebugUnitTest': 'gradle',
    './gradlew build -x test': 'exit-code',
    'npx nx affected -t lint,test': 'nx',
    'nx run-many -t build': 'exit-code',
    'uv run nox -s unit': 'unittest',
    'tox -e py': 'pytest',
    'make check': 'go',
    './test.sh': 'pytest',
    'mvn package -DskipTests': 'exit-code',
  };
  for (const [command, runner] of Object.entries(given)) {
    it(`is read as ${runner} when it is ${command}`, async () => {
      const files = {
        Makefile: 'GO ?= go\ncheck: unit\n\nunit:\n\t$(GO) test ./...\nweb:\n\tjest\n',
        'noxfile.py': 'session.run("python", "-m", "unittest")',
        'pyproject.toml': '[tool.tox.env_run_base]\ncommands = [["pytest", "tests"]]',
        'test.sh': '# not jest\nexec pytest "$@"\n',
      };
      assert.deepEqual(await outline(files, { command }), [`${runner}: ${command}`]);
    });
  }

  const refusals: [string, Record<string, string>, object, string][] = [
    ['is absent', { 'README.md': '' }, {}, 'no-test-command'],
    [
      "is npm's placeholder",
      scripts({ test: 'echo "Error: no test specified" && exit 1' }),
      {},
      'no-test-command',
    ],
    ['names no script', scripts({}), { command: 'npm run unit' }, 'no-test-command'],
    ['lies in a broken manifest', { 'package.json': '{' }, {}, 'tests'],
    ['writes JUnit XML somewhere', {}, { command: 'ctest', runner: 'junit' }, 'usage'],
    ['is for an unknown package', { a: '' }, { packages: { '../b': {} } }, 'usage'],
  ];
  for (const [name, files, config, kind] of refusals) {
    it(`is refused when it ${name}`, () => assert.rejects(planned(files, config), { kind }));
  }
});

describe('quoting', () => {
  const texts = fc.sample(fc.string({ unit: fc.constantFrom(...'a \'"\\$`;&|*?#(é\n') }), {
    numRuns: 200,
    seed: 1,
  });

  it('gets any text through a real shell', () => {
    const line = `printf '%s\\0' ${texts.map((text) => quote(text)).join(' ')}`;
    assert.deepEqual(execFileSync('sh', ['-c', line]).toString().split('\0').slice(0, -1), texts);
  });

  it('is undone by our own reading of a line', () => {
    const words = splitChain(texts.map((text) => quote(text)).join(' '))?.[0];
    assert.deepEqual(
      words?.map(({ value }) => value),
      texts,
    );
  });
});
