import assert from 'node:assert/strict';
import { brokenIn } from '../../src/testing/comparison';
import { libtestReader } from '../../src/testing/runners/formats/libtest';
import { countPassing } from '../../src/testing/test-run';
import { PROJECTS } from '../support/projects';
import { statuses, suiteOf } from './harness';

const { files, source, target, passing } = PROJECTS.cargo;

describe('a Cargo project', () => {
  it('has a target with no harness guarded while another test is red', async () => {
    const library = `${files[source]}\npub const LIMIT: i32 = 10;\n`;
    const project = await suiteOf({
      ...files,
      [source]: library,
      'Cargo.toml': `${files['Cargo.toml']}[[test]]\nname = "plain"\nharness = false\n`,
      'tests/plain.rs': 'fn main() { assert_eq!(calc::LIMIT, 10); }\n',
    });
    const baseline = await project.baseline();
    const broken = await project.run({ [source]: library.replace('10', '11') });

    assert.deepEqual(brokenIn(broken, baseline.results), ['tests/plain.rs > the whole program']);
    assert.equal(countPassing(baseline), countPassing(broken));
  });

  it('is tested without a component that its toolchain file only lists', async () => {
    const toolchain = '[toolchain]\ncomponents = ["rustc-dev"]\n';
    const project = await suiteOf({ ...files, 'rust-toolchain.toml': toolchain });
    const found = statuses(await project.baseline());
    assert.deepEqual([found[target], found[passing]], ['failed', 'passed']);
  });

  it('has its results read where other output breaks into their lines', () => {
    const { binaries, onLine } = libtestReader();
    `     Running tests/it.rs (target/debug/deps/it-0a)
running 3 tests
half a linetest first ... ok
test second ... a child says ok
FAILED
test third ... a child speaks
ok

failures:
    second

test result: FAILED. 2 passed; 1 failed; 0 ignored`
      .split('\n')
      .forEach(onLine);

    const [{ tests, contradictory }] = binaries;
    assert.deepEqual(Object.fromEntries(tests), {
      first: 'passed',
      second: 'failed',
      third: 'passed',
    });
    assert.equal(contradictory, false);
  });
});
