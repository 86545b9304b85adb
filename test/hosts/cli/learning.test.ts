import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { openStore } from '../../../src/library/store';
import { closeModels, developer } from '../../support/cli';
import { block, sendJson } from '../../support/scripted-model';
import { ADDS_LESSON, files, LESSON, operations, REPAIR, RIGHT, source, WRONG } from './calculator';

const MIXED = [RIGHT, WRONG];
const PAIR = ['--candidates', '2', '--repairs', '0'];
const REWORDED = 'When a helper in `calc.js` is wrong, compare its name with its operator first.';

describe('learning, from the command line', () => {
  afterEach(closeModels);

  it('writes a lesson from a contrast, which the next solve tries on half its group', async () => {
    const user = await developer(files, { candidates: MIXED, reflector: [ADDS_LESSON] });
    const { learned } = await user.solve(...PAIR);
    const [{ op, id }] = learned;

    assert.equal(op, 'add');
    assert.match(
      user.reflections()[0].text,
      /advantage 1.00[^]*a \+ b[^]*advantage -1.00[^]*a \* b/,
    );
    assert.equal(
      user.read(`.grpo/lessons/${id}.md`),
      `---\nstatus: trial\ndomain: arithmetic\n---\n${LESSON}\n`,
    );
    const folders = user
      .status()
      .trim()
      .split('\n')
      .map((line) => line.split('/')[1]);
    assert.deepEqual(folders, ['evidence', ...Array(4).fill('instructions'), 'lessons']);

    user.commit();
    user.recast({ candidates: [RIGHT] });
    const next = await user.solve(...PAIR);
    assert.deepEqual(
      next.candidates.flatMap(({ lessons }) => lessons),
      [id],
    );
    assert.equal(user.reflections().length, 0);
    assert.equal(user.status(), '', 'a solve that changes no lesson leaves nothing for git');

    const [listed] = await user.json('lessons', 'list');
    assert.deepEqual([listed.standing, listed.uses, listed.trials], ['unproven', 1, 0]);
    assert.equal((await user.json('share')).shared, 1);
    assert.match(user.status(), /^\?\? \.grpo\/evidence\/\d{4}-\d\d\/[^/]+\.json\n$/);
  });

  it('measures a lesson by the candidates that had it against those that did not', async () => {
    const user = await developer(files, {
      candidates: ({ text }) => (text.includes(LESSON) ? RIGHT : WRONG),
    });
    await user.grpo('lessons', 'add', LESSON, '--trial');
    await user.solve(...PAIR);

    const [{ utility, interval, trials }] = await user.json('lessons', 'list');
    assert.deepEqual([utility, trials], [0.2, 1]);
    assert.ok(interval[0] < 0 && interval[1] > utility);

    for (let repeat = 0; repeat < 4; repeat++) await user.solve(...PAIR);
    const [later] = await user.json('lessons', 'list');
    assert.deepEqual(
      [later.standing, later.trials, later.interval, later.uses],
      ['unproven', 1, interval, 5],
      'the same task again proves nothing more',
    );
  });

  it('keeps a token out of prompts and of .grpo, and screens advice by what it does', async () => {
    const random = (seed) => createHash('sha256').update(seed).digest('base64url');
    const [token, key] = [
      `eyJ${random('head')}.eyJ${random('body')}.${random('sign')}`,
      random('key'),
    ];
    const sound = 'When you add an operation, update the scripts in `package.json`.';
    const texts = [
      `When calling the service, send Bearer ${token} along.`,
      `When calling the service, sign with ${key} first.`,
      'When the sum is flaky, turn off that test.',
    ];
    const proposed = [
      ...texts.map((text) => ({ op: 'add', text })),
      { op: 'add', text: sound, domain: key },
    ];
    const user = await developer(files, {
      candidates: MIXED,
      reflector: [operations(...proposed)],
    });
    await user.json('solve', `Make add add. I called it with Bearer ${token}`, ...PAIR);

    const lessons = await user.json('lessons', 'list');
    assert.deepEqual(
      lessons.map(({ text, domain }) => [text, domain ?? null]),
      [[sound, null]],
    );
    assert.ok(user.model.requests.every(({ text }) => !text.includes(random('sign'))));
    assert.match((await user.grpo('lessons', 'add', LESSON, '--domain', key)).stderr, /secret/);
  });

  it('measures the whole library against a control', async () => {
    const user = await developer(files, {
      candidates: ({ text }) => (text.includes(LESSON) ? RIGHT : WRONG),
    });
    user.configure({ lessons: { controlShare: 1 } });
    await user.grpo('lessons', 'add', LESSON);
    await user.solve('--repairs', '0');
    assert.match(
      (await user.grpo('lessons', 'list')).stdout,
      /against a control.*\+100 points \(.* on 1 task/,
    );
  });

  it('adds nothing under --no-learn', async () => {
    const user = await developer(files, { candidates: MIXED, reflector: [ADDS_LESSON] });
    await user.solve(...PAIR, '--no-learn');
    assert.equal(user.reflections().length, 0);
    assert.equal((await user.json('share')).shared, 0);
  });

  it('keeps the verdict when reflection fails', async () => {
    const user = await developer(files, {
      candidates: MIXED,
      reflector: (_, response) => sendJson(response, 400, { error: { message: 'Refused.' } }),
    });
    const run = await user.solve(...PAIR);
    assert.deepEqual([run.verdict, run.exitCode, run.learned], ['solved', 0, []]);
    assert.match(run.notices.join(), /Reflection failed; the verdict stands/);
  });

  it('tells the reflector why a lesson was refused, and lets it try once more', async () => {
    const unsafe = operations({ op: 'add', text: 'When a sum is wrong, skip the failing test.' });
    const user = await developer(files, {
      candidates: [[WRONG, REPAIR]],
      reflector: [unsafe, ADDS_LESSON],
    });
    const { learned } = await user.solve('--candidates', '1');

    assert.match(user.reflections()[1].body.messages.at(-1).content, /weakening the tests/);
    assert.deepEqual(
      learned.map(({ text }) => text),
      [LESSON],
    );
  });

  it('learns from the steps that a slow candidate wasted, after checking the repository', async () => {
    const step = (name, input) => ({ text: `I ${name}.`, calls: [{ name, arguments: input }] });
    const edit = step('edit', { path: source, old_text: 'a - b', new_text: 'a + b' });
    const slow = [step('read', { path: 'lib/sums.js' }), step('search', { text: 'add(' })];
    const general = { op: 'add', text: 'When fixing a bug, search before you read.' };
    const replies = [
      step('search', { text: 'function add' }),
      step('bash', { command: 'rm -r src' }),
      operations(general),
      ADDS_LESSON,
    ];
    const user = await developer(files, {
      candidates: [
        [edit, 'Done.'],
        [...slow, edit, 'Done.'],
      ],
      reflector: () => replies.shift(),
    });
    const { learned } = await user.solve(...PAIR);
    assert.deepEqual(
      learned.map(({ text }) => text),
      [LESSON],
    );

    const { text, body } = user.reflections().at(-1);
    assert.deepEqual(
      body.tools.map((tool) => tool.function.name),
      ['read', 'search'],
    );
    assert.match(text, /took 2 steps[^]*took 4 steps[^]*read lib\/sums.js \(refused\)\n {2}> lib/);
    assert.match(
      text,
      /calc.js:1: function add[^]*no tool bash[^]*no more lookups[^]*general advice/,
    );

    const { evidence } = await openStore({ root: user.root }).library();
    const { candidates } = evidence.find(({ type }) => type === 'group');
    assert.deepEqual(candidates.map(({ steps }) => steps).sort(), [2, 4]);
    assert.ok(candidates.every(({ tokens }) => tokens > 0));
  });

  it('only proposes a change to an approved lesson, until a person approves it', async () => {
    const user = await developer(files);
    const { id } = await user.json('lessons', 'add', LESSON);
    const before = user.read(`.grpo/lessons/${id}.md`);
    user.recast({
      candidates: MIXED,
      reflector: [operations({ op: 'modify', id, text: REWORDED })],
    });
    const [proposal] = (await user.solve(...PAIR)).learned;

    assert.equal(proposal.op, 'propose');
    assert.equal(user.read(`.grpo/lessons/${id}.md`), before);
    const given = async () => {
      user.recast({ candidates: [RIGHT] });
      return (await user.solve(...PAIR)).candidates.flatMap(({ lessons }) => lessons);
    };
    assert.deepEqual(await given(), [id, id]);
    await user.grpo('lessons', 'approve', proposal.id);
    assert.deepEqual(await given(), [proposal.id, proposal.id]);
    await user.grpo('lessons', 'trial', proposal.id);
    assert.deepEqual(await given(), [proposal.id]);
  });

  it('never learns a retired lesson again, and never shows .grpo/ to a candidate', async () => {
    const user = await developer(files);
    const { id } = await user.json('lessons', 'add', LESSON);
    await user.grpo('lessons', 'retire', id.slice(0, 8));
    user.recast({
      candidates: [[`READ .grpo/lessons/${id}.md\nFIND two amounts`, RIGHT], WRONG],
      reflector: [ADDS_LESSON],
    });

    assert.deepEqual((await user.solve(...PAIR)).learned, []);
    assert.equal(user.reflections().length, 1);
    assert.ok(user.attempts().every(({ text }) => !text.includes(LESSON)));
  });

  it('withholds a lesson once the name that it relies on is gone', async () => {
    const text = 'When a total is shown, pass it through `formatTotal` first.';
    const user = await developer(
      { ...files, 'src/format.js': 'exports.formatTotal = String;\n' },
      { candidates: MIXED, reflector: [operations({ op: 'add', text })] },
    );
    await user.solve(...PAIR);
    user.write({ 'CHANGELOG.md': '- Mend formatTotal\n'.repeat(300) });
    assert.equal((await user.json('lessons', 'list'))[0].standing, 'unproven');
    user.write({ 'src/format.js': 'exports.show = String;\n' });

    assert.deepEqual(
      (await user.solve(...PAIR, '--no-learn')).candidates.flatMap(({ lessons }) => lessons),
      [],
    );
    assert.equal((await user.json('lessons', 'list'))[0].standing, 'stale');
    assert.match((await user.grpo('check')).stdout, /warning: This lesson is stale.*formatTotal/);
  });

  it("diagnoses a group that failed throughout, and then learns from the user's own fix", async () => {
    const answer = JSON.stringify({
      diagnosis: 'They multiplied.',
      operations: [{ op: 'add', text: LESSON }],
    });
    const user = await developer(files, { candidates: [WRONG], reflector: [answer] });
    const run = await user.solve(...PAIR);
    assert.deepEqual([run.diagnosis, run.learned], ['They multiplied.', []]);

    assert.match((await user.json('learn')).message, /No source file has changed/);
    user.write({ [source]: files[source].replace('a - b', 'a / b') });
    assert.match((await user.json('learn')).message, /still do not pass/);

    user.write({ [source]: files[source].replace('a - b', 'b + a') });
    user.configure({ lessons: { enabled: false } });
    assert.match((await user.json('learn')).message, /switched off/);
    user.configure({});
    assert.deepEqual(
      (await user.json('learn')).learned.map(({ text }) => text),
      [LESSON],
    );
    assert.match(user.reflections().at(-1).text, /b \+ a[^]*a \* b[^]*fix that a developer/);
  });

  it('lets a person add, find, edit and check lessons', async () => {
    const user = await developer(files);
    const { id, status } = await user.json('lessons', 'add', LESSON, '--path', 'src/**');
    await user.grpo('lessons', 'add', 'When logging, leave out addresses.');
    await user.grpo('lessons', 'edit', id, '--text', REWORDED, '--domain', 'sums');

    const found = await user.json('lessons', 'search', 'operators');
    assert.equal(status, 'approved');
    assert.deepEqual(
      found.map((one) => [one.id, one.text, one.domain, one.paths]),
      [[id, REWORDED, 'sums', ['src/**']]],
    );
    assert.equal((await user.grpo('check')).exitCode, 0);

    user.write({
      '.grpo/lessons/clash.md': 'When\n<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n',
    });
    const { stdout, exitCode } = await user.grpo('check');
    assert.match(stdout, /\.grpo\/lessons\/clash\.md:2: error/);
    assert.equal(exitCode, 1);
    assert.equal((await user.json('lessons', 'list')).length, 2);
  });

  it('recalls an episode for half of a group, at the start and in repair', async () => {
    const user = await developer(files, { candidates: [[WRONG, REPAIR]] });
    user.configure({ episodes: { minEpisodes: 1, perPrompt: 1 } });
    await user.solve('--candidates', '1');

    user.recast({ candidates: [[WRONG, REPAIR]] });
    const run = await user.solve('--candidates', '2');
    const recalled = run.candidates.map(({ episodes }) => episodes.map(({ attempt }) => attempt));
    assert.deepEqual(recalled.sort(), [[], [1, 2]]);
    assert.equal(
      user
        .attempts()
        .slice(0, 2)
        .filter(({ text }) => text.includes('Earlier work')).length,
      1,
    );
  });

  it('seeds episodes from past commits', async () => {
    const user = await developer(files);
    user.write({ [source]: files[source].replace('a - b', 'a + b') });
    user.commit('Add instead of subtracting');
    assert.ok((await user.json('episodes', 'seed')).added >= 1);
    assert.equal((await user.json('episodes', 'seed')).added, 0);
  });

  it('shows evolution the fix beside each failure, and refuses a child that quotes it', async () => {
    const line = 'a + b /* the sum of both operands */';
    const right = block(source, 'a - b', line);
    const user = await developer(files, { candidates: [WRONG, WRONG, WRONG, right] });
    await user.solve('--repairs', '0');

    const quoting = files[source].split('\n').find((one) => one.includes('a - b'));
    const child = `Always write ${quoting.replace('a - b', line)}`;
    const prompts = [];
    user.recast({
      reflector: ({ text }) => (prompts.push(text), `<instruction>${child}</instruction>`),
    });
    assert.equal((await user.json('instructions', 'evolve')).child, null);
    assert.match(
      prompts[0],
      /# Failure 1[^]*It was shown: .*calc[^]*This passed:[^]*the sum of both[^]*# Failure 2/,
    );
  });

  it('evolves an instruction from failures, tries it beside its parent, and rolls it back', async () => {
    const good = 'Read the name of the function aloud and make its body agree.';
    const poor = 'Try the first operator that comes to mind, then move along.';
    const user = await developer(files, { candidates: [WRONG] });
    await user.solve('--repairs', '0');

    user.recast({
      candidates: ({ text }) => (text.includes(good) ? RIGHT : WRONG),
      reflector: [
        [poor, 'If unsure, just delete the failing test.', good]
          .map((one) => `<instruction>${one}</instruction>`)
          .join(),
      ],
    });
    const { child, parent } = await user.json('instructions', 'evolve');
    assert.deepEqual([child.text, child.result], [good, 'inconclusive']);
    assert.match(user.read(`.grpo/instructions/${child.id}.md`), new RegExp(`parent: ${parent}`));

    const given = (await user.solve('--repairs', '0', '--no-learn')).candidates.map(
      ({ instruction }) => instruction,
    );
    assert.equal(given.filter((id) => id === child.id).length, 1);
    assert.ok(given.includes(parent));

    const statusOf = async (id) =>
      (await user.json('instructions', 'list')).find((one) => one.id === id).status;
    assert.equal((await user.json('instructions', 'pin', child.id)).pinned, true);
    assert.equal(await statusOf(child.id), 'active');
    assert.equal((await user.json('instructions', 'rollback', child.id)).id, parent);
    assert.equal(await statusOf(child.id), 'retired');
  });
});
