import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer, type AddressInfo, type Server } from 'node:net';
import { dirname, join } from 'node:path';
import { fingerprint } from '../support/fingerprint';
import { makeRepository, temporaryFolder, writeFiles } from '../support/repository';
import {
  inOtherProcess,
  NEVER,
  open,
  pathWith,
  printed,
  run,
  SLOT_OPTIONS,
  slotsIn,
} from './fixture';

const connect = (address: string) =>
  `node -e 'net.connect(${address}).on("data", (d) => console.log(String(d))).on("error", () => console.log("refused"))'`;

describe('confinement', () => {
  const servers: Server[] = [];
  /** Temporary folders are hidden anyway, so some cases need a folder that can be seen. */
  let inSight: string;

  async function listen(address: object) {
    const server = createServer((socket) => socket.end('reached')).listen(address);
    servers.push(server);
    await once(server, 'listening');
    return server.address() as AddressInfo;
  }

  before(() => {
    inSight = mkdtempSync(join(process.cwd(), '.confinement-test-'));
    writeFiles(inSight, { '.gitignore': '*' });
  });
  after(() => {
    for (const server of servers) server.close();
    rmSync(inSight, { recursive: true });
  });

  it("shows the slot at the repository's own path, and shares scratch and kept", async () => {
    const repository = makeRepository({ '.gitignore': '.env', 'app/a': '' });
    repository.write({ '.env': 'secret' });
    const root = join(repository.root, 'app');
    const slots = await slotsIn('confined', root);

    for (const expected of ['x\n', 'x\nx\n']) {
      await slots.withSlot([], NEVER, async (slot) => {
        const line = `pwd; ls -A ..; echo x | tee -a ${slot.scratch}/f ${slot.kept}/f > f`;
        const { output } = await slot.run({ line, folder: '.', timeoutMs: 60_000 });
        assert.equal(output, `${root}\n.git\n.gitignore\napp\n`);
        assert.equal(slot.visibleRoot, root);
        const read = (folder: string) => readFileSync(join(folder, 'f'), 'utf8');
        assert.deepEqual([slot.root, slot.scratch, slot.kept].map(read), ['x\n', 'x\n', expected]);
      });
    }
  });

  it('allows only its own loopback, unless the network is asked for', async () => {
    const { port } = await listen({ port: 0, host: '127.0.0.1' });
    const { root } = makeRepository({ a: '' });
    const slots = await slotsIn('confined', root);
    const line = connect(`${port}, "127.0.0.1"`);
    const own = `node -e 'const s = net.createServer((c) => { c.end(); s.close() })
      .listen(${port}, "127.0.0.1", () => net.connect(${port}, "127.0.0.1", () => console.log("own")))'`;

    assert.equal(await printed(slots, line), 'refused');
    assert.equal(await printed(slots, own), 'own');
    assert.equal(
      await printed(await slotsIn('confined', root, { network: true }), line),
      'reached',
    );
  });

  it('hides sockets, even in a folder that can be read', async () => {
    const [hidden, readable] = [temporaryFolder(), temporaryFolder()];
    const { root } = makeRepository({ a: '' });
    const [confined, unconfined] = [
      await slotsIn('confined', root),
      await slotsIn('unconfined', root),
    ];

    for (const path of [join(hidden, 's'), join(readable, 's')]) {
      await listen({ path });
      assert.equal(await printed(unconfined, connect(`"${path}"`)), 'reached');
      assert.equal(
        await printed(confined, connect(`"${path}"`), { readable: [readable] }),
        'refused',
      );
    }
  });

  for (const mode of ['confined', 'confined without overlays'] as const) {
    it(`hides the home folder but for its toolchains, ${mode}`, async () => {
      const home = join(inSight, mode.replaceAll(' ', '-'));
      const shown = [
        ...['.nvm/versions/v20/lib/a', '.pyenv/versions/3/a', '.cargo/registry/a', '.rustup/a'],
        ...[
          'go/pkg/mod/a',
          '.m2/repository/a',
          'tool/lib/a',
          '.docker/bin/a',
          'my jdk/release',
          'tools/node_modules/pnpm/dist/a',
        ],
      ];
      const secret = [
        ...[
          '.ssh/id',
          '.npmrc',
          '.cargo/credentials.toml',
          '.docker/config.json',
          'tool/etc/npmrc',
        ],
        ...['.local/share/keyrings/a', '.gradle/gradle.properties', 'project/.env'],
      ];
      writeFiles(home, {
        ...Object.fromEntries(shown.map((path) => [path, 'shown\n'])),
        ...Object.fromEntries(secret.map((path) => [path, 'secret\n'])),
        ...{
          'tool/bin/a': '',
          'tools/node_modules/.bin/a': '',
          '.local/bin/a': '',
          '.local/lib/a': '',
        },
        '.cargo/config.toml':
          '[registries.team]\nindex = "https://me:secret@shown"\ntoken = "secret"\n',
        '.m2/settings.xml':
          '<servers><server><value>secret</value></server></servers><id>shown</id>\n',
      });
      const before = fingerprint(home);
      const PATH = ['tool/bin', 'tools/node_modules/.bin', '.docker/bin', '.local/bin', '.'].map(
        (path) => join(home, path),
      );
      const env = {
        HOME: home,
        JAVA_HOME: `${home}/my jdk`,
        PATH: [...PATH, process.env.PATH].join(':'),
      };
      const slots = await slotsIn(mode, makeRepository({ a: '' }).root, { env });

      const seen = await printed(slots, 'find ~ -type f -exec cat {} +');
      assert.doesNotMatch(seen, /secret/);
      assert.equal(seen.match(/shown/g)?.length, shown.length + 2);
      await run(slots, 'echo > ~/.profile; rm -rf ~/.nvm ~/.m2 ~/.cargo ~/go ~/tool');
      assert.deepEqual(fingerprint(home), before);
    });
  }

  it('lets nothing be written outside the slot', async () => {
    const [readable, hidden] = [temporaryFolder(), temporaryFolder()];
    const slots = await slotsIn('confined', makeRepository({ a: '' }).root);
    const files = [inSight, readable, hidden, slots.cacheFolder].map((folder) =>
      join(folder, 'new'),
    );
    const line = `grep CapEff /proc/self/status; touch ${files.join(' ')} 2>/dev/null`;

    const { output } = await run(slots, line, { readable: [readable] });
    assert.match(output, /^CapEff:\s+0+\n$/);
    assert.deepEqual(files.filter(existsSync), []);
  });

  it("hides a linked worktree's main checkout, and what a committed link leads to", async () => {
    const main = makeRepository({ a: '' }, join(inSight, 'main'));
    const [root, secrets] = [join(temporaryFolder(), 'linked'), temporaryFolder()];
    main.git('worktree', 'add', '--quiet', root);
    writeFiles(secrets, { id: 'secret' });
    writeFiles(root, { 'node_modules/x/index.js': '', 'sub/a': '' });
    symlinkSync(secrets, join(root, 'node_modules/y'));
    symlinkSync(secrets, join(root, 'sub/node_modules'));

    const line = `cat ${main.root}/.git/HEAD node_modules/y/id sub/node_modules/id 2>/dev/null; :`;
    assert.equal(await printed(await slotsIn('confined', root), line), '');
  });

  for (const [limit, line, says] of [
    [{ processes: 20 }, 'for i in $(seq 40); do (sleep 50 &); done', /more than 20 processes/],
    [{ filesMb: 20 }, 'head -c 30M /dev/zero > /tmp/x', /more than 20 MB of files/],
    [{ filesMb: 20 }, 'head -c 15M /dev/zero | tee /dev/shm/x > "$HOME/x"', /20 MB of files/],
    [{ filesMb: 20 }, 'head -c 200M /dev/zero > x', /more than 20 MB of files/],
    [{ memoryMb: 32 }, 'head -c 60M /dev/zero > /tmp/x', /more than 32 MB of memory/],
  ] as const) {
    it(`stops a command at its limit: ${line}`, async () => {
      const limits = { ...SLOT_OPTIONS.limits, ...limit };
      const slots = await slotsIn('confined', makeRepository({ a: '' }).root, { limits });
      const { exitCode, timedOut, output } = await run(slots, `${line}; sleep 50`);
      assert.deepEqual([exitCode, timedOut], [null, false]);
      assert.match(output, says);
      assert.equal(
        await printed(slots, 'head -c 5M /dev/zero > /tmp/x; sleep 0.3; echo fine'),
        'fine',
      );
    });
  }

  it('works for an ordinary user', async function () {
    // For anyone but root, every other test shows it.
    if (process.getuid?.() !== 0) return this.skip();
    const folder = temporaryFolder();
    chmodSync(dirname(folder), 0o755);
    const repository = makeRepository({ a: 'a', closed: '' }, join(folder, 'repository'));
    repository.write({ 'node_modules/x/index.js': 'x', 'home/a': '' });
    chmodSync(join(repository.root, 'closed'), 0);
    execFileSync('chown', ['-R', '65534:65534', folder]);

    const env = { PATH: '/usr/local/bin:/usr/bin:/bin', HOME: join(folder, 'home') };
    const line =
      'cat a node_modules/x/index.js && rm -r node_modules/x && mkdir -p d/e && chmod 0 d .';
    const other = inOtherProcess(
      { root: repository.root, cacheFolder: join(folder, 'cache'), env },
      `const { deepEqual } = await import('node:assert/strict');
       process.chdir('/'); process.setgid(65534); process.setuid(65534);
       const options = ${JSON.stringify({ ...SLOT_OPTIONS, confine: true })};
       const slots = await workspace.openSlots(await workspace.snapshot({}), options);
       deepEqual(slots.confinement.kind, 'confined');
       for (const loan of [1, 2]) {
         const result = await slots.withSlot([], new AbortController().signal, (slot) =>
           slot.run({ line: '${line}', folder: '.', timeoutMs: 60000 }));
         deepEqual([result.exitCode, result.output], [0, 'ax']);
       }`,
    );
    assert.deepEqual(await once(other, 'exit'), [0, null]);
  });

  it('says why a run is unconfined', async () => {
    const { root } = makeRepository({ a: '' });
    const reason = async (PATH: string, confine = true) =>
      JSON.stringify((await open(root, { env: { PATH } }).slots({ confine })).confinement);
    const PATH = pathWith('git');

    assert.match(await reason(PATH, false), /unconfined.*turned off/);
    assert.match(await reason(PATH), /unconfined.*Install the \\"bubblewrap\\" package/);
    const refusing = '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1';
    writeFileSync(join(PATH, 'bwrap'), refusing, { mode: 0o755 });
    assert.match(await reason(PATH), /unconfined.*No permissions.*user namespaces/);
  });

  it('tells a failure to start from a failing command', async () => {
    const repository = makeRepository({ a: '' });
    repository.write({ 'node_modules/x/index.js': '' });
    const slots = await slotsIn('confined', repository.root);
    rmSync(join(repository.root, 'node_modules'), { recursive: true });
    await assert.rejects(run(slots, 'true'), { kind: 'tests', message: /could not be started/ });
  });
});
