import assert from 'node:assert/strict';
import { seededRandom } from '../../src/base/random';
import { contrastIn } from '../../src/learning/reflection/contrast';
import { objectionTo } from '../../src/learning/reflection/grounding';
import { revise } from '../../src/learning/reflection/operations';
import { parseReflection } from '../../src/learning/reflection/prompt';
import { knownTo, whyNotSpecific } from '../../src/learning/reflection/specificity';
import { lessonsToPrune } from '../../src/learning/upkeep';
import { assign } from '../../src/library/assignment';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { pairsIn } from '../../src/library/instructions/gate';
import { leadsIn } from '../../src/library/instructions/weights';
import { libraryEffect } from '../../src/library/lessons/library-effect';
import { indexLessons } from '../../src/library/lessons/relevance';
import { reportLessons, standingOf } from '../../src/library/lessons/report';
import { selectLessons } from '../../src/library/lessons/selection';
import { wordingOf } from '../../src/library/lessons/trials';
import { estimateUtilities } from '../../src/library/lessons/utility';
import { useSitesOf } from '../../src/solve/use-sites';
import { memorySnapshot } from '../support/memory-snapshot';
import { standingsOfUselessLesson } from '../support/scenarios';

const config = { ...DEFAULT_CONFIG.lessons, trialsPerGroup: 3, maxOperations: 2 };

const lesson = (id, more = {}) => ({
  id,
  text: `When handling ${id}, mind the ${id}Rule.`,
  status: 'trial',
  standing: 'unproven',
  paths: [],
  supersedes: [],
  utility: 0,
  interval: null,
  trials: 0,
  ...more,
});
const ids = (lessons) => lessons.map(({ id }) => id);
const patchAdding = (line) => [{ path: 'x.js', before: null, after: Buffer.from(`${line}\n`) }];

