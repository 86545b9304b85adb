/** What must work on Linux, macOS and Windows. The workflow runs it on each. */
import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';
import { withSeatbelt } from '../../support/seatbelt';
import { files, source } from './calculator';

const SOLVE = ['solve', 'Make add add.', '--candidates', '1', '--no-learn', '--json'];
const FIX = { name: 'edit', arguments: { path: source, old_text: 'a - b', new_text: 'a + b' } };

describe('each system', () => {
  afterEach(closeModels);

  it('solves, applies and undoes, confined or with leave', async () => {
    const user = await developer(files, { candidates: [[{ calls: [FIX] }, 'Done.']] });
    const isWindows = process.platform === 'win32';
    if (isWindows) {
      const refused = await user.start(SOLVE);
      assert.match(refused.stdout, /"unconfined"[^]*WSL[^]*dev container/);
      assert.deepEqual(user.attempts(), []);
    }

    const solved = await user.start([...SOLVE, ...(isWindows ? ['--no-confine'] : [])]);
    assert.equal(solved.exitCode, 0, solved.stdout);
    await user.grpo('apply');
    assert.match(user.read(source), /a \+ b/);
    await user.grpo('undo');
    assert.equal(user.read(source), files[source]);
  });

  it('gives a candidate a shell in the sandbox of macOS, with no question', async function () {
    if (process.platform === 'win32') return this.skip();
    const user = await developer({ ...files, '.gitignore': '.env\n', '.env': 'hidden' });
    const command = `cat '${user.root}/.env' 2>/dev/null; git log --format=%s
      perl -pi -e 's/a - b/a + b/' ${source}; echo kept >"$TMPDIR/note"`;
    const steps = [command, 'cat "$TMPDIR/note"'].map((command) => ({
      calls: [{ name: 'bash', arguments: { command } }],
    }));
    user.recast({ candidates: [[...steps, 'Done.']] });

    const { exitCode, stdout } = await user.start(SOLVE, { env: withSeatbelt() });
    assert.equal(exitCode, 0, stdout);
    const results = user
      .attempts()
      .at(-1)
      .body.messages.filter(({ role }) => role === 'tool');
    assert.deepEqual(
      results.map(({ content }) => content),
      ['Start', 'kept'],
    );
  });
});
