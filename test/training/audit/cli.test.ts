import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { wordingOf } from '../../../src/library/lessons/trials';
import { agentProgram } from '../../solve/agent/programs';
import { GUIDE, OBEDIENT, ruleKeeper, RULES, TRIMMED } from '../../support/audited';
import { closeModels, developer } from '../../support/cli';
import { temporaryFolder } from '../../support/repository';
import { sampleGroup } from '../../support/store-samples';
import { FAIR, historian, taskIn } from '../tasks/ledger';

const LESSON = 'When adding a bay, give it two tests.';

/** With made-up evidence in which it won each of twelve trials. */
function provenLesson() {
  const events = Array.from({ length: 12 }, (_, index) => {
    const group = sampleGroup(`group-${index}`);
    const [loser, winner] = group.candidates;
    const candidates = [loser, { ...winner, lessons: ['bays'] }];
    const wordings = { bays: wordingOf(LESSON) };
    return { ...group, task: `task-${index}`, wordings, trials: ['bays'], candidates };
  });
  return {
    '.grpo/lessons/bays.md': `---\nstatus: trial\n---\n${LESSON}\n`,
    '.grpo/evidence/2026-03/proof.json': JSON.stringify({ version: 1, events }),
  };
}

const recordOf = (user) => JSON.parse(user.read('.grpo/local/audit.json'));
const rolloutsOf = (user) => Object.values<{ rules: string[] }[]>(recordOf(user).rollouts).flat();

