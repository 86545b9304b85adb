import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { manifest } from '../../support/projects';
import { temporaryFolder, writeFiles } from '../../support/repository';
import { block } from '../../support/scripted-model';
import { BREAKING, files, RIGHT, source, target, test } from './calculator';

const ONE = ['--candidates', '1', '--repairs', '0', '--no-learn'];

const testThat = (name, body) =>
  `const assert = require('node:assert');\nrequire('node:test').it('${name}', () => { ${body} });\n`;

describe('the private copy', () => {
  afterEach(closeModels);

  it('has the generated code that git ignores, so that deleting its import breaks a test', async () => {
    const user = await developer({
      ...files,
      '.gitignore': 'src/version.js\n',
      'src/version.js': "module.exports = '1.4.2';\n",
      'src/pages.js':
        "const version = require('./version.js');\nexports.footer = () => `v${version}`;\n",
      'test/pages.test.js': testThat(
        'shows the version',
        "assert.equal(require('../src/pages.js').footer(), 'v1.4.2');",
      ),
    });
    const withoutImport = block(
      'src/pages.js',
      "const version = require('./version.js');",
      "const version = '';",
    );
    user.recast({ candidates: [RIGHT + withoutImport, RIGHT] });

    const run = await user.solve(...ONE, '--candidates', '2');
    assert.deepEqual([run.verdict, run.plan.targets, run.plan.passing], ['solved', [target], 2]);
    assert.deepEqual(
      run.candidates.flatMap(({ broken }) => broken),
      ['test/pages.test.js > shows the version'],
    );
  });

  it("has the user's commits and tags, and none of the lessons in them", async () => {
    const git = (args) => `require('node:child_process').execSync('git ${args}').toString().trim()`;
    const checks = `assert.equal(${git('describe --tags --dirty')}, 'v1.4.2');
      assert.doesNotMatch(${git('log --patch --format= -- .grpo')}, /expects/);`;
    const user = await developer({
      ...files,
      'test/git.test.js': testThat('knows its release', checks),
    });
    await user.grpo('lessons', 'add', 'Check which operator the caller expects.');
    user.commit();
    user.git('tag', 'v1.4.2');

    assert.match((await user.grpo('doctor')).stdout, /2 passing and 1 failing/);
  });

  it('lacks ignored code that holds a login, however it is written', async () => {
    const logins = {
      'a.py': 'connect("host=db user=app password=tulip")',
      'b.py': 'requests.get(url, auth=("admin", "tulip"))',
      'c.py': 'smtp.login("admin", "tulip")',
      'd.py': 'os.getenv("DB_PASSWORD", "tulip")',
      'e.js': "fetch(url, { headers: { Authorization: 'Basic dHVsaXA=' } });",
      'f.sh': 'export PGPASSWORD=tulip',
      'g.sh': 'curl -u admin:tulip "$URL"',
    };
    const harmless = {
      '_version.py': "__version__ = version = '1.4.2'",
      'open.py': 'connect(f"host={host} password={password}", auth=(user, password))',
    };
    const ignored = Object.entries({ ...logins, ...harmless });
    const user = await developer(
      {
        ...files,
        '.gitignore': 'mine/\n',
        ...Object.fromEntries(ignored.map(([name, text]) => [`mine/${name}`, `${text}\n`])),
        'test/list.test.js': testThat(
          'lists',
          "assert.equal(require('node:fs').readdirSync('mine').join(), '_version.py,open.py');",
        ),
      },
      { candidates: [RIGHT] },
    );
    assert.equal((await user.solve(...ONE)).plan.passing, 2);
  });

  it('lets no line or string of ignored code reach a prompt', async () => {
    const user = await developer(
      {
        ...files,
        '.gitignore': 'db.js\ndist/\nnotes.js\n',
        'db.js': "const word = 'tulip harbour';\nthrow new Error(word); // and crocus\n",
        'dist/bundle.js': "null.open('orchid');\n",
        'notes.js': '// The door opens to dahlia.\n',
        'test/db.test.js': testThat(
          'starts',
          `const { spawnSync } = require('node:child_process');
          const said = ['db.js', 'dist/bundle.js'].map((file) => spawnSync('node', [file]).stderr);
          throw new Error(said.join('') + spawnSync('sh', ['-c', 'cat note*']).stdout);`,
        ),
      },
      { candidates: ['GIVE UP: no idea.'] },
    );
    await user.solve(...ONE, '--target', 'starts');
    const [{ text }] = user.attempts();
    assert.match(text, /db\.js:2\n\[redacted\][^]*bundle\.js:1\n\[redacted\][^]*TypeError/);
    assert.doesNotMatch(text, /tulip|crocus|orchid|dahlia/);
  });

  const needs = [
    [
      'code that holds a password',
      { 'db.js': "exports.password = 'hunter2';\n" },
      "require('../db.js');",
      '--allow-file db.js',
    ],
    [
      'data',
      { 'data/rates.json': '{}' },
      "require('node:fs').readFileSync('data/rates.json');",
      '--allow-file data/rates.json',
    ],
    [
      'settings that no failure names',
      { '.env': 'GREETING=good morning\n' },
      "assert.equal(require('../src/settings.js').GREETING, 'good morning');",
      '--allow-file .env',
    ],
    [
      'a variable',
      {},
      "assert.equal(require('../src/settings.js').region, 'north');",
      '--allow-env SHOP_REGION',
    ],
  ] as const;

  for (const [what, ignored, body, flag] of needs) {
    it(`stops before any token, and names the flag, when a test needs ${what}`, async () => {
      const user = await developer(
        {
          ...files,
          ...ignored,
          '.gitignore': 'db.js\ndata/\n.env\nunrelated.env\n',
          'unrelated.env': 'TOKEN=tulip-harbour\n',
          'src/settings.js': `const fs = require('node:fs');
const text = fs.existsSync('.env') ? fs.readFileSync('.env', 'utf8') : '';
module.exports = { ...require('node:util').parseEnv(text), region: process.env.SHOP_REGION };`,
          'test/needs.test.js': testThat('is green for the user', body),
        },
        { candidates: [RIGHT] },
        { env: { ...process.env, SHOP_REGION: 'north' } },
      );
      const refused = await user.solve(...ONE);
      assert.deepEqual([refused.verdict, user.model.requests.length], ['error', 0]);
      assert.ok(refused.message.endsWith(`pass ${flag}.`), refused.message);

      const run = await user.solve(...ONE, ...flag.split(' '));
      assert.deepEqual([run.verdict, run.plan.targets], ['solved', [target]]);
    });
  }

  it("lets tests commit and change git's settings, and shows none of the user's", async () => {
    const HOME = temporaryFolder('home');
    const settings = '[user]\nname = Owner\nemail = owner@example.invalid\n';
    writeFiles(HOME, { '.gitconfig': settings });
    const script = `cd $(mktemp -d) && git init -q && git commit -q --allow-empty -m a &&
      ! git log | grep Owner && git config --global user.name Other`;
    const user = await developer(
      {
        'package.json': manifest({ test: 'node --test' }),
        [test]: testThat(
          'commits',
          `require('node:child_process').execSync(${JSON.stringify(script)});`,
        ),
      },
      {},
      { env: { ...process.env, HOME } },
    );
    assert.match((await user.grpo('doctor')).stdout, /1 passing and 0 failing/);
    assert.equal(readFileSync(join(HOME, '.gitconfig'), 'utf8'), settings);
  });

  it('fails doctor, and names the file, when the suite cannot start without it or confinement hides it', async () => {
    const user = await developer({ ...files, '.gitignore': 'local.js\n', 'local.js': '' });
    const command = ['--test-command', 'node --require ./local.js --test'];
    const { stdout, exitCode } = await user.grpo('doctor', ...command);
    assert.deepEqual([exitCode, /--allow-file local\.js/.test(stdout)], [1, true], stdout);

    const outside = join(temporaryFolder(), 'rates.json');
    writeFiles('/', { [outside]: '{}' });
    user.write({ [test]: testThat('reads', `require('node:fs').readFileSync('${outside}');`) });
    assert.match(
      (await user.grpo('doctor')).stdout,
      /rates\.json, which lies outside the repository/,
    );
  });
});

