import assert from 'node:assert/strict';
import { isKeyVariable } from '../../src/models/keys';
import { grantingFlags, NO_ACCESS, NO_GRANTS, type Access } from '../../src/testing/access/access';
import { createGate } from '../../src/testing/access/gate';

const access = (some: Partial<Access>) => ({ ...NO_ACCESS, ...some });
const NETWORK = access({ network: true });
const TOKEN = access({ environment: ['TOKEN'] });
const BOTH = access({ network: true, environment: ['TOKEN'] });

/** One user's commands in one repository. Each takes the answer that they would give. */
function userOf({ canSave = true } = {}) {
  let grants = NO_GRANTS;
  const [asked, told] = [[], []];
  const store = {
    read: async () => grants,
    async update(change) {
      if (!canSave) throw new Error('The disk is read-only.');
      grants = { ...grants, ...change };
    },
  };
  const command = (answer: boolean | null, settings = {}) =>
    createGate({
      workspace: '/shop',
      settings,
      store,
      grantor: {
        ask: async ({ detail }) => asked.push(detail) && answer,
        tell: (text) => told.push(text),
        howToGrant: grantingFlags,
      },
      isKey: (name) => isKeyVariable(name, { apiKeyVariable: 'OURS' }),
      whyUnconfined: async () => undefined,
    });
  return { command, asked, told };
}

describe("the gate to a repository's tests", () => {
  it('covers a smaller request, and does not add two answers up', async () => {
    const { command } = userOf();
    await command(true).admit(BOTH);
    assert.deepEqual((await command(null).admit(TOKEN)).granted, TOKEN);

    const other = userOf();
    await other.command(true).admit(TOKEN);
    await other.command(true).admit(NETWORK);
    assert.deepEqual((await other.command(null).admit(BOTH)).granted, NO_ACCESS);
  });

  it('asks once in a command, and remembers a no but not a silence', async () => {
    const { command, asked } = userOf();
    const gate = command(null);
    await Promise.all([gate.admit(TOKEN), gate.admit(TOKEN)]);
    await command(false).admit(TOKEN);
    assert.deepEqual(await command(true).admit(TOKEN), { granted: NO_ACCESS, notGranted: TOKEN });
    assert.equal(asked.length, 2);
  });

  it('lets --no-allow-network overrule a remembered yes', async () => {
    const { command } = userOf();
    await command(true).admit(BOTH);
    const admission = await command(null, { network: false }).admit(BOTH);
    assert.deepEqual(admission, { granted: TOKEN, notGranted: NETWORK });
  });

  it("never offers or gives a model's key", async () => {
    const { command, asked, told } = userOf();
    const environment = ['TOKEN', 'anthropic_api_key', 'OURS', 'GRPO_EDITOR_KEY'];
    assert.deepEqual((await command(true).admit(access({ environment }))).granted, TOKEN);
    assert.doesNotMatch(asked.join(), /anthropic|OURS|EDITOR/);
    assert.equal(told.filter((text) => text.includes('never given to tests')).length, 3);
    await assert.rejects(command(true, { environment: ['OURS'] }).admit(NO_ACCESS), /never given/);
  });

  it("takes a flag's glob to cover a plain path, and no other glob", async () => {
    const request = access({ ignoredFiles: ['.env.test', '.env*/../**'] });
    const { notGranted } = await userOf()
      .command(null, { ignoredFiles: ['.env*'] })
      .admit(request);
    assert.deepEqual(notGranted.ignoredFiles, ['.env*/../**']);
  });

  it('shows a name as it is, where it cannot pass for a line of ours or run when pasted', async () => {
    const { command, asked, told } = userOf();
    await command(null).admit(access({ ignoredFiles: ["**\n\u202e'$(id)"] }));
    const shown = String.raw`'**${'\uFFFD\uFFFD'}'\''$(id)'`;
    assert.ok(asked[0].includes(`files ${shown}\n`), asked[0]);
    assert.ok(told[0].endsWith(`--allow-file ${shown}`), told[0]);
  });

  it('goes by an answer that cannot be saved, and says so', async () => {
    const { command, told } = userOf({ canSave: false });
    assert.deepEqual((await command(true).admit(TOKEN)).granted, TOKEN);
    assert.match(told.join(), /this once.*read-only/);
  });
});
