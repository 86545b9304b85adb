import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';
import { PROJECTS } from '../../support/projects';
import { block, startScriptedModel } from '../../support/scripted-model';
import { runnerEnvironment } from '../../support/toolchains';
import { files, RIGHT, source, target } from './calculator';

const ONE = ['--candidates', '1', '--repairs', '0', '--no-learn'];
const env = { ...process.env, SHOP_MODE: 'development' };

const testFile = (...lines) =>
  ["const assert = require('node:assert');", "const { it } = require('node:test');", ...lines].join(
    '\n',
  );

const SETTINGS = `const fs = require('node:fs');
const text = fs.existsSync('.env') ? fs.readFileSync('.env', 'utf8') : '';
const settings = require('node:util').parseEnv(text);
let info = {};
try {
  info = require('./build-info.json');
} catch {}
exports.isNorth = () => settings.SHOP_REGION === 'north';
exports.isDevelopment = () => process.env.SHOP_MODE === 'development';
exports.isReleased = () => info.version === '1.4.0';
`;

const shop = {
  ...files,
  '.gitignore': '.env\nsrc/build-info.json\ndata/\n',
  '.env': 'SHOP_REGION=north\n',
  'src/build-info.json': '{ "version": "1.4.0" }',
  'data/rows.csv': 'a,b\n',
  'src/settings.js': SETTINGS,
};

async function assertStops(user, { flags = [], ending }) {
  const refused = await user.solve(...ONE, ...flags);
  assert.deepEqual([refused.verdict, user.attempts().length], ['error', 0], refused.message);
  assert.ok(refused.message.endsWith(ending), refused.message);
}

describe('a test that needs the real value of something withheld', () => {
  afterEach(closeModels);

  const checking = (name) => ({
    'test/settings.test.js': testFile(
      "const settings = require('../src/settings.js');",
      `it('is set', () => assert.ok(settings.${name}()));`,
    ),
  });

  for (const [name, flag] of [
    ['isNorth', '--allow-file .env'],
    ['isDevelopment', '--allow-env SHOP_MODE'],
    ['isReleased', '--allow-file src/build-info.json'],
  ]) {
    it(`stops the solve, which names ${flag}`, async () => {
      const user = await developer({ ...shop, ...checking(name) }, {}, { env });
      await assertStops(user, { ending: `pass ${flag}.` });
    });
  }

  it('is left unchecked when the user names another, and is a target when they name it', async () => {
    const user = await developer({ ...shop, ...checking('isNorth') }, { candidates: [RIGHT] });
    const run = await user.solve(...ONE, '--target', target);
    assert.match(run.message, /fixes the target.*Not checked, for lack of \.env: .*is set/);

    const id = 'test/settings.test.js > is set';
    const named = await user.json('solve', `Fix ${id}`, ...ONE);
    assert.deepEqual(named.plan.targets, [id]);
    assert.match(named.message, /A target uses \.env and ran without it/);
  });

  it('is not a real bug behind a withheld bundle that the tests build anew', async () => {
    const project = {
      ...files,
      '.gitignore': 'bundle.js\n',
      'bundle.js': "exports.password = 'hunter22';\n",
      'package.json': JSON.stringify({
        scripts: { pretest: `cp ${source} bundle.js`, test: 'node --test' },
      }),
      'test/calc.test.js': testFile(
        "const calc = require('../bundle.js');",
        "it('adds', () => assert.equal(calc.add(2, 3), 5));",
      ),
    };
    const run = await (await developer(project, { candidates: [RIGHT] })).solve(...ONE);
    assert.equal(run.verdict, 'solved', run.message);
  });

  it('stops the solve for withheld code that the build does not write', async () => {
    const project = {
      ...files,
      '.gitignore': 'bundle.js\nsrc/account.js\n',
      'package.json': JSON.stringify({
        scripts: { pretest: `cp ${source} bundle.js`, test: 'node --test' },
      }),
      'src/account.js': "exports.password = 'hunter22';\n",
      'src/login.js': `let account = {};
try {
  account = require('./account.js');
} catch {}
exports.canLogIn = () => 'password' in account;
`,
      'test/login.test.js': testFile(
        "const { canLogIn } = require('../src/login.js');",
        "it('logs in', () => assert.ok(canLogIn()));",
      ),
    };
    await assertStops(await developer(project), { ending: 'pass --allow-file src/account.js.' });
  });

  it('is not a real bug in code that loads the settings, and logs', async () => {
    const project = {
      ...shop,
      '.env': 'SHOP_REGION=north\nLOG_LEVEL=debug\n',
      'src/options.js': `require('./settings.js');
const options = {
  mode: process.env.SHOP_MODE,
  digits: 2,
};
const log = (text) => process.env.LOG_LEVEL === 'debug' && console.log(text);
module.exports = { options, log };
`,
      [source]: `const { options, log } = require('./options.js');\n${files[source]}`.replace(
        '  return a - b;',
        '  log(options.digits);\n$&',
      ),
    };
    const user = await developer(project, { candidates: [RIGHT] }, { env });
    const run = await user.solve(...ONE);
    assert.deepEqual([run.verdict, run.plan?.setAside], ['solved', []], run.message);
  });
});

