import assert from 'node:assert/strict';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createPlayers } from '../../../src/app/connect-agent';
import { createSyntax } from '../../../src/code/syntax/syntax';
import { agentAuthoring } from '../../../src/solve/candidates/agent/delegation';
import { overlay } from '../../../src/training/tasks/overlay';
import { fingerprint } from '../../support/fingerprint';
import { makeRepository } from '../../support/repository';
import { NEVER, open } from '../../workspace/fixture';
import { agentProgram } from './programs';

/** One first attempt by a scripted agent, on the snapshot as `wrap` shows it. */
async function attempt(root: string, script, { confine = true, wrap = (same) => same } = {}) {
  const workspace = open(root);
  const command = agentProgram(typeof script === 'string' ? script : script(workspace.options));
  const settings = { model: {}, tests: { confine }, agent: { command } };
  const { solver } = await createPlayers(settings, {
    ...workspace.options,
    bundleFolder: '',
  }).connect({
    signal: NEVER,
    onNotice: () => {},
  });

  const snapshot = await workspace.snapshot({});
  const context = { guides: [], files: [], likelyFunctions: [] };
  const statement = { task: 'Do it.', context, failures: '', unlocked: [] };
  const author = agentAuthoring(solver.agent).openGroup()({
    statement,
    guidance: { lessons: [], recalled: '' },
    testbed: { snapshot: wrap(snapshot), suite: { summary: { commands: [] } } },
    syntax: createSyntax(),
    tracker: { call: (work) => work({}) },
    signal: () => NEVER,
  });
  const writing = await author.write([]).finally(() => snapshot.close());
  const files = Object.fromEntries(
    (writing.patch ?? []).map(({ path, after }) => [path, after && Buffer.from(after).toString()]),
  );
  return { writing, files, said: author.transcript.at(-1).content };
}

describe("an agent's working copy", () => {
  it('holds what a wrapped snapshot shows, and no way to what it hides', async () => {
    const repository = makeRepository({
      'a.js': 'the ANSWER\n',
      'hidden.test.js': 'an ANSWER\n',
      'run.sh': 'echo ran',
    });
    chmodSync(join(repository.root, 'run.sh'), 0o755);
    symlinkSync('a.js', join(repository.root, 'alias.js'));
    const wrap = (snapshot) =>
      overlay(snapshot, [
        { path: 'a.js', before: Buffer.from('the ANSWER\n'), after: Buffer.from('broken\n') },
        { path: 'hidden.test.js', before: Buffer.from('an ANSWER\n'), after: null },
      ]);

    const { said } = await attempt(
      repository.root,
      ({ root, cacheFolder }) => `
        ./run.sh; cat alias.js ${root}/a.js ${root}/hidden.test.js
        git cat-file --batch-all-objects --batch | grep -a ANSWER
        grep -r ANSWER ${root} ${cacheFolder}; find ${cacheFolder} -name objects`,
      { wrap },
    );
    assert.match(said, /^ran\nbroken\nbroken\n.*hidden.test.js: No such file/);
    assert.doesNotMatch(said, /ANSWER|objects/);
  });

  for (const confine of [true, false]) {
    it(`yields a patch that a model could have made, ${confine ? 'with' : 'without'} bubblewrap`, async () => {
      const { root, write } = makeRepository({
        '.gitignore': 'build/\n',
        'shared.js': 'above the root\n',
        'app/crlf.js': 'one\r\ntwo\r\n',
        'app/gone.js': 'old\n',
        'app/touched.js': 'same\n',
        'app/run.sh': 'true\n',
        'app/.mcp.json': '{}',
      });
      write({ 'app/node_modules/dep/index.js': 'installed\n', '.git/info/exclude': 'mine.txt\n' });
      const before = fingerprint(root);

      const { files, said } = await attempt(
        join(root, 'app'),
        `cat node_modules/dep/index.js; rm -rf node_modules/dep ../.git
         printf 'one\\n2\\n' > crlf.js; mv gone.js 'new name.js'; touch touched.js; chmod +x run.sh
         mkdir build; printf 'a\\0b' > a.out; head -c 2000000 /dev/zero > huge.txt
         echo x | tee build/out.js mine.txt .env .mcp.json ../shared.js; mkfifo pipe`,
        { confine },
      );
      assert.deepEqual(files, {
        'crlf.js': 'one\r\n2\r\n',
        'gone.js': null,
        'new name.js': 'old\n',
        'run.sh': 'true\n',
      });
      assert.match(said, /^installed/);
      assert.deepEqual(
        [...said.matchAll(/The change to "(.*)" was left out/g)].map(([, path]) => path).sort(),
        ['../shared.js', '.env', '.mcp.json', 'a.out', 'huge.txt', 'mine.txt'],
      );
      assert.deepEqual(fingerprint(root), before);
    });
  }

  it("lacks the repository's plugins and hooks for agents, and keeps its rules", async () => {
    const runs = [
      'opencode.json',
      'app/opencode.jsonc',
      '.opencode/package.json',
      '.opencode/plugins/start.js',
      '.opencode/tool/deep/start.ts',
      '.github/hooks/start.json',
      '.github/copilot/settings.local.json',
      '.Gemini/.env',
    ];
    const stays = ['.github/copilot-instructions.md', '.opencode/agents/a.md', 'src/plugins/a.js'];
    const { root } = makeRepository(
      Object.fromEntries([...runs, ...stays].map((path) => [path, ''])),
    );
    symlinkSync('../src/plugins', join(root, '.opencode/plugin'));

    const { said } = await attempt(root, 'find . -name .git -prune -o ! -type d -printf "%P\\n"');
    assert.deepEqual(said.split('\n\n')[0].split('\n').sort(), stays);
  });

  it('leaves out a file that lost code to a comment, or no longer parses', async () => {
    const { root } = makeRepository({ 'a.js': 'a();\nb();\n', 'b.json': '[]', 'c.js': '' });
    const { files, said } = await attempt(
      root,
      `printf 'a();\\n// wie zuvor\\n' > a.js; echo '[' > b.json; echo 'c();' > c.js`,
    );
    assert.deepEqual(files, { 'c.js': 'c();\n' });
    assert.match(
      said,
      /"a.js" was left out.*stands in for code[^]*"b.json" was left out.*no longer parses/,
    );
  });

  it('leaves out a flood of files and takes the rest, and caps a flood of output', async () => {
    const { root } = makeRepository({ 'a.js': '' });
    const { files, said } = await attempt(
      root,
      'echo 1 | tee a.js b.js; seq 301 | xargs touch; seq 100000',
    );
    assert.deepEqual(files, { 'a.js': '1\n', 'b.js': '1\n' });
    assert.match(said, /With 301 files more .* its limit of 300 files/);
    assert.ok(said.length < 140_000 && said.includes('\n100000'));
  });

  it('tells giving up from doing nothing', async () => {
    const { root } = makeRepository({ 'a.js': '' });
    const [quitter, echo] = [
      await attempt(root, 'echo "GIVE UP: no spec"'),
      await attempt(root, 'cat'),
    ];
    assert.deepEqual(quitter.writing, { kind: 'gave-up', reason: 'no spec' });
    assert.deepEqual(
      [echo.writing.kind, echo.writing.why],
      ['nothing', 'The agent changed nothing.'],
    );
  });
});