describe("a lesson's evidence", () => {
  const money = lesson('money');
  const group = (task, candidates, text = money.text) => ({
    type: 'group',
    task,
    wordings: { money: wordingOf(text) },
    trials: ['money'],
    candidates: candidates.map(([had, firstReward, control]) => ({
      lessons: had ? ['money'] : [],
      firstReward,
      control,
    })),
  });
  const WIN = [
    [true, 1],
    [false, 0],
  ];
  const trialsIn = (...evidence) => reportLessons({ lessons: [money], evidence })[0].trials;

  it('leaves out the task it came from, another wording, and the control', () => {
    const learned = { type: 'lesson-learned', lesson: 'money', task: 'origin', symbols: [] };
    assert.equal(trialsIn(learned, group('other', WIN)), 1);
    assert.equal(trialsIn(learned, group('origin', WIN)), 0);
    assert.equal(trialsIn(group('other', WIN, 'Some earlier words.')), 0);
    assert.equal(
      trialsIn(
        group('other', [
          [true, 1],
          [false, 0, true],
        ]),
      ),
      0,
    );
  });

  it('counts a task once, and every use', () => {
    const reportOf = (tasks) =>
      reportLessons({ lessons: [money], evidence: tasks.map((task) => group(task, WIN)) })[0];
    assert.deepEqual(reportOf([...'aaaaa']), { ...reportOf(['a']), uses: 5 });
    assert.equal(reportOf([...'abcde']).standing, 'helps');
  });

  it('counts a task once for instructions and for the control too', () => {
    const groups = [...'aaab'].map((task, id) => ({
      type: 'group',
      id: `${id}`,
      task,
      candidates: [
        { instruction: 'child', firstReward: 1 },
        { instruction: 'parent', firstReward: 0 },
        { control: true, firstReward: 0 },
      ],
    }));
    assert.equal(pairsIn(groups, { child: 'child', parent: 'parent' }).length, 2);
    assert.equal(leadsIn(groups).get('child').length, 2);
    assert.equal(libraryEffect(groups).groups, 2);
  });

  it('leaves out the task that an earlier wording came from', () => {
    const learned = { type: 'lesson-learned', lesson: 'first', task: 'origin', symbols: [] };
    const lessons = [
      { ...money, supersedes: ['second'] },
      lesson('second', { supersedes: ['first', 'money'] }),
    ];
    const evidence = [learned, group('origin', WIN), group('other', WIN)];
    assert.equal(reportLessons({ lessons, evidence })[0].trials, 1);
  });

  it('tells apart two lessons that mostly went to the same half', () => {
    const had = [true, true, false, false];
    const experiment = (other) => ({
      rewards: [1, 1, 0, 0],
      arms: [
        { subject: 'cause', had },
        { subject: 'passenger', had: other },
      ],
    });
    const estimates = estimateUtilities([
      ...Array(60).fill(experiment(had)),
      ...Array(40).fill(experiment([true, false, true, false])),
    ]);
    assert.ok(estimates.get('cause').utility > 0.95);
    assert.ok(Math.abs(estimates.get('passenger').utility) < 0.05);
  });

  it('decides at ten times the stake, and is undone only when the winnings are gone', () => {
    assert.equal(standingOf([1, 1, 1, 1]), 'unproven');
    assert.equal(standingOf([1, 1, 1, 1, 1]), 'helps');
    assert.equal(standingOf([-1, -1, -1, -1, -1]), 'hurts');
    assert.equal(standingOf([1, 1, 1, 1, 1, -1]), 'helps');
    assert.equal(standingOf([1, 1, 1, 1, 1, -1, -1, -1]), 'unproven');
  });

  it('measures effort only among those that passed, and not at all in older evidence', () => {
    const reportOf = (candidates) => {
      const evidence = [...'abcdefghijkl'].map((task) => ({ ...group(task, []), candidates }));
      return reportLessons({ lessons: [money], evidence })[0];
    };
    const one = (lessons, reward, steps?) => ({ lessons, firstReward: 0, reward, steps });

    const quick = reportOf([one(['money'], 1, 6), one([], 1, 12), one([], 0, 1)]);
    assert.deepEqual([quick.standing, Math.round(quick.savings.steps.usual)], ['helps', 12]);
    assert.equal(quick.savings.tokens, undefined);
    assert.equal(reportOf([one(['money'], 0, 1), one([], 1, 12)]).savings, undefined);
    assert.equal(reportOf([one(['money'], 1), one([], 1)]).savings, undefined);
  });

  it('lets effort decide only where reward does not point the other way', () => {
    const often = (thrift) => Array(200).fill(thrift);
    assert.equal(standingOf([0], often(0.5)), 'helps');
    assert.equal(standingOf([-1, -1], often(0.5)), 'unproven');
    assert.equal(standingOf([1, 1, 1, 1, 1], often(-0.5)), 'helps');
    assert.equal(standingOf([0], often(-0.04)), 'unproven');
  });

  it('raises a false alarm on reward or effort for at most one useless lesson in ten', () => {
    const alarms = Array.from({ length: 200 }, (_, seed) =>
      standingsOfUselessLesson(seed, { rate: 0.6, groups: 60 }),
    );
    for (const standing of ['helps', 'hurts']) {
      assert.ok(alarms.filter((seen) => seen.has(standing)).length <= 20, standing);
    }
  });

  it('retires a trial lesson by an event or a rewrite, until a person keeps it', () => {
    const retired = { type: 'lesson-retired', lesson: 'money', at: '1', reason: 'Wrong.' };
    const kept = { type: 'lesson-kept', lesson: 'money', at: '2' };
    const rewrite = lesson('cents', { supersedes: ['money'] });
    const statusOf = (lessons, evidence) => reportLessons({ lessons, evidence })[0].status;

    assert.equal(statusOf([money], [retired]), 'retired');
    assert.equal(statusOf([money], [retired, kept]), 'trial');
    assert.equal(statusOf([{ ...money, status: 'approved' }], [retired]), 'approved');
    assert.equal(statusOf([money, rewrite], []), 'retired');
    assert.equal(statusOf([money, rewrite], [kept]), 'trial');
    assert.equal(statusOf([money, { ...rewrite, status: 'retired' }], []), 'trial');
  });
});