describe('grpo audit', function () {
  this.timeout(300_000);
  afterEach(closeModels);

  it('judges each rule, and proposes a diff that it writes only when asked', async () => {
    const user = await ruleKeeper(provenLesson());
    const { stdout, stderr, exitCode } = await user.grpo('audit', '--seed', '1');
    assert.equal(exitCode, 0, stderr);
    assert.match(stderr, /Expect up to 56 rollouts: roughly [\d,]+ tokens[^]*Task 1 of 7/);
    assert.match(
      stdout,
      /^AGENTS\.md helps: on 7 tasks, candidates passed 100% with it and 0% without /,
    );
    assert.match(stdout, /Hurts: 1 rule, \d+ tokens in every prompt\n +6 +Read the load/);
    assert.match(stdout, /Proposed: Cut 3 rules, and add 1 proven lesson\.\n[^]*^\+- When adding/m);
    assert.equal(user.status(), '');
    assert.ok(user.model.requests.every(({ text }) => !text.includes(LESSON)));

    const { audit } = await user.json('report');
    assert.deepEqual(
      audit.rules.map(({ line, verdict, decidedBy }) => [line, verdict, decidedBy]),
      [
        [5, 'helps', 'passing'],
        [6, 'hurts', 'tokens'],
        [7, 'no-measurable-effect', null],
        [11, 'stale', null],
        [12, 'stale', null],
        [16, 'untested', null],
      ],
    );
    assert.match(audit.rules[2].reason, /^An effect of \d+ points or \d+% of the tokens would/);
    assert.match(
      user.read('.grpo/local/report.html'),
      /What is AGENTS\.md worth[^]*a &#60;b&#62;release[^]*Proposed diff/,
    );

    // A rule that has been mended since is no longer the one that was judged.
    user.write({ 'AGENTS.md': GUIDE.replace('every other', 'one other').replaceAll('\n', '\r\n') });
    assert.match((await user.grpo('audit', 'README.md', '--apply')).stderr, /was of AGENTS\.md/);
    assert.match((await user.grpo('audit', '--apply')).stdout, /Applied: Cut 2 rules, and add 1/);
    const [own, block] = user.read('AGENTS.md').split(/\r\n(?=<!-- grpo:begin)/);
    assert.equal(own.replace(/.*one other.*\r\n/, ''), TRIMMED.replaceAll('\n', '\r\n'));
    assert.ok(own.includes('one other') && block.includes(LESSON));
    assert.doesNotMatch(block, /root cause/);
    assert.equal((await user.grpo('export', '--check')).exitCode, 0);
    assert.equal((await user.grpo('audit', '--apply')).stdout, 'No change is proposed.');
  });

  it('lets a rule reach a candidate only as assigned, whatever its prompt or its shell can read', async () => {
    const search = `{ grep -Rh . . --exclude-dir=.git; git log --all --patch; } | grep -a 'Friday\\|pallets.\\.$' | tr -d + | sort -u`;
    const copies = { '.cursorrules': GUIDE, 'src/CLAUDE.md': GUIDE, '.gitignore': '*.local.md' };
    const user = await ruleKeeper(copies, {
      candidates: (request, response) =>
        request.body.messages.some(({ role }) => role === 'tool')
          ? OBEDIENT.candidates(request, response)
          : { calls: [{ name: 'bash', arguments: { command: search } }] },
    });
    symlinkSync('AGENTS.md', join(user.root, 'CLAUDE.md'));
    user.write({ 'CLAUDE.local.md': GUIDE });
    user.commit();
    // Imported rules are on trial as lessons, and a solve would take them out of the file.
    await user.grpo('import', 'AGENTS.md');
    await user.grpo('audit', '--tasks', '1', '--candidates', '4', '--seed', '1');

    const told = (text: string) => [RULES.idle, RULES.releases].map((one) => text.includes(one));
    const seen = user.attempts().flatMap(({ body: { messages }, text }) => {
      const found = messages.find(({ role }) => role === 'tool');
      if (!found) return [];
      assert.deepEqual(told(found.content), told(messages[1].content));
      return [told(text).join()];
    });
    const [idle, releases] = [2, 5].map((place) => recordOf(user).rules[place].id);
    const assigned = rolloutsOf(user).map(({ rules }) =>
      [idle, releases].map((id) => rules.includes(id)).join(),
    );
    assert.equal(seen.length, 4);
    assert.deepEqual(seen.sort(), assigned.sort());
  });

  it("mines replay tasks, and plays them with today's rules but for those from their future", async () => {
    const rules = ['- Make the smallest change.', '- Ask `isOverdrawn` about debts.'];
    const candidates = ({ text, body }) => {
      const { before, answer } = taskIn(text);
      const change = { path: 'src/ledger.js', old_text: before, new_text: answer };
      const calls = [
        { name: 'bash', arguments: { command: 'cat *.md; git log --all --patch -- "*.md"' } },
        ...(text.includes(rules[0]) ? [{ name: 'edit', arguments: change }] : []),
      ];
      return body.messages.some(({ role }) => role === 'tool') ? 'Done.' : { calls };
    };
    const reflector = ({ text }) => taskIn(text)?.message.split('\n')[0] ?? 'Tell of debts.';
    const user = await historian(
      { candidates, reflector },
      { 'CLAUDE.md': '- An older wording.\n' },
    );
    user.git('mv', 'CLAUDE.md', 'AGENTS.md');
    user.write({ 'AGENTS.md': `${rules.join('\n')}\n` });
    user.commit();

    const { stdout, stderr } = await user.grpo('audit', '--candidates', '4');
    assert.match(stderr, /will read past commits[^]*Expect up to 8 rollouts/);
    assert.match(
      stdout,
      /on 2 tasks, candidates passed 100% with it and 0% without[^]*name newer code \(line 2\)/,
    );
    const told = user.attempts().filter(({ text }) => text.includes(rules[1]));
    assert.deepEqual([...new Set(told.map(({ text }) => taskIn(text)))], [FAIR[1]]);
    assert.ok(user.attempts().every(({ text }) => !text.includes('An older wording')));
  });

  it('gives an agent the file under each of its names, and withholds a rule that quotes the answer', async () => {
    const quote = '- Always end with `return labelled(cratesInBay);`.\n';
    const user = await ruleKeeper({ 'AGENTS.md': GUIDE + quote, 'CLAUDE.md': '@AGENTS.md\n' });
    const seen = join(temporaryFolder(), 'seen');
    const agent = agentProgram(`
      bay=$(grep -o 'loadOfBay[0-9]*' "$GRPO_PROMPT_FILE" | head -1 | tr -dc 0-9)
      load="$((bay + 100)) * pallets"
      if grep -q 'pass it through' CLAUDE.md; then load="require('./label.js').labelled($load)"; fi
      echo "exports.loadOfBay$bay = (pallets) => $load;" > src/bay$bay.js
      echo "$(cat *.md | grep -c Friday) $(cat *.md | grep -c 'Always end')" >> ${seen}`);

    const flags = ['--tasks', '1', '--candidates', '4', '--json', '--agent', agent];
    const { stdout } = await user.start(['audit', ...flags], { env: { GRPO_MODEL: '' } });
    const { whole, caveats } = JSON.parse(stdout);
    assert.deepEqual([whole.passRate.withFile, whole.passRate.without, whole.tokens], [1, 0, null]);
    assert.match(caveats.join(' '), /quote their answer .* \(line 17\).*reports no tokens/);
    const lines = readFileSync(seen, 'utf8').trim().split('\n');
    assert.deepEqual(lines.sort(), ['0 0', '0 0', '2 0', '2 0']);
  });

  it('stops at a cap with no verdicts, resumes, and joins its shards', async () => {
    const user = await ruleKeeper();
    const flags = ['--tasks', '4', '--candidates', '4'];
    const capped = await user.json('audit', ...flags, '--shard', '1/2', '--max-tokens', '9000');
    assert.deepEqual([capped.status, capped.whole, capped.rules], ['unfinished', null, []]);
    assert.ok(user.attempts().length > 0);

    for (const shard of ['1/2', '2/2']) {
      const { message } = await user.json('audit', ...flags, '--shard', shard);
      assert.match(message, /The answer comes when the shards are joined/);
    }
    assert.equal(user.attempts().length, 16, 'no rollout is paid for twice');
    const { audit } = await user.json('join');
    assert.deepEqual([audit.tasks, audit.rules[0].verdict], [4, 'helps']);
    assert.equal(rolloutsOf(user).length, 16);
  });

  it('says what is wrong with its input before it spends anything', async () => {
    const user = await developer({
      'a.js': '',
      'CLAUDE.md': '# Title\n\n@a.js\n',
      'docs/a.md': '',
    });
    const refusals = [
      [[], /no AGENTS\.md, CLAUDE\.md or the like/],
      [['CLAUDE.md'], /holds no rules/],
      [['a.js'], /is not a rule file/],
      [['docs'], /is a folder/],
      [['../AGENTS.md'], /not among the workspace's own files/],
      [['--candidates', '5'], /even number/],
      [['--apply'], /No audit has finished/],
    ] as const;
    for (const [args, message] of refusals) {
      const { stderr, exitCode } = await user.grpo('audit', ...args);
      assert.match(stderr, message);
      assert.equal(exitCode, 2);
    }
    assert.equal(user.model.requests.length, 0);
  });
});