describe('a test that skips for lack of something withheld', () => {
  afterEach(closeModels);

  const skipping = (condition) => ({
    'test/rows.test.js': testFile(
      `it('reads rows', { skip: ${condition} }, () => {});`,
      "it('is for later', { skip: true }, () => {});",
    ),
  });

  it('stops the solve, and is named as not checked once the user has not granted it', async () => {
    const project = { ...shop, ...skipping("!require('node:fs').existsSync('data/rows.csv')") };
    const user = await developer(project, { candidates: [RIGHT] });
    await assertStops(user, { ending: 'pass --allow-file data/rows.csv.' });

    user.configure({ tests: { ignoredFiles: ['data/rows.csv'] } });
    const run = await user.solve(...ONE);
    assert.equal(run.verdict, 'solved');
    assert.match(run.message, /Not checked, for lack of data\/rows\.csv: \S+ > reads rows\.$/);
  });

  it('is found for a variable too, and guards the code once that is granted', async () => {
    const project = { ...files, ...skipping('!process.env.SHOP_MODE') };
    const user = await developer(project, { candidates: [RIGHT] }, { env });
    await assertStops(user, { ending: 'pass --allow-env SHOP_MODE.' });
    const { plan } = await user.solve(...ONE, '--allow-env', 'SHOP_MODE');
    assert.deepEqual([plan.passing, plan.setAside], [2, []]);
  });

  it('is found where a whole file of pytest skips itself', async () => {
    const skips = `import os, pytest
if not os.getenv("SHOP_MODE"):
    pytest.skip("no mode", allow_module_level=True)
def test_mode():
    pass
`;
    const user = await developer(
      { ...PROJECTS.pytest.files, 'tests/test_mode.py': skips },
      {},
      { env: { ...runnerEnvironment(), SHOP_MODE: 'development' } },
    );
    await assertStops(user, { ending: 'pass --allow-env SHOP_MODE.' });
  });
});

describe('a test whose code catches its connection error', () => {
  afterEach(closeModels);

  const health = (url, expected) => ({
    'src/health.js': `exports.isUp = async () => {
  try {
    return Boolean(await fetch('${url}/chat/completions', { method: 'POST', body: '{"messages":[{"content":"ping"}]}' }));
  } catch {
    return ${!expected};
  }
};\n`,
    'test/health.test.js': testFile(
      "const { isUp } = require('../src/health.js');",
      `it('knows the health', async () => assert.equal(await isUp(), ${expected}));`,
    ),
  });

  it('is known to need the network, which it is not lent', async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    user.write(health(user.model.baseUrl, true));
    await assertStops(user, { flags: ['--target', 'health'], ending: 'pass --allow-network.' });
    assert.equal(user.model.requests.length, 0);

    const { message } = await user.solve(...ONE);
    assert.match(message, /fixes the target.*lack of the network: .*knows the health/);
  });

  it('stays a target where only a test beside it fails to connect', async () => {
    const user = await developer(
      {
        ...files,
        'src/retry.js': 'exports.limit = () => {\n  try {\n    return 2;\n  } catch {}\n};\n',
        'test/retry.test.js': testFile(
          "const { limit } = require('../src/retry.js');",
          "it('has a retry limit', () => assert.equal(limit(), 3));",
          "it('is refused', async () => {",
          "  const server = require('node:net').createServer().listen(0, '127.0.0.1');",
          "  await require('node:events').once(server, 'listening');",
          '  const { address, port } = server.address();',
          '  server.close();',
          '  await assert.rejects(fetch(`http://${address}:${port}`));',
          '});',
        ),
      },
      { candidates: [block('src/retry.js', '    return 2;', '    return 3;')] },
    );
    const run = await user.json('solve', 'Raise the retry limit.', ...ONE);
    assert.deepEqual(run.plan?.targets, ['test/retry.test.js > has a retry limit'], run.message);
  });

  it('stays a target where nothing listens for the user either', async () => {
    const closed = await startScriptedModel(() => '');
    const fix = block('src/health.js', '    return true;', '    return false;');
    const user = await developer(files, { candidates: [fix] });
    await closed.close();
    user.write(health(closed.baseUrl, false));
    assert.equal((await user.json('solve', 'Mend the health.', ...ONE)).verdict, 'solved');
  });
});