describe('choosing lessons', () => {
  const choose = (lessons, task, more = {}) => {
    const relevance = indexLessons(lessons)(task);
    const options = {
      lessons,
      relevance,
      paths: ['src/cart/total.js'],
      config,
      random: () => 0.99,
      ...more,
    };
    const { settled, trials } = selectLessons(options);
    return [ids(settled), ids(trials)];
  };
  const many = ['money', 'dates', 'locks', 'fonts', 'audio'].map((id) => lesson(id));

  it('excludes only by path while the whole library fits', () => {
    const lessons = [
      lesson('dates'),
      lesson('cart', { paths: ['src/cart'] }),
      lesson('mail', { paths: ['src/mail/**'] }),
    ];
    assert.deepEqual(choose(lessons, 'nothing alike'), [[], ['cart', 'dates']]);
  });

  it('otherwise takes what is relevant, and approved lessons that apply everywhere', () => {
    const lessons = [...many, lesson('style', { status: 'approved' })];
    assert.deepEqual(choose(lessons, 'Sum the money'), [['style'], ['money']]);
    assert.deepEqual(choose(many, 'nothing alike'), [[], []]);
  });

  it("gives a lesson about the repository's workflow whatever the task, but not to a small model", () => {
    const lessons = [...many, lesson('running', { domain: 'workflow' })];
    assert.deepEqual(choose(lessons, 'Sum the money')[1], ['money', 'running']);
    assert.deepEqual(choose(lessons, 'Sum the money', { smallModel: true })[1], ['money']);
  });

  it('withholds a harmful trial lesson, but only flags an approved one', () => {
    const lessons = [
      lesson('a', { standing: 'hurts' }),
      lesson('b', { standing: 'hurts', status: 'approved' }),
    ];
    assert.deepEqual(choose(lessons, ''), [['b'], []]);
  });

  it('gives a proven lesson to all, and now and then tries it again', () => {
    const lessons = [lesson('money', { standing: 'helps' })];
    assert.deepEqual(choose(lessons, ''), [['money'], []]);
    assert.deepEqual(choose(lessons, '', { random: () => 0.01 }), [[], ['money']]);
  });

  it('keeps within the token budget, and gives a small model two', () => {
    const task = 'money dates locks fonts audio';
    assert.equal(choose(many, task)[1].length, 3);
    assert.equal(choose(many, task, { smallModel: true })[1].length, 2);
    assert.equal(choose(many, task, { config: { ...config, tokenBudget: 15 } })[1].length, 1);
  });

  it('gives a small model only the close ones', () => {
    const relevance = new Map([
      ['money', 1],
      ['dates', 0.4],
    ]);
    assert.deepEqual(choose(many, '', { relevance })[1], ['money', 'dates']);
    assert.deepEqual(choose(many, '', { relevance, smallModel: true })[1], ['money']);
  });

  it('finds a lesson through the source that follows it, and not through tests', async () => {
    const lessons = [
      lesson('fold', { text: 'Call `shop.fold()` on text.' }),
      lesson('cents', { text: 'Call `shop.toCents()` first.' }),
    ];
    const snapshot = memorySnapshot({
      'find.js': '// Whether the names match, ignoring case.\nconst same = shop.fold(name);\n',
      'test/pay.test.js': '// Ignoring case.\nshop.toCents(1);\n',
    });
    const search = indexLessons(lessons, await useSitesOf(lessons, snapshot));
    assert.deepEqual([...search('Compare towns, ignoring case').keys()], ['fold']);
  });

  it('keeps a place for an approved lesson among new ones on trial', () => {
    const lessons = [...many, lesson('style', { status: 'approved' })];
    assert.deepEqual(choose(lessons, 'money dates', { smallModel: true })[0], ['style']);
  });

  it('gives each trial to a half of its own, and one group in five a control', () => {
    const selection = { settled: [lesson('all')], trials: [lesson('a'), lesson('b')] };
    const random = seededRandom(1);
    const groups = Array.from({ length: 2000 }, () =>
      assign({ size: 4, selection, episodes: true, controlShare: 0.2, random }),
    );
    const treated = groups
      .flat()
      .filter(({ control }) => !control)
      .map(({ lessons }) => ids(lessons));
    const shareWith = (...wanted) =>
      treated.filter((had) => wanted.every((id) => had.includes(id))).length / treated.length;

    assert.equal(shareWith('all'), 1);
    assert.ok(Math.abs(shareWith('a') - 0.5) < 0.01);
    assert.ok(Math.abs(shareWith('a', 'b') - 0.25) < 0.02);
    const controls = groups.flat().filter(({ control }) => control);
    assert.ok(Math.abs(controls.length / 2000 - 0.2) < 0.03);
    assert.ok(controls.every(({ lessons, episodes }) => lessons.length === 0 && !episodes));
  });

  it('prunes a tenth past the cap: stale first, then the least useful of those tried enough', () => {
    const lessons = [
      lesson('poor', { utility: -0.2, trials: 9 }),
      lesson('new', { utility: -0.5, trials: 1 }),
      lesson('approved', { utility: -0.9, trials: 9, status: 'approved' }),
      lesson('stale', { standing: 'stale', utility: 0.3 }),
      ...Array.from({ length: 16 }, (_, index) => lesson(`fine${index}`, { trials: 9 })),
    ];
    assert.deepEqual(ids(lessonsToPrune(lessons, 19)), ['stale', 'poor']);
    assert.deepEqual(lessonsToPrune(lessons, 20), []);
  });
});

