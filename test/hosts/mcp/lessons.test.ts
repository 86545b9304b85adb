import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI, developer } from '../../support/cli';
import { makeRepository, temporaryFolder } from '../../support/repository';
import { files, LESSON, source } from '../cli/calculator';
import { agentOf, closeAgents, NO_MODEL } from './agent';

const lesson = (frontMatter, text) => `---\n${frontMatter}\n---\n${text}\n`;

const LIBRARY = {
  'docs/guide.md': '# Guide\n',
  '.grpo/lessons/everywhere.md': 'Keep functions free of side effects.\n',
  '.grpo/lessons/in-src.md': lesson('status: trial\npaths: [src/**]', 'Export by name.'),
  '.grpo/lessons/in-docs.md': lesson('paths: [docs/**]', 'Wrap prose at 100 columns.'),
  '.grpo/lessons/stale.md': lesson('paths: [src/gone/**]', 'Mind the old parser.'),
  '.grpo/lessons/retired.md': lesson('status: retired', 'When rounding totals, call floor first.'),
};

describe('grpo mcp', () => {
  afterEach(closeAgents);

  it('gives the lessons for a task and its paths, with no model', async () => {
    const user = await developer({ ...files, ...LIBRARY });
    const agent = await agentOf(user, { env: NO_MODEL, cwd: join(user.root, 'src') });
    const idsFor = async (paths, task = 'Change something.') =>
      (await agent.call('get_lessons', { task, paths })).lessons.map(({ id }) => id).sort();

    assert.deepEqual(
      agent.tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
      [
        ['get_lessons', true],
        ['propose_lesson', false],
        ['verify_change', false],
        ['solve_with_lessons', false],
      ],
    );
    assert.match(agent.client.getInstructions(), /call get_lessons/);

    const { lessons, workspace } = await agent.call('get_lessons', {
      task: 'Make add add.',
      paths: [join(user.root, source)],
    });
    assert.equal(workspace, user.root);
    assert.deepEqual(lessons, [
      {
        id: 'everywhere',
        text: 'Keep functions free of side effects.',
        basis: 'approved',
        paths: [],
      },
      { id: 'in-src', text: 'Export by name.', basis: 'trial', paths: ['src/**'] },
    ]);
    assert.deepEqual(await idsFor(['docs']), ['everywhere', 'in-docs']);
    assert.deepEqual(await idsFor(['src/gone/new.js']), ['everywhere', 'in-src']);
    assert.deepEqual(await idsFor(undefined, 'Fix calc.js.'), ['everywhere', 'in-src']);

    assert.match(await agent.refusal('get_lessons', { task: ' ' }), /is empty\. Say what/);
    assert.match(await agent.refusal('get_lessons', { task: 'x', paths: ['../a'] }), /outside/);
    assert.equal(user.git('status', '--porcelain', '--ignored'), '');
  });

  it("puts a proposal on trial, by the reflector's rules", async () => {
    const user = await developer(files);
    const agent = await agentOf(user, { env: NO_MODEL });

    for (const [proposal, why] of [
      [{ text: 'When a check is slow, skip the failing test.' }, /weakening the tests/],
      [{ text: `When adding, ${'really '.repeat(40)}add.` }, /the limit is 32/],
      [{ text: `When deploying, use the token ghp_${'a1B2'.repeat(9)}.` }, /^(?!.*a1B2).*a secret/],
      [{ text: LESSON, paths: ['lib/**'] }, /No file matches the path "lib\/\*\*"/],
    ]) {
      assert.match(await agent.refusal('propose_lesson', proposal), why);
    }
    assert.equal(existsSync(join(user.root, '.grpo')), false);

    const text = 'When scaling an amount, call `double` and never multiply by hand.';
    const added = await agent.call('propose_lesson', { text, domain: 'Money', paths: ['src'] });
    const again = await agent.call('propose_lesson', {
      text: text.replace('an amount', 'amounts'),
      domain: 'other',
    });
    assert.match(again.message, /Nothing was added.*on trial, in the domain "money"/);
    assert.deepEqual([added.outcome, again.outcome, again.id], ['added', 'known', added.id]);
    assert.match(user.read(added.file), /status: trial\ndomain: money/);

    const [{ origin }, ...others] = await user.json('lessons', 'list');
    assert.deepEqual([origin.model, origin.symbols, others], ['test-agent', ['double'], []]);

    user.configure({ lessons: { maxActive: 1 } });
    assert.match(await agent.refusal('propose_lesson', { text: LESSON }), /library is full/);

    user.write({ [added.file]: user.read(added.file).replace('trial', 'retired') });
    assert.match((await agent.call('propose_lesson', { text })).message, /was retired/);
  });

  it("finds the workspace from --root, then the client's roots, and guesses at none", async () => {
    const user = await developer(files);
    const other = makeRepository({ ...files, ...LIBRARY });
    const elsewhere = temporaryFolder();
    const workspaceOf = async (agent) => (await agent.call('get_lessons', { task: 'x' })).workspace;

    const roots = [user.root];
    const [rooted, told] = await Promise.all([
      agentOf(user, { roots, cwd: elsewhere }),
      agentOf(user, { roots, flags: ['--root', other.root] }),
    ]);
    assert.deepEqual([await workspaceOf(rooted), await workspaceOf(told)], [user.root, other.root]);

    roots.push(join(elsewhere, 'missing'), other.root);
    assert.equal(await workspaceOf(rooted), other.root);
    roots.length = 0;
    assert.match(await rooted.refusal('get_lessons', { task: 'x' }), /add "--root <folder>"/);
  });

  it('offers nothing to an agent that is playing a candidate', async () => {
    const agent = await agentOf(await developer(files), { env: { GRPO_SLOT: '101' } });
    assert.deepEqual(agent.tools, []);
  });

  it('keeps the SDK out of the bundle that other commands load', () => {
    const holdsSdk = (name) =>
      readFileSync(join(dirname(CLI), name), 'utf8').includes('tools/call');
    assert.deepEqual(['mcp.js', 'program.js', 'extension.js'].map(holdsSdk), [true, false, false]);
  });
});