describe('ignored build output', () => {
  afterEach(closeModels);

  /** The target runs the source, and the test that guards `double` runs what was built from it. */
  function builtProject(scripts) {
    return developer({
      ...files,
      'package.json': manifest({ test: 'node --test', ...scripts }),
      '.gitignore': 'dist/\n',
      'dist/bundle.js': files[source],
      [test]: files[test].slice(0, files[test].indexOf("it('doubles'")),
      'test/built.test.js': testThat(
        'doubles',
        "assert.equal(require('../dist/bundle.js').double(4), 8);",
      ),
    });
  }

  it("is rebuilt with the package's own script", async () => {
    const user = await builtProject({ compile: 'mkdir -p dist && cp src/calc.js dist/bundle.js' });
    user.recast({ candidates: [BREAKING, RIGHT] });
    const run = await user.solve(...ONE, '--candidates', '2');
    assert.equal(run.verdict, 'solved');
    assert.deepEqual(
      run.candidates.flatMap(({ broken }) => broken),
      ['test/built.test.js > doubles'],
    );
  });

  it("is rebuilt with the root's script, in a package that has none", async () => {
    const double = 'exports.double = (n) => n * 2;\n';
    const user = await developer({
      ...files,
      'package.json': manifest({
        test: 'node --test',
        build: 'mkdir -p lib/dist && cp lib/double.js lib/dist',
      }),
      '.gitignore': 'dist/\n',
      'lib/package.json': '{}',
      'lib/double.js': double,
      'lib/dist/double.js': double,
      'test/built.test.js': testThat(
        'doubles',
        "assert.equal(require('../lib/dist/double.js').double(4), 8);",
      ),
    });
    const rewrite = (body) =>
      RIGHT + block('lib/double.js', double.trim(), `exports.double = ${body};`);
    user.recast({ candidates: [rewrite('(n) => n * 3'), rewrite('(n) => n + n')] });
    const run = await user.solve(...ONE, '--candidates', '2');
    assert.equal(run.verdict, 'solved', run.message);
    assert.deepEqual(
      run.candidates.flatMap(({ broken }) => broken),
      ['test/built.test.js > doubles'],
    );
  });

  it('shows why its build fails, in a solve and in doctor', async () => {
    const user = await builtProject({ build: 'echo Out of $((6 * 7)) bricks; exit 1' });
    user.recast({ candidates: [RIGHT] });
    const { message } = await user.solve(...ONE);
    assert.match(message, /`npm run build` fails on your unchanged code[^]*Out of 42 bricks/);

    user.write({ '.grpo/config.json': '{ "tests": { "build": "npm run build" } }' });
    assert.match((await user.grpo('doctor')).stdout, /warning.*No test passes[^]*Out of 42 bricks/);
  });

  it('gives no verdict when nothing rebuilds it, unless the tests do without it', async () => {
    const user = await builtProject({});
    user.recast({ candidates: [BREAKING] });
    const run = await user.solve(...ONE);
    assert.equal(run.verdict, 'error');
    assert.match(run.message, /The tests run dist, .* cannot judge the change.*"build"/);

    user.git('rm', '--quiet', 'test/built.test.js');
    user.recast({ candidates: [RIGHT] });
    assert.equal((await user.solve(...ONE)).verdict, 'solved');
  });

  it('earns a patch nothing by having been out of date', async () => {
    const user = await builtProject({ build: 'mkdir -p dist && cp src/calc.js dist/bundle.js' });
    user.write({ 'dist/bundle.js': files[source].replace('n * 2', 'n * 3') });
    user.recast({ candidates: [RIGHT + block(source, 'n * 2', 'n + n')] });
    const run = await user.solve(...ONE, '--target', 'doubles');
    assert.notEqual(run.verdict, 'solved');
  });
});

describe('a runaway candidate', () => {
  afterEach(closeModels);

  it('fails alone, and is told why', async () => {
    const hog = block(
      source,
      '  return a - b;',
      '  const kept = Array.from({ length: 10 }, () => Buffer.alloc(5e7, 1));\n  for (;;) kept.reverse();',
    );
    const user = await developer(files, { candidates: [[hog], RIGHT] });
    user.configure({ tests: { limits: { memoryMb: 300 } } });
    const run = await user.solve(...ONE, '--candidates', '2');

    assert.deepEqual(run.candidates.map(({ reward }) => reward).sort(), [0, 1]);
    const loser = `${run.candidates.findIndex(({ reward }) => reward === 0) + 1}`;
    assert.match(
      (await user.grpo('show', '--candidate', loser, '--output')).stdout,
      /more than 300 MB of memory/,
    );
  });
});