describe('the contrast in a group', () => {
  const attempt = (reward, more = {}) => ({
    reward,
    verdict: reward > 0.1 ? 'partial' : 'unsolved',
    patch: patchAdding(`${reward}`),
    withheld: [],
    outcome: {},
    objections: [],
    ...more,
  });
  const kindOf = (...candidates) =>
    contrastIn(candidates.map((attempts) => ({ attempts, lessons: [] })))?.kind;

  it('is between candidates, else within a repair, else a failure throughout', () => {
    assert.equal(kindOf([attempt(1)], [attempt(0)]), 'group');
    assert.equal(kindOf([attempt(0), attempt(1)], [attempt(1)]), 'repair');
    assert.equal(kindOf([attempt(0)], [attempt(0.1)]), 'failure');
  });

  const passing = (steps, tokens, objections = []) => ({
    attempts: [attempt(1, { verdict: 'solved', objections, kept: patchAdding('1') })],
    lessons: [],
    effort: { steps, tokens },
    trajectory: `${steps} steps`,
  });

  it('is in effort when all pass and one took twice the steps or tokens', () => {
    const kindAmong = (...candidates) => contrastIn(candidates)?.kind;
    assert.equal(kindAmong(passing(5, 900), passing(10, 1000)), 'effort');
    assert.equal(kindAmong(passing(5, 500), passing(6, 1000)), 'effort');
    assert.equal(kindAmong(passing(5, 0), passing(9, 0)), undefined);
    assert.equal(kindAmong(passing(1, 500), passing(2, 1100)), undefined);
  });

  it('orders by reward, then by objections, then by effort', () => {
    const failing = { ...passing(2, 200), attempts: [attempt(0.5)] };
    const objected = passing(3, 300, [{ text: 'It has a lint finding.' }]);
    const { versions } = contrastIn([failing, objected, passing(40, 4000), passing(9, 900)]);
    assert.deepEqual(
      versions.map(({ effort }) => effort.steps),
      [9, 40, 3, 2],
    );
    assert.ok(versions[0].advantage > versions[1].advantage);
  });

  it('is absent when rewards tie, fractions too, or the only success tampered with tests', () => {
    assert.equal(kindOf([attempt(1)], [attempt(1)]), undefined);
    assert.equal(kindOf([attempt(0.1 + 0.2)], [attempt(0.3)], [attempt(0.3)]), undefined);
    assert.equal(
      kindOf([attempt(1, { withheld: [{ reason: 'an existing test' }] })], [attempt(0.55)]),
      undefined,
    );
  });
});

