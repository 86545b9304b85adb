import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeRecipe, grantFor, isCovered } from '../../../../src/hosts/vscode/protocol/consent';
import type { TestRecipe } from '../../../../src/hosts/vscode/protocol/values';
import { makeRepository, temporaryFolder } from '../../../support/repository';
import { REPLIES, SHOP, startShopModel, type ShopModel } from '../editor/support/shop';
import { startEditor, type Editor } from './editor';

const TASK = { task: 'Fix the rounding', targets: ['rounding'], candidates: 1, repairs: 0 };

const manifest = (scripts: object, version = '1.0.0') => JSON.stringify({ version, scripts });

describe("the question before a repository's tests run", () => {
  const marker = join(temporaryFolder('marker'), 'ran');
  const SCRIPTS = { test: `touch ${marker} && sh prepare.sh && node --test` };
  const shop = makeRepository({ ...SHOP, 'package.json': manifest(SCRIPTS), 'prepare.sh': ':\n' });
  let model: ShopModel;
  let editor: Editor;

  before(async () => {
    model = await startShopModel();
    editor = await startEditor(shop.root);
  });
  after(() => Promise.all([editor.close(), model.close()]));

  async function call(name: string, params: unknown, { allow }: { allow: boolean }) {
    const asked: TestRecipe[] = [];
    editor.answers.allowTests = (recipe) => asked.push(recipe) && allow;
    const reply = await editor.call(name, params, {
      model: { baseUrl: model.baseUrl, name: 'scripted' },
      // A confined test could not leave its mark.
      tests: { confine: false },
    });
    return { reply, asked };
  }

  describe('guards', () => {
    before('a failed run that was allowed, and a fix to learn from', async () => {
      model.willReply(REPLIES.useless);
      const { reply, asked } = await call('solve', TASK, { allow: true });
      assert.match(JSON.stringify(reply), /"verdict":"unsolved"/);
      assert.equal(asked.length, 1);
      rmSync(marker);
      shop.write({ 'src/cart.js': `${SHOP['src/cart.js']}// Mended.\n` });
    });

    // A declined solve becomes the latest run, so learning from the failed one comes first.
    const CALLS = { learn: {}, solve: TASK, doctor: null, evolve: {}, train: {}, evaluate: {} };
    for (const [name, params] of Object.entries(CALLS)) {
      it(name, async () => {
        const before = model.requests.length;
        const { reply, asked } = await call(name, params, { allow: false });
        assert.equal(reply.kind === 'failed' && reply.problem.kind, 'declined');
        assert.equal(asked.length, 1);
        assert.equal(existsSync(marker), false);
        assert.equal(model.requests.length, before);
      });
    }
  });

  describe('once it has been answered', () => {
    let allowed: TestRecipe;
    const recipe = async () => (await call('confirmTests', null, { allow: true })).asked[0];
    const config = (tests: object) => ({ '.grpo/config.json': JSON.stringify({ tests }) });
    const scripts = (more: object) => ({ 'package.json': manifest({ ...SCRIPTS, ...more }) });

    before(async () => (allowed = await recipe()));
    afterEach(() => shop.write({ ...scripts({}), ...config({}), 'prepare.sh': ':\n' }));

    const CHANGES: [string, Record<string, string>, RegExp][] = [
      ['the command', config({ command: 'node --test test' }), /\$ node --test test/],
      ['a build command', config({ build: 'make all' }), /\$ make all/],
      ['a check command', config({ check: 'tsc' }), /\$ tsc/],
      ["a package's command", config({ packages: { src: { command: 'ls' } } }), /src: ls/],
      ['the package script', scripts({ test: 'node other.js' }), /→ node other\.js/],
      ['a script that runs before it', scripts({ pretest: 'node first.js' }), /→ node first\.js/],
      ['a variable in the script', scripts({ test: `export A=1 && ${SCRIPTS.test}` }), /A=1/],
      ['a shell script that it runs', { 'prepare.sh': 'echo changed\n' }, /sh prepare\.sh/],
    ];
    for (const [what, files, shown] of CHANGES) {
      it(`comes again for ${what}`, async () => {
        shop.write(files);
        const changed = await recipe();
        assert.equal(isCovered(changed, [grantFor(allowed)]), false);
        assert.match(describeRecipe(changed), shown);
      });
    }

    it('shows the access that was granted, after a question of its own', async () => {
      shop.write(config({ environment: 'AWS_PROFILE', ignoredFiles: '.env' }));
      editor.answers.grantAccess = () => null;
      assert.doesNotMatch(describeRecipe(await recipe()), /AWS_PROFILE|\.env/);

      editor.answers.grantAccess = () => true;
      assert.match(describeRecipe(await recipe()), /variables: AWS_PROFILE\n.*files: \.env/);
    });

    it('comes again for a script that is typed and not saved', async () => {
      const unsaved = [{ path: 'package.json', text: manifest({ test: 'node typed.js' }) }];
      const { asked } = await call('solve', { ...TASK, unsaved }, { allow: false });
      assert.match(describeRecipe(asked[0]), /→ node typed\.js/);
    });

    it('does not come for a release, another script, new code or a longer timeout', async () => {
      shop.write({
        'package.json': manifest({ ...SCRIPTS, start: 'node .' }, '2.0.0'),
        'test/new.test.js': '// Soon.\n',
        ...config({ timeoutSeconds: 900 }),
      });
      assert.equal(isCovered(await recipe(), [grantFor(allowed)]), true);
    });

    it('says when the dialog cannot show all of a command', async () => {
      shop.write(config({ command: `echo ${'\n'.repeat(50)}\u202e${'a'.repeat(300)}` }));
      const shown = describeRecipe(await recipe());
      assert.match(shown, /more characters[^]*log has all of it/);
      assert.doesNotMatch(shown, /\u202e|\n\n\n/);
    });
  });
});
