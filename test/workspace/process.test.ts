import fc from 'fast-check';
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { cappedOutput, lineSplitter, MAX_LINE_BYTES } from '../../src/workspace/process/output';
import { fingerprint } from '../support/fingerprint';
import { makeRepository, temporaryFolder } from '../support/repository';
import {
  inOtherProcess,
  open,
  printed,
  run,
  sleeper,
  SLOT_OPTIONS,
  slotsIn,
  until,
} from './fixture';

/** Starts descendants in each way that gets out from under a plain kill. */
function brood(mode: string) {
  const { line, running } = sleeper();
  const ways = [`${line} &`, `setsid ${line} &`, `(setsid ${line} &)`, `(env -i ${line} &)`];
  ways.push(`sh -c 'env -i setsid ${line}; :' &`);
  // Only a process namespace can hold one that has no parent, group or environment left.
  if (mode === 'confined') ways.push(`(env -i setsid ${line} &)`);
  return { start: `trap '' TERM\n${ways.join('\n')}\n`, size: ways.length, running };
}

function dirtyRepository() {
  const repository = makeRepository({ '.gitignore': 'node_modules/\n', a: '1', b: '1' });
  repository.write({ a: 'staged', '.git/hooks/post-checkout': '#!/bin/sh\n' });
  repository.git('add', 'a');
  repository.write({ a: 'edited', untracked: '1', 'node_modules/x/index.js': '1' });
  return repository.root;
}

const VANDALISM = `rm -r b node_modules/x; echo > a; git add -A; git tag t $(git write-tree)
  git config core.hooksPath elsewhere\n`;

for (const mode of ['unconfined', 'confined'] as const) {
  describe(`a command, ${mode}`, () => {
    it('runs in its folder with no input, and reports its lines and exit code', async () => {
      const slots = await slotsIn(mode, makeRepository({ 'sub/a': 'one\r\ntwo' }).root);
      const lines: string[] = [];
      const result = await run(slots, 'cat - a; echo "$CI $GRPO_SLOT $MINE" >&2; exit 3', {
        folder: 'sub',
        env: { MINE: 'mine' },
        onLine: (line, stream) => lines.push(`${stream} ${line}`),
      });

      assert.deepEqual([result.exitCode, result.timedOut], [3, false]);
      assert.deepEqual(lines.sort(), ['stderr true 1 mine', 'stdout one', 'stdout two']);
    });

    it('gets no keys', async () => {
      const { root } = makeRepository({ a: '' });
      const env = {
        ...{ OPENAI_API_KEY: 'secret', AWS_SECRET_ACCESS_KEY: 'secret', ODD_NAME: 'secret' },
        ...{ GOPROXY: 'https://me:secret@proxy.invalid', DATABASE_URL: 'db://named' },
      };
      const slots = await slotsIn(mode, root, { env, environment: ['DATABASE_URL'] });
      const seen = await printed(slots, 'env');

      assert.doesNotMatch(seen, /secret/);
      assert.match(seen, /^DATABASE_URL=db:\/\/named$/m);
      assert.match(seen, /^GOPROXY=https:\/\/proxy.invalid$/m);
    });

    describe('leaves no process and no trace in the workspace', () => {
      let root: string;
      let before: object;
      let processes: ReturnType<typeof brood>;

      beforeEach(() => {
        root = dirtyRepository();
        before = fingerprint(root);
        processes = brood(mode);
      });
      afterEach(() => {
        assert.equal(processes.running(), 0);
        assert.deepEqual(fingerprint(root), before);
      });

      for (const code of [0, 1]) {
        it(`after exit code ${code}`, async () => {
          const line = `${VANDALISM}${processes.start}sleep 0.2; exit ${code}`;
          assert.equal((await run(await slotsIn(mode, root), line)).exitCode, code);
        });
      }

      it('after a timeout', async () => {
        const line = `${processes.start}${VANDALISM}wait`;
        const result = await run(await slotsIn(mode, root), line, { timeoutMs: 700 });
        assert.deepEqual([result.exitCode, result.timedOut], [null, true]);
      });

      it('after Cancel', async () => {
        const controller = new AbortController();
        const line = `${VANDALISM}${processes.start}wait`;
        const running = run(await slotsIn(mode, root), line, { signal: controller.signal });
        await until(() => processes.running() === processes.size);
        controller.abort(new Error('Cancelled'));
        await assert.rejects(running, /Cancelled/);
      });

      it('after kill -9, and the next run gets the slot', async () => {
        const workspace = open(root);
        const options = { ...SLOT_OPTIONS, confine: mode === 'confined' };
        const command = {
          line: `${VANDALISM}${processes.start}wait`,
          folder: '.',
          timeoutMs: 60_000,
        };
        const other = inOtherProcess(
          workspace.options,
          `const slots = await workspace.openSlots(await workspace.snapshot({}), ${JSON.stringify(options)});
           await slots.withSlot([], new AbortController().signal, (slot) => slot.run(${JSON.stringify(command)}));`,
        );
        await until(() => processes.running() === processes.size);
        const slots = await workspace.slots(options);
        await assert.rejects(run(slots, 'true', { signal: AbortSignal.timeout(200) }));

        other.kill('SIGKILL');
        await once(other, 'exit');
        await until(() => processes.running() === 0);
        assert.equal(await printed(slots, 'cat a b node_modules/x/index.js'), 'edited11');
      });
    });
  });
}