describe("the reflector's operations", () => {
  const library = [lesson('money', { domain: 'prices' }), lesson('dates'), lesson('hidden')];
  const rules = {
    lessons: library,
    shown: ['money', 'dates'],
    config,
    files: ['src/a.js'],
    objection: () => undefined,
  };
  const draft = (text, more = {}) => ({ text, paths: [], ...more });
  const add = (text, more) => ({ op: 'add', draft: draft(text, more) });

  it('merge into a new lesson that supersedes the old ones', () => {
    const merged = draft('When storing amounts or days, use whole numbers.');
    const {
      add: [content],
      learned,
    } = revise([{ op: 'merge', ids: ['money', 'dates'], draft: merged }], rules);
    assert.deepEqual(
      [content.supersedes, content.domain, learned[0].op],
      [['dates', 'money'], 'prices', 'merge'],
    );
  });

  it('reuse a like domain, keep only real paths, and stop at two', () => {
    const { add: added } = revise(
      [
        add('When rounding, round halves to even.', {
          domain: 'Price',
          paths: ['src/**', 'lib/**'],
        }),
        add('When logging, leave out addresses.'),
        add('When sorting, keep the order stable.'),
      ],
      rules,
    );
    assert.deepEqual([added.length, added[0].domain, added[0].paths], [2, 'prices', ['src/**']]);
  });

  for (const [operation, why] of [
    [{ op: 'delete', id: 'hidden', reason: '' }, /No lesson shown/],
    [add(`When ${'very '.repeat(32)}long.`), /limit is 32/],
    [add('When handling money, do mind the moneyRule!'), /has it already/],
  ]) {
    it(`are refused with: ${why.source}`, () => {
      const { learned, refused } = revise([operation], rules);
      assert.deepEqual(learned, []);
      assert.match(refused[0].why, why);
    });
  }

  it('propose no second rewrite of an approved lesson', () => {
    const approved = lesson('money', { status: 'approved' });
    const waiting = lesson('cents', { proposal: true, supersedes: ['money'] });
    const modify = {
      op: 'modify',
      ids: ['money'],
      draft: draft('When adding prices, round last.'),
    };
    const made = (lessons) => revise([modify], { ...rules, lessons }).add.length;
    assert.deepEqual([made([approved]), made([approved, waiting])], [1, 0]);
  });

  it('leave alone a proven lesson, a waiting proposal, and one that a person kept', () => {
    for (const state of [{ standing: 'helps' }, { proposal: true }, { contested: true }]) {
      const lessons = [lesson('money', state)];
      const { learned } = revise([{ op: 'delete', id: 'money', reason: '' }], {
        ...rules,
        lessons,
      });
      assert.deepEqual(learned, []);
    }
  });

  it("may not hold the task's answer or its tests' values", () => {
    const versions = [
      { reward: 1, patch: patchAdding('return toCents(price) * (100 - percent);'), failures: '' },
    ];
    const grounding = {
      contrast: { kind: 'group', versions },
      tests: "total('Acme Ltd') === 1999; 404",
      source: '404',
      names: [],
    };
    assert.match(
      objectionTo('When discounting, return toCents(price)*(100-percent).', grounding),
      /copies a line/,
    );
    const tested = { ...grounding, tests: 'toCents(1)' };
    assert.match(objectionTo('When writing `toCents`, round.', tested), /this task created/);
    assert.match(objectionTo('When the total is wanted, give 1999.', grounding), /own value 1999/);
    assert.equal(
      objectionTo('When a price is missing, answer 404 and use toCents().', grounding),
      undefined,
    );
  });

  for (const [name, reply] of Object.entries({
    'a fence amid prose':
      'So:\n```json\n{"operations": [{"op": "add", "text": "When x, y."}]}\n```\nDone {really}.',
    'a draft before the answer':
      '{"operations": []} No: {"operations": [{"op": "ADD", "text": "When x, y.",},],}',
    'a labelled line': '**LESSON:** When x, y.',
    'a label with its text below': 'LESSON:\nWhen x, y.',
  })) {
    it(`are read from ${name}`, () => {
      assert.deepEqual(
        parseReflection(reply).operations.map((one) => one.draft.text),
        ['When x, y.'],
      );
    });
  }

  it('are none for keep, and unreadable for prose', () => {
    assert.deepEqual(parseReflection('{"operations": [{"op": "keep"}]}').operations, []);
    assert.equal(parseReflection('I would keep things as they are.'), undefined);
  });
});

describe('a lesson worth having', () => {
  const snapshot = memorySnapshot({
    'CHANGES.rst': '',
    'lib/parsers/mysql.py': 'FUNCTIONS = {}\ndef seq_get(items): pass\n',
    'tests/dialects/test_mysql.py': '',
  });
  const seen = 'bash make codegen (exit code 0)\nread lib/built.py';
  const refusalOf = async (text) => whyNotSpecific(text, await knownTo([text], { snapshot, seen }));

  it('names a file, a family of files, a symbol or a command of the repository', async () => {
    for (const text of [
      'When changing behaviour, add a line to CHANGES.rst.',
      'When adding syntax, edit `lib/parsers/<dialect>.py`.',
      'When testing, run `pytest tests/dialects/test_{dialect}.py::TestIt -q`.',
      'When reading arguments, use `seq_get`.',
      'When the grammar changes, run `make codegen`; never edit `lib/built.py`.',
    ]) {
      assert.equal(await refusalOf(text), undefined, text);
    }
  });

  it('is no general advice, and names no file that is not there', async () => {
    for (const text of [
      'When fixing a bug, read the failing test first and/or consider edge cases, e.g. empty input.',
      'When parsing, wrap `JSON.parse` in a `try` block.',
    ]) {
      assert.match(await refusalOf(text), /general advice/, text);
    }
    assert.match(
      await refusalOf('When parsing, see `lib/parser.py` and `seq_get`.'),
      /no file lib/,
    );
  });
});
