import assert from 'node:assert/strict';
import { missingFrom, noveltiesOf } from '../../../src/training/tasks/replay/fairness';
import { requestFromModel } from '../../../src/training/tasks/replay/request';
import { memorySnapshot } from '../../support/memory-snapshot';
import { judged, quarry, shownText, signal } from './harness';
import { PROJECTS } from '../../support/projects';

const PARENT = {
  'cart.py': 'def total(items):\n    return sum(items)\n',
  'errors.py': 'EMPTY = "the cart is empty"\n',
  'test_cart.py': 'import cart\n',
};

/** A commit that adds these lines to a source file and to a test file. */
function commitAdding(
  code: string,
  test: string,
  { source = 'cart.py', tests = 'test_cart.py' } = {},
) {
  const adding = (path, text) => ({
    path,
    before: path in PARENT ? Buffer.from(PARENT[path]) : null,
    after: Buffer.from(`${PARENT[path] ?? ''}${text}\n`),
  });
  const parent = memorySnapshot(PARENT);
  return { parent, reference: [adding(source, code)], tests: [adding(tests, test)] };
}

describe('the fairness of hidden tests', () => {
  const CASES: Record<string, [ReturnType<typeof commitAdding>, string[]]> = {
    'a new parameter': [
      commitAdding('def fee(waived=0): ...', 'cart.fee(waived=1)'),
      ['fee', 'waived'],
    ],
    'a new module': [commitAdding('total = 0', 'import vat', { source: 'vat.py' }), ['vat']],
    'a message of old words, around a placeholder': [
      commitAdding('raise E(f"the total is {n} items")', 'check("the total is 3 items")'),
      ['the total is'],
    ],
    'a name that data spells otherwise': [
      commitAdding('class ArraySize: ...', 'SELECT ARRAY_SIZE(x)', { tests: 'tests/cases.sql' }),
      ['ARRAY_SIZE'],
    ],
    'nothing for a message that the parent has': [
      commitAdding('raise E("the cart is empty")', 'check("the cart is empty")'),
      [],
    ],
    "nothing for a test's own inputs, comments and docstrings": [
      commitAdding(
        '"""Quokkas ship free."""\n# wombat',
        'cart.total("Quokkas ship free")  # wombat',
      ),
      [],
    ],
  };

  for (const [what, [commit, needed]] of Object.entries(CASES)) {
    it(`asks the request for ${what}`, async () => {
      const novelties = await noveltiesOf(commit);
      assert.deepEqual(missingFrom('Improve it.', novelties), needed);
      assert.deepEqual(missingFrom(`Improve it: ${needed.join(', ')}.`, novelties), []);
    });
  }

  it("drops a model's request that quotes the answer twice, or that it declines to write", async () => {
    const line = 'total = lambda items: sum(items) if items else 0';
    const commit = commitAdding(line, 'cart.total(None)');
    const subject = { ...commit, message: 'Fix', novelties: await noveltiesOf(commit) };
    const written = (text) => {
      const model = { profile: { window: 100_000 }, complete: async () => ({ text }) };
      return requestFromModel(subject, { model, signal });
    };
    assert.equal((await written(`Write \`${line}\`.`)).rejection, 'telling');
    assert.deepEqual(await written('SKIP: It tests a private helper.'), {
      rejection: 'unfair',
      detail: 'It tests a private helper.',
    });
  });
});

describe('a replay task whose tests are in the file to change', function () {
  this.timeout(300_000);

  it('hides them, and carries them over to a solution of its own', async () => {
    const crate = (body, more = '') => `pub fn shout(text: &str) -> String {
    ${body}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn can_shout() {
        assert_eq!(shout("a"), "A");
    }
${more}}
`;
    const repository = quarry({
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': `${PROJECTS.cargo.files['Cargo.toml']}[lib]\ndoctest = false\n`,
      'src/lib.rs': crate('text.to_uppercase()'),
    });
    const test = '\n    #[test]\n    fn bare() {\n        assert_eq!(shout(" b"), "B");\n    }\n';
    repository.write({ 'src/lib.rs': crate('text.trim().to_uppercase()', test) });
    repository.commit('Drop the spaces around a shout');

    const { tasks } = await repository.mine({ sources: ['replay'] });
    const rewards = await repository.stage(tasks[0], async (stage) => {
      const before = await shownText(stage, 'src/lib.rs');
      assert.equal(before, crate('text.to_uppercase()'));
      const rewardOf = async (body) => {
        const change = { before: Buffer.from(before), after: Buffer.from(crate(body)) };
        return (await judged(stage, [{ path: 'src/lib.rs', ...change }])).reward;
      };
      return [
        await rewardOf('text.to_uppercase().trim().into()'),
        await rewardOf('text.to_ascii_uppercase()'),
      ];
    });
    assert.deepEqual(rewards, [1, 0]);
  });
});
