import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { block, sendJson } from '../../support/scripted-model';
import {
  ADDS_LESSON,
  LESSON,
  addsLines,
  addsTests,
  ALL,
  CHANGELOG,
  logger,
  SOURCE,
  TASK,
  TESTS,
  trims,
} from './logger';

const solve = (user, candidates, ...flags) =>
  user.json('solve', TASK, '--candidates', `${candidates}`, ...flags);
const winnerOf = (run) => run.candidates[run.winner];
const read = (user, path) => readFileSync(join(user.root, path), 'utf8');

/** A reviewer that prefers the patches with some text in them, wherever they stand. */
const preferring = (text, fault) => (request) => {
  const patches = request.body.messages.at(-1).content.split('# Patch ').slice(1);
  const letters = (has) => patches.filter((one) => one.includes(text) === has).map((one) => one[0]);
  const faults = Object.fromEntries(letters(false).map((letter) => [letter, fault]));
  return `I compared them.\n\n${JSON.stringify({ best: letters(true), faults })}`;
};

describe('choosing among patches that pass', () => {
  afterEach(closeModels);

  it('takes the complete one over the smaller, by its tests, and learns from that', async () => {
    const user = await developer(logger({ failing: true }), {
      candidates: [trims('info'), ALL + addsTests('warn', 'error')],
      reflector: [ADDS_LESSON],
    });
    const run = await solve(user, 2, '--repairs', '0', '--apply');
    const loser = 1 - run.winner;

    assert.deepEqual(
      [run.verdict, ...run.candidates.map(({ reward }) => reward)],
      ['solved', 1, 1],
    );
    assert.deepEqual(
      run.selection.losses.map(({ step }) => step),
      ['tests'],
    );
    assert.deepEqual(run.selection.disagreements, [
      {
        author: run.winner,
        tests: [`${TESTS} > warn trims`, `${TESTS} > error trims`],
        failing: [loser],
        message: `Candidate ${run.winner + 1} wrote and passes what candidate ${loser + 1} fails: ${TESTS} > warn trims, ${TESTS} > error trims.`,
      },
    ]);
    assert.equal(read(user, SOURCE).match(/trim\(\)/g).length, 3);
    assert.match(read(user, TESTS), /error trims/);
    assert.deepEqual(user.reviews(), []);
    assert.match(user.reflections()[0].text, /Attempt 2[^]*Against it:[^]*FAILED .* warn trims/);
    assert.equal(run.learned[0].text, LESSON);

    const { stdout } = await user.grpo('show', '--against', `${loser + 1}`);
    assert.deepEqual(stdout.match(/(?<=^\+exports\.)\w+/gm), ['warn', 'error']);
  });

  it('tells the user what there is when no test of theirs fails', async () => {
    const caveat = 'All three trim now. I have NOT added the changelog entry.';
    const user = await developer(logger(), {
      candidates: [`${caveat}\n\n${ALL}${addsTests('info', 'warn', 'error')}`, ALL, trims('info')],
    });
    const { stdout, exitCode } = await user.grpo(
      'solve',
      TASK,
      '--candidates',
      '3',
      '--repairs',
      '0',
    );

    assert.equal(exitCode, 1);
    assert.match(
      stdout,
      /unverified: .* Its 3 new tests failed before and pass now; 2 of 3 candidates pass them; 1 other test still passes\./,
    );
    assert.ok(stdout.includes(`Its summary:\n  ${caveat}\n`), stdout);
    assert.match(
      stdout,
      /Why it won:\n {2}Against candidate \d: it fails candidate \d's .*warn trims/,
    );
    assert.match(stdout, /Against candidate \d: it adds no test that shows its change\./);
    assert.match(
      stdout,
      /Where the candidates disagree:\n {2}Candidate \d wrote and passes .*error trims/,
    );
    assert.match(stdout, /No lesson: The reflector found nothing/);
    assert.equal(user.status(), '');
  });

  it("lets a candidate mend what a rival's test found, or say why it does not", async () => {
    const user = await developer(logger(), {
      candidates: [
        [ALL + addsTests('error')],
        [trims('info'), trims('warn', 'error')],
        [trims('warn'), 'Errors should stay as they were logged.'],
      ],
    });
    const run = await solve(user, 3);
    const [mended, firm] = [/^$/, /as they were/].map((words) =>
      run.candidates.find(({ steps, summary }) => steps === 2 && words.test(summary ?? '')),
    );

    assert.match(
      user.attempts().at(-1).text,
      /Another solution[^]*\+test\('error trims'[^]*FAILED/,
    );
    assert.deepEqual([mended.objections, mended.attempt], [[], 2]);
    assert.deepEqual([firm.objections.length, firm.reward, firm.state], [1, 0.5, 'done']);
    assert.match(run.message, /2 of 3 candidates pass it/);
  });

  it("holds nothing against a rival that lacks an author's private name", async () => {
    const user = await developer(logger(), {
      candidates: [
        [
          {
            text: 'Helper.',
            calls: [
              {
                name: 'bash',
                arguments: {
                  command: `echo 'exports.tidyUp = (text) => text.trim();' >> ${SOURCE}`,
                },
              },
            ],
          },
          ALL + addsLines("test('tidies', () => assert.equal(log.tidyUp(' a'), 'a'));"),
        ],
        [ALL + addsTests('warn')],
      ],
    });
    const run = await solve(user, 2, '--repairs', '0');

    assert.deepEqual(
      run.candidates.map(({ newTests }) => newTests.red.length),
      [1, 1],
    );
    assert.deepEqual([run.selection.disagreements, run.selection.losses[0].step], [[], 'size']);
  });

  it('goes by a review only where both orders agree', async () => {
    const candidates = [
      ALL + addsTests('warn'),
      ALL + addsTests('warn') + CHANGELOG,
      trims('warn'),
    ];
    const user = await developer(logger(), {
      candidates,
      reviewer: preferring('CHANGELOG.md', 'It has no changelog entry.'),
    });
    const run = await solve(user, 3, '--no-learn');
    assert.match(winnerOf(run).diff, /Messages are trimmed[^]*warn trims/);
    assert.match(run.selection.losses[0].reason, /It has no changelog entry/);
    assert.equal(user.reviews().length, 2);

    const alwaysFirst = () => '{ "best": ["A"], "faults": { "B": "It comes second." } }';
    const broken = (_, response) => sendJson(response, 400, { error: { message: 'No.' } });
    for (const reviewer of [alwaysFirst, broken]) {
      user.recast({ candidates: [ALL, trims('warn')], reviewer });
      const { selection, verdict } = await solve(user, 2, '--no-learn');
      assert.deepEqual(
        [verdict, selection.losses.map(({ step }) => step)],
        ['unverified', ['size']],
      );
    }
  });

  it('leaves out new tests that fail, or that change how the old ones count', async () => {
    const user = await developer(logger({ failing: true }));
    for (const [line, told] of [
      [
        "test('is wrong', () => assert.equal(log.warn('a'), 'a'));",
        /these fail:\s+FAILED .* is wrong/,
      ],
      ["log.info = (message) => 'info: ' + message.trim();", /pass even without your change/],
    ]) {
      user.recast({ candidates: [[ALL + addsLines(line), 'I see no fault.']] });
      const run = await solve(user, 1, '--no-learn');

      assert.equal(run.verdict, 'solved');
      assert.match(user.attempts()[1].text, told);
      assert.doesNotMatch(winnerOf(run).diff, /test\/log/);
      assert.match(run.message, /left out: test\/log.test.js/);
    }
  });

  it('leaves out additions that silence a test which still fails', async () => {
    const files = logger({ failing: true });
    const last = "  assert.equal(log.warn('a'), 'WARN: a');";
    files[TESTS] += `test('warn shouts', (t) => {\n${last}\n});\n`;
    const user = await developer(files, {
      candidates: [trims('info') + block(TESTS, last, `  t.skip();\n${last}`)],
    });
    const run = await solve(user, 1, '--target', 'info trims', '--repairs', '0', '--apply');

    assert.equal(run.verdict, 'solved');
    assert.match(winnerOf(run).objections[0], /warn shouts/);
    assert.equal(read(user, TESTS), files[TESTS]);
  });

  it('feeds new lint findings back, and keeps the passing patch if the repair breaks it', async () => {
    const files = {
      ...logger({ failing: true }),
      'levels.sh': 'echo 3\n',
      'src/levels.js': '// Code generated by levels.sh. DO NOT EDIT.\nexports.levels = 3;\n',
    };
    const byHand = block('src/levels.js', 'exports.levels = 3;', 'exports.levels = 4;');
    const undone = block('src/levels.js', 'exports.levels = 4;', 'exports.levels = 3;');
    const user = await developer(files, { candidates: [[ALL + byHand, undone]] });
    const mended = winnerOf(await solve(user, 1, '--no-learn'));
    assert.match(user.attempts()[1].text, /New findings of generated file/);
    assert.deepEqual([mended.size.files, mended.objections], [1, []]);

    const breaking = block(SOURCE, "'info: ' + message.trim()", "'info ' + message.trim()");
    user.recast({ candidates: [[ALL + byHand, breaking]] });
    const run = await solve(user, 1, '--repairs', '1');
    assert.deepEqual([run.verdict, winnerOf(run).objections.length], ['solved', 1]);
    assert.deepEqual(user.reflections(), []);
  });
});
