import assert from 'node:assert/strict';
import { copyFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { closeModels } from '../support/cli';
import { attemptAt, bayIn } from '../support/depot';
import { temporaryFolder } from '../support/repository';
import { streamReply } from '../support/scripted-model';
import { adding, isConsolidation, PUPIL, RULE, trainee } from '../support/trainee';

const ONCE = ['--epochs', '1', '--no-evolve'];

const lessonFiles = ({ root }) => readdirSync(join(root, '.grpo/lessons'));

describe('grpo train and grpo eval', () => {
  afterEach(closeModels);

  it('learn from references, measure the gain, and keep each answer from its candidates', async () => {
    const user = await trainee(PUPIL, { episodes: { minEpisodes: 1 } });
    const trained = await user.grpo('train', ...ONCE, '--batch-size', '2');
    assert.equal(trained.exitCode, 0, trained.stderr);
    assert.match(
      trained.stderr,
      /Expect up to \d+ rollouts: roughly [\d,]+ tokens and \d[^]*left\)[^]*Step 1 \(epoch 1\): mean reward 0%/,
    );
    assert.match(trained.stdout, /made 1 change to the lessons\.\n {2}add +When returning a load/);
    assert.match(user.status(), /^(\?\? \.grpo\/(lessons|instructions|evidence)\/.*\n)+$/);

    const asked = new Set(user.attempts().map(({ text }) => bayIn(text)));
    assert.deepEqual([...asked].sort(), user.bays('train').sort());
    for (const bay of user.bays('sealed')) {
      assert.ok(user.model.requests.every(({ text }) => !text.includes(`pallets * ${bay + 100}`)));
    }
    const inTraining = user.attempts();

    user.commit();
    user.recast(PUPIL);
    const measured = await user.json(
      'eval',
      '--arms',
      'nothing,lessons,irrelevant,recent',
      '--candidates',
      '1',
    );
    assert.equal(measured.conclusion, 'better');
    assert.deepEqual(
      measured.arms.map(({ firstAttempt }) => firstAttempt.value),
      [0, 1, 0, 1],
    );
    assert.match(measured.caveats[0], /^Too few tasks/);
    assert.deepEqual([user.status(), user.reflections()], ['', []]);

    assert.ok(user.attempts().some(({ text }) => text.includes('A fix that worked')));
    for (const { text } of [...inTraining, ...user.attempts()]) {
      const bay = bayIn(text);
      assert.ok(!text.includes(`pallets * ${bay + 100}`), 'the reference was sent');
      const shown = ['light', 'heavy'].filter((load) =>
        text.includes(`bay ${bay} takes a ${load}`),
      );
      assert.equal(shown.length, 1, 'one of its two tests is hidden');
    }

    const { stdout } = await user.grpo('report');
    assert.match(
      stdout,
      /^Better: on \d sealed tasks, first attempts passed 100% with lessons and 0% with nothing learned/,
    );
    assert.match(
      user.read('.grpo/local/report.html'),
      /Better: on[^]*<svg[^]*When returning a load/,
    );
  });

  it('learn from a lone success, and measure the steps saved, in one command that resumes', async () => {
    const pupil = {
      ...PUPIL,
      candidates({ text, body }) {
        const taken = body.messages.filter(({ role }) => role === 'assistant').length;
        const mustLook = !text.includes('pass it through') && taken < 3;
        return mustLook ? `FIND labelled${taken}` : attemptAt(bayIn(text), { right: true });
      },
    };
    const user = await trainee(pupil);
    const command = ['train', ...ONCE, '--candidates', '1', '--source', 'blank', '--mine', '8'];
    await user.grpo(...command);
    assert.match(user.reflections()[0].text, /took 4 steps[^]*labelled2[^]*developer did/);

    user.recast(pupil);
    const { stdout } = await user.grpo(...command, '--eval');
    assert.deepEqual(user.reflections(), [], 'the finished training was repeated');
    assert.match(stdout, /^Fewer tokens, and no measurable .* Tokens a task changed by -7\d%/);
    assert.match(
      stdout,
      /Nothing learned +4\.0 .*\nEverything learned +1\.0 +-75% \(-75% to -75%\)/,
    );
    assert.match(user.read('.grpo/local/report.html'), /Steps[^]*-75%/);

    const again = await user.json(...command, '--tasks', '1', '--eval');
    assert.deepEqual([again.training.steps[0].tasks, again.evaluation.tasks], [1, 1]);
    const { inputTokens, outputTokens } = again.evaluation.usage;
    const [nothing, all] = again.evaluation.arms;
    assert.equal(inputTokens + outputTokens, nothing.tokens + all.tokens);
  });

  it('keep the reference as an episode where no candidate solved the task', async () => {
    const user = await trainee(PUPIL, { episodes: { minEpisodes: 1 } });
    await user.grpo('train', ...ONCE, '--tasks', '1', '--candidates', '1');
    const episodes = (await openEpisodeStore({ root: user.root }).load()).catalogue.all();
    assert.deepEqual(episodes.map(({ kind }) => kind).sort(), ['dead-end', 'fix']);
  });

  it('go on after a spent budget, Ctrl-C and a kill, and repeat no finished group', async () => {
    // The first reply is reported to use nearly all of the budget.
    const costly = (request, response) =>
      streamReply(response, PUPIL.candidates(request), { prompt: 'x'.repeat(79_000) });
    const user = await trainee({ ...PUPIL, candidates: costly });
    const flags = [...ONCE, '--candidates', '1'];
    const capped = await user.json('train', ...flags, '--max-tokens', '20000');
    assert.deepEqual([capped.status, capped.exitCode], ['unfinished', 0]);
    assert.ok(capped.usage.inputTokens + capped.usage.outputTokens <= 20_000);
    assert.match((await user.json('train', '--epochs', '2')).message, /other options.*--restart/);

    const answered = user.attempts().map(({ text }) => bayIn(text));
    assert.deepEqual(
      [answered.length, user.reflections()],
      [1, []],
      'it stopped before a reflection',
    );
    for (const signal of ['SIGINT', 'SIGKILL']) {
      let served = 0;
      const candidates = (request) => {
        if (served++ > 0) return void running.kill(signal);
        answered.push(bayIn(request.text));
        return PUPIL.candidates(request);
      };
      user.recast({ ...PUPIL, candidates });
      const running = user.start(['train']);
      assert.equal((await running).exitCode, signal === 'SIGINT' ? 130 : undefined);
      assert.equal(user.reflections().length, signal === 'SIGINT' ? 2 : 1);
    }

    user.recast(PUPIL);
    const finished = await user.json('train', ...flags);
    answered.push(...user.attempts().map(({ text }) => bayIn(text)));
    assert.deepEqual([finished.status, finished.steps[0].tasks], ['finished', 4]);
    assert.deepEqual([answered.length, new Set(answered).size], [4, 4]);
    assert.equal(lessonFiles(user).length, 1);
  });

  it("join what separate clones learned and measured, merging the shards' lessons", async () => {
    const wordings = [RULE, 'When a function hands back crates, wrap the number in `labelled`.'];
    const [training, evaluation] = [temporaryFolder(), temporaryFolder()];
    const clones = [];
    const handIn = ({ root }, { file }, folder) =>
      copyFileSync(join(root, file), join(folder, basename(file)));

    for (const [index, wording] of wordings.entries()) {
      const clone = await trainee({ ...PUPIL, reflector: [adding(wording)] });
      handIn(
        clone,
        await clone.json('train', ...ONCE, '--candidates', '1', '--shard', `${index + 1}/2`),
        training,
      );
      assert.equal(clone.status(), '');
      clones.push(clone);
    }
    const [first, second] = clones.map((clone) => clone.attempts().map(({ text }) => bayIn(text)));
    assert.deepEqual([...first, ...second].sort(), clones[0].bays('train').sort());

    const merged = 'When returning a load or crates, pass it through `labelled`.';
    const reflector = (request) => {
      assert.ok(isConsolidation(request));
      const ids = request.text.split('# New lessons')[1].match(/(?<=^- )[\w-]+/gm);
      return JSON.stringify({ operations: [{ op: 'merge', ids, text: merged }] });
    };
    const joiner = await trainee({ ...PUPIL, reflector });
    assert.deepEqual(
      (await joiner.json('join', training)).learned.map(({ op, text }) => [op, text]),
      [['add', merged]],
    );
    assert.equal(lessonFiles(joiner).length, 1);
    joiner.git('clean', '-fd');
    assert.equal((await joiner.json('join', training)).learned.length, 1, 'git took it away');
    joiner.commit();
    const again = await joiner.json('join', training);
    assert.deepEqual([again.learned, joiner.status()], [[], '']);
    assert.match(again.training.message, /made 1 change/);

    const measure = async (index) => {
      const flags = ['--arms', 'nothing,lessons', '--candidates', '1', '--shard', `${index + 1}/2`];
      handIn(clones[index], await clones[index].json('eval', ...flags), evaluation);
    };
    const pull = (clone) =>
      clone.git('pull', '--quiet', '--no-rebase', '--allow-unrelated-histories', joiner.root);
    pull(clones[0]);
    await measure(0);
    assert.ok(
      (await joiner.json('join', evaluation)).evaluation.caveats.includes('Shards are missing: 2.'),
    );
    await measure(1);
    assert.match((await joiner.json('join', evaluation)).message, /did not measure the same thing/);
    pull(clones[1]);
    await measure(1);
    const { conclusion, tasks } = (await joiner.json('join', evaluation)).evaluation;
    assert.deepEqual([conclusion, tasks], ['better', joiner.bays('sealed').length]);
  });

  it('join an unfinished shard, and take its lessons once it has ended', async () => {
    let reflections = 0;
    const reflector = (request) => {
      if (isConsolidation(request) && reflections++ === 0) return void running.kill('SIGINT');
      return PUPIL.reflector(request);
    };
    const user = await trainee({ ...PUPIL, reflector });
    await user.grpo('lessons', 'add', 'When in the depot, mind the forklifts.');
    const flags = [...ONCE, '--candidates', '1', '--tasks', '1', '--shard', '1/1'];
    const running = user.start(['train', ...flags]);
    assert.equal((await running).exitCode, 130);
    assert.match((await user.json('join')).training.message, /shard 1 is unfinished/);

    await user.grpo('train', ...flags);
    assert.deepEqual(
      (await user.json('join')).learned.map(({ text }) => text),
      [RULE],
    );
  });

  it('refuse bad options before anything runs', async () => {
    const user = await trainee();
    const refusals = [
      [['train', '--shard', '3/2'], /no shard 3\/2/],
      [['train', '--epochs', '0'], /epochs cannot be 0/],
      [['eval', '--arms', 'nothing,magic'], /no arm "magic"/],
      [['join', 'package.json'], /package.json cannot be loaded/],
      [['report'], /has not trained/],
    ];
    for (const [args, message] of refusals) {
      const result = await user.json(...args);
      assert.match(result.message, message);
      assert.equal(result.exitCode, 2);
    }
    assert.deepEqual(user.model.requests, []);
  });
});
