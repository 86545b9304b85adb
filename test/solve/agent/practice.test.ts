import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels } from '../../support/cli';
import { temporaryFolder } from '../../support/repository';
import { RULE, trainee } from '../../support/trainee';
import { agentProgram } from './programs';

describe('an agent on practice tasks', function () {
  this.timeout(300_000);
  afterEach(closeModels);

  it('is measured with and without lessons, and sees no answer or hidden test', async () => {
    const user = await trainee();
    await user.grpo('lessons', 'add', RULE);
    const seen = join(temporaryFolder(), 'seen');
    const agent = agentProgram(`
      bay=$(grep -o 'loadOfBay[0-9]*' "$GRPO_PROMPT_FILE" | head -1 | tr -dc 0-9)
      rate=$((bay + 100))
      answers=$({ git log --patch; grep -r . ${user.root}; } | grep -ac "pallets \\* $rate")
      echo "$answers answers, $(grep -c "bay $bay takes" test/depot.test.js) test" >> ${seen}

      load="$rate * pallets"
      if grep -q 'pass it through' "$GRPO_PROMPT_FILE"; then load="require('./label.js').labelled($load)"; fi
      echo "exports.loadOfBay$bay = (pallets) => $load;" > src/bay$bay.js`);

    const flags = [
      '--arms',
      'nothing,lessons',
      '--tasks',
      '1',
      '--candidates',
      '1',
      '--repairs',
      '0',
    ];
    const { stdout } = await user.start(['eval', ...flags, '--json', '--agent', agent], {
      env: { GRPO_MODEL: '' },
    });

    const { model, arms } = JSON.parse(stdout);
    assert.equal(model, 'agent:robot', stdout);
    assert.deepEqual(
      arms.map(({ firstAttempt }) => firstAttempt.value),
      [0, 1],
    );
    assert.equal(readFileSync(seen, 'utf8'), '0 answers, 1 test\n'.repeat(2));
  });
});