describe('output', () => {
  it('is capped at both ends, while every line is still reported', async () => {
    const slots = await slotsIn('unconfined', makeRepository({ a: '' }).root);
    const lengths: number[] = [];
    const line = 'echo start; head -c 5000000 /dev/zero | tr "\\0" x; echo; seq 100000';
    const { output } = await run(slots, line, { onLine: (text) => lengths.push(text.length) });

    assert.match(output, /^start\nx+\n\[… [\d,]+ bytes left out …\]\n[\d\n]+\n100000\n$/);
    assert.ok(output.length < 140_000);
    assert.deepEqual([lengths.length, lengths[1]], [100_002, MAX_LINE_BYTES]);
  });

  it('stops the command when its reader throws', async () => {
    const slots = await slotsIn('unconfined', makeRepository({ a: '' }).root);
    const onLine = () => assert.fail('Unreadable');
    await assert.rejects(run(slots, 'yes', { onLine }), /Unreadable/);
  });

  it('gives the lines begun before time ran out, and none that come later', async () => {
    const slots = await slotsIn('unconfined', makeRepository({ a: '' }).root);
    const cwd = temporaryFolder('late');
    const awaiting = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;
    const line = `cd "$SIGNALS"; printf 'one\\nhalf'; ${awaiting('go')}; echo ' late'; touch said; sleep 50`;
    const expiry = new AbortController();
    const lines: string[] = [];

    const { output } = await run(slots, line, {
      env: { SIGNALS: cwd },
      expiry: expiry.signal,
      onLine(text) {
        lines.push(text);
        execSync(`touch go; ${awaiting('said')}`, { cwd });
        expiry.abort();
      },
    });
    assert.deepEqual(lines, ['one', 'half']);
    assert.match(output, /half late/);
  });

  it('reads the same however it is cut into chunks', () => {
    const line = fc.string({ unit: fc.constantFrom('a', 'é', '😀', ' ') });
    const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 40 }), (lines, size) => {
      const text = lines.map((one) => `${one}\n`).join('');
      const bytes = Buffer.from(text);
      const seen: string[] = [];
      const output = cappedOutput();
      const splitter = lineSplitter((one) => seen.push(one));
      for (let at = 0; at < bytes.length; at += size) {
        output.write(bytes.subarray(at, at + size));
        splitter.write(bytes.subarray(at, at + size));
      }
      splitter.end();
      assert.deepEqual([seen, output.text()], [lines, text]);
    });
    fc.assert(property, { seed: 1 });
  });
});
