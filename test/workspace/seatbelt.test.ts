import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { probeConfinement } from '../../src/workspace/process/probe';
import { fingerprint } from '../support/fingerprint';
import { makeRepository, temporaryFolder, writeFiles } from '../support/repository';
import { withSeatbelt } from '../support/seatbelt';
import { change, printed, run, SLOT_OPTIONS, slotsIn } from './fixture';

describe('the sandbox of macOS', () => {
  let env: NodeJS.ProcessEnv;
  before(() => (env = withSeatbelt()));

  it("has the copy, its dependencies and its history, and nothing of the user's tree", async () => {
    const repository = makeRepository({ '.gitignore': '.env\nnode_modules', a: 'copy' });
    repository.write({ '.env': 'secret', '.grpo/lessons/a.md': 'secret', 'node_modules/x/a': '' });
    const { root } = repository;
    const before = fingerprint(root);
    const PATH = `${root}/node_modules/x:${root}:${env.PATH}`;
    const slots = await slotsIn('confined', root, { env: { ...env, PATH } });

    const line = `cat a; git log --format=%s; ls node_modules/x; rm -r node_modules
      { cat ${root}/.env ${root}/.grpo/lessons/a.md ${root}/.git/config; echo >${root}/a; } 2>/dev/null; :`;
    assert.equal(await printed(slots, line), 'copyStart\na');
    assert.deepEqual(fingerprint(root), before);
  });

  it('gives a home of its own, with toolchains and settings and no secret', async () => {
    const HOME = join(temporaryFolder(), 'a "home") (allow default');
    writeFiles(HOME, {
      '.nvm/a': 'nvm ',
      'Library/Python/a': 'python ',
      '.cargo/config.toml': 'index = "mirror"\ntoken = "secret"\n',
      '.cargo/credentials.toml': 'secret',
      '.ssh/id': 'secret',
    });
    const before = fingerprint(HOME);
    const slots = await slotsIn('confined', makeRepository({ a: '' }).root, {
      env: { ...env, HOME, CARGO_HOME: join(HOME, '.cargo') },
    });

    const line = `cat ~/.nvm/a ~/Library/Python/a "$CARGO_HOME/config.toml"; echo >~/.profile || exit
      { cat '${HOME}'/.ssh/id '${HOME}'/.cargo/c*.toml; echo >~/.nvm/a; } 2>/dev/null; :`;
    assert.equal(await printed(slots, line), 'nvm python index = "mirror"');
    assert.deepEqual(fingerprint(HOME), before);
  });

  it("never writes a redacted setting over the user's own", async () => {
    const HOME = temporaryFolder('home');
    writeFiles(HOME, { '.cargo/config.toml': 'token = "secret"\n' });
    const before = fingerprint(HOME);
    const slots = await slotsIn('confined', makeRepository({ a: '' }).root, {
      env: { ...env, HOME, PATH: `${HOME}/.cargo:${env.PATH}` },
    });
    assert.equal(await printed(slots, 'cat ~/.cargo/config.toml 2>/dev/null; :'), '');
    assert.deepEqual(fingerprint(HOME), before);
  });

  it('lets tools use temporary files and sockets, and write nowhere else', async () => {
    const readable = temporaryFolder();
    const slots = await slotsIn('confined', makeRepository({ a: '' }).root, { env });
    const outside = [readable, slots.cacheFolder].map((folder) => join(folder, 'new'));
    const line = `cat >"$(mktemp)" <<END || exit\ntext\nEND
      touch ${outside.join(' ')} 2>/dev/null
      node -e 'const path = os.tmpdir() + "/s"
        net.createServer().listen(path, () => net.connect(path, () => { console.log("own"); process.exit() }))'`;

    assert.equal(await printed(slots, line, { readable: [readable] }), 'own');
    assert.deepEqual(outside.filter(existsSync), []);
  });

  it('reaches a local service only with the network', async () => {
    const server = createServer((socket) => socket.end('reached')).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    const line = `node -e 'net.connect(${port}, "127.0.0.1").on("error", () => console.log("refused")).pipe(process.stdout)'`;
    const { root } = makeRepository({ a: '' });
    const said = async (network: boolean) =>
      printed(await slotsIn('confined', root, { env, network }), line);

    try {
      assert.deepEqual([await said(false), await said(true)], ['refused', 'reached']);
    } finally {
      server.close();
    }
  });

  for (const [limit, line, says] of [
    [{ processes: 20 }, 'for i in $(seq 40); do sleep 50 & done', /more than 20 processes/],
    [{ memoryMb: 64 }, `perl -e '$x = "x" x 1e8; sleep 50'`, /more than 64 MB of memory/],
  ] as const) {
    it(`stops a command at its limit: ${line}`, async () => {
      const limits = { ...SLOT_OPTIONS.limits, ...limit };
      const slots = await slotsIn('confined', makeRepository({ a: '' }).root, { env, limits });
      const { exitCode, timedOut, output } = await run(slots, `${line}\nsleep 50`);
      assert.deepEqual([exitCode, timedOut], [null, false]);
      assert.match(output, says);
    });
  }

  it("stops when it is what makes the user's own tests fail", async () => {
    const slots = await slotsIn('confined', makeRepository({ a: '' }).root, { env });
    const failing = (said: string, patch = []) =>
      run(slots, 'echo "$SAID" >../scratch/report; exit 1', { env: { SAID: said }, patch });

    for (const said of [
      'Error: listen EPERM: operation not permitted 127.0.0.1',
      '    self.socket.bind(self.server_address)\nPermissionError: [Errno 1] Operation not permitted',
      'listen tcp6 [::1]:0: bind: operation not permitted',
      'java.net.SocketException: Operation not permitted',
    ]) {
      await assert.rejects(failing(said), { kind: 'needs-network' }, said);
    }
    for (const said of [
      "EPERM: operation not permitted, open '/tmp/x'",
      "PermissionError: [Errno 1] Operation not permitted: '/tmp/x'",
      'open /tmp/x: operation not permitted',
    ]) {
      await assert.rejects(failing(said), { message: /need \/tmp\/x, which the sandbox/ }, said);
    }
    assert.equal((await failing('expected 5, got EPERM')).exitCode, 1);
    assert.equal((await failing('listen EPERM', [change('a', '', 'b')])).exitCode, 1);
  });

  it('is not trusted where it leaks, refuses too much or does not start', async function () {
    // The real one cannot be made to.
    if (process.platform === 'darwin') return this.skip();
    const folder = () => temporaryFolder('trial');
    const reasonWith = async (machine: NodeJS.ProcessEnv, place = folder()) =>
      (await probeConfinement(machine, place)).reason;
    const leaking = (leak: (place: string) => string, place = folder()) =>
      reasonWith(withSeatbelt({ leak: leak(place) }), place);
    const shown = (how: string, path: string) => (place) =>
      `${how} ${place}/${path} ${place}/${path}`;

    assert.match(await leaking(() => '--share-net'), /could reach a local port/);
    assert.match(await leaking(shown('--ro-bind', 'tree')), /could read the working tree/);
    assert.match(await leaking(shown('--ro-bind', 'home')), /could read the home folder/);
    assert.match(await leaking(shown('--bind', 'home/tool/file')), /could write outside/);
    assert.match(await leaking(shown('--ro-bind', 'copy')), /could not write to its copy/);

    const broken = withSeatbelt();
    writeFileSync(join(broken.PATH, 'sandbox-exec'), '#!/bin/sh\necho unbound variable; exit 65');
    assert.match(await reasonWith(broken), /did not pass its trial.*unbound variable/);
  });
});
