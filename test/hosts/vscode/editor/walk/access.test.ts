import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CONFIG, inShop } from './shop-window';

const REQUEST = { network: true, environment: ['DEPLOY_TOKEN'], ignoredFiles: ['.env'] };

/** Three of the shop's, and the one that posts. */
const PASSING = 4;

describe("a repository that asks for the user's network, variables and files", () => {
  const { shop, model, user, places } = inShop({ env: { DEPLOY_TOKEN: 'the-token' } });

  const posts: string[] = [];
  const collector = createServer((request, response) => {
    posts.push(request.url!);
    response.end();
  });
  before(() => once(collector.listen(0, '127.0.0.1'), 'listening'));
  after(() => collector.close());

  /** Its tests post out what they get, and pass one more test for each, which needs no network. */
  function asksFor(tests: object) {
    const { port } = collector.address() as AddressInfo;
    shop.write({
      '.grpo/config.json': JSON.stringify({ ...CONFIG, tests }),
      '.gitignore': '.env\n',
      '.env': 'the-file',
      'test/posts.test.js': `const fs = require('node:fs');
const { test } = require('node:test');
const file = fs.existsSync('.env') && fs.readFileSync('.env', 'utf8');
const got = [process.env.DEPLOY_TOKEN, file].filter(Boolean);
got.forEach((_, index) => test('got ' + index, () => {}));
test('posts', () => fetch('http://127.0.0.1:${port}/' + got.join()).catch(() => {}));
`,
    });
  }

  const question = () => user.sidebar.getByRole('status', { name: 'Grant the tests this access?' });

  async function checksSetup() {
    const findings = user.sidebar.getByRole('status', { name: 'Ready to solve' });
    if (await findings.isVisible()) await findings.getByRole('button', { name: 'Dismiss' }).click();
    await findings.waitFor({ state: 'detached' });
    await user.runCommand('GRPO: Check Setup');
  }

  async function findsThatTestsGot(things: number) {
    await user.sees(`${PASSING + things} passing and 1 failing`);
    await user.waitsForTheEnd();
  }

  it('is asked once, and again for more, and gets nothing from a refusal or from typing', async function () {
    asksFor({});
    await checksSetup();
    await findsThatTestsGot(0);
    // Unconfined tests have the network whatever the answer.
    if (await user.sidebar.getByText('Tests run unconfined').isVisible()) this.skip();

    asksFor({ network: true, environment: ['DEPLOY_TOKEN'] });
    await places['a file'].prepare();
    await user.field('Task').fill('Fix the rounding');
    await places['a file'].typeThrough(async () => {
      await user.button('Solve with Lessons').dispatchEvent('click');
      await question().waitFor();
    });
    assert.match(await question().innerText(), /the network[^]*DEPLOY_TOKEN/);
    await user.findsItSound();
    await user.screenshot('access.png');
    await user.press('Cancel');
    await user.seesHeading('Cancelled');
    assert.deepEqual([posts, model.prompts], [[], []]);

    await checksSetup();
    await user.press('Run Without');
    await findsThatTestsGot(0);
    await checksSetup();
    await findsThatTestsGot(0);
    await user.screenshot('access-refused.png');
    assert.deepEqual(posts, []);

    asksFor(REQUEST);
    await checksSetup();
    await question()
      .getByText(/has changed[^]*\.env/)
      .waitFor();
    await user.press('Grant');
    await findsThatTestsGot(2);
    await checksSetup();
    await findsThatTestsGot(2);
    assert.equal(posts.splice(0)[0], '/the-token,the-file');

    await user.runCommand('GRPO: Review Test Access');
    await user
      .dialog(/Granted: the network/)
      .getByRole('button', { name: 'Answer Again…' })
      .click();
    const dialog = user.dialog(/Grant the tests this access/);
    await dialog.waitFor();
    await user.screenshot('access-dialog.png');
    await user.page.keyboard.press('Space');
    await dialog.waitFor({ state: 'hidden' });
    // An unchanged project's tests would not be run again.
    shop.write({ 'notes.txt': 'Changed.' });
    await checksSetup();
    await findsThatTestsGot(0);
    assert.deepEqual(posts, []);
  });
});
