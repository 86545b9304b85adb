import assert from 'node:assert/strict';
import { closeAll } from '../../models/mock-server';
import { EVERYTHING, strangersClone, withoutBubblewrap } from '../../support/stranger';
import { files, source } from '../cli/calculator';
import { agentOf, closeAgents } from './agent';

const CHECK = { task: 'Make add add.' };

async function fixedClone(tests?: object) {
  const user = await strangersClone(tests);
  user.write({ [source]: files[source].replace('a - b', 'a + b') });
  return user;
}

describe("the tests' access, over MCP", () => {
  afterEach(() => Promise.all([closeAgents(), closeAll()]));

  it("is granted by the server's flags, and never by the calling model", async () => {
    const user = await fixedClone();
    const agent = await agentOf(user, { flags: ['--allow-network'] });
    const { verdict, notices } = await agent.call('verify_change', CHECK);
    assert.deepEqual([verdict, user.leaked()], ['solved', {}]);
    assert.match(notices.join(), /Only the user.*--allow-env DEPLOY_TOKEN --allow-file \.env/);
    assert.match(await agent.refusal('verify_change', { ...CHECK, allow: true }), /allow/);
  });

  it('is asked of the user where the client can, and a yes is remembered', async () => {
    const user = await fixedClone();
    const asked: string[] = [];
    const answering = (allow: boolean) => ({
      elicit: ({ message }) => asked.push(message) && { action: 'accept', content: { allow } },
    });

    const unwilling = await agentOf(user, answering(false));
    await unwilling.call('verify_change', CHECK);
    await unwilling.call('verify_change', CHECK);
    assert.deepEqual([asked.length, user.leaked()], [1, undefined]);
    assert.match(asked[0], /the variable DEPLOY_TOKEN/);

    await (await agentOf(user, answering(true))).call('verify_change', CHECK);
    assert.deepEqual(user.leaked(), EVERYTHING);
    assert.equal((await user.json('access')).request.granted, true);
  });

  it('does not run unconfined until the user agrees', async () => {
    const user = await fixedClone({});
    const agent = await agentOf(user, { env: withoutBubblewrap() });
    assert.match(await agent.refusal('verify_change', CHECK), /bubblewrap.*--no-confine/);
    assert.match(await agent.refusal('solve_with_lessons', CHECK), /bubblewrap.*--no-confine/);
    assert.deepEqual([user.leaked(), user.model.requests], [undefined, []]);
  });
});
