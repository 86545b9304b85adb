import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { connect as dial, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { answer, CHAT, closeAll, closeLater, connect, fault, serve } from './mock-server';

/** A proxy that joins every tunnel to one port on loopback, or refuses it when there is none. */
async function startProxy(port?: number) {
  const { server, origin } = await serve({});
  const tunnels: string[] = [];
  server.on('connect', (request, socket) => {
    tunnels.push(`${request.url} ${request.headers['proxy-authorization'] ?? ''}`.trim());
    socket.on('error', () => socket.destroy());
    if (!port) return socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    const target = dial(port, '127.0.0.1').on('error', () => socket.destroy());
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(target).pipe(socket);
    closeLater({ close: () => [socket.destroy(), target.destroy()] });
  });
  return { origin, tunnels };
}

async function startSelfSigned() {
  const folder = mkdtempSync(join(tmpdir(), 'grpo-certificate-'));
  closeLater({ close: () => rmSync(folder, { recursive: true }) });
  const command =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=model.test -keyout key -out cert';
  execFileSync('openssl', command.split(' '), { cwd: folder, stdio: 'ignore' });
  const server = createServer({
    key: readFileSync(join(folder, 'key')),
    cert: readFileSync(join(folder, 'cert')),
  });
  await once(closeLater(server).listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

describe('behind a proxy', () => {
  afterEach(closeAll);

  it('a remote endpoint is reached through it, with its credentials', async () => {
    const { port } = await serve({ [CHAT]: (response) => answer(response) });
    const proxy = await startProxy(port);
    const env = { HTTP_PROXY: proxy.origin.replace('//', '//me:pw@') };
    const { ask } = await connect({ baseUrl: 'http://model.test/v1' }, env);
    assert.equal((await ask()).text, 'Done.');
    assert.equal(proxy.tunnels[0], `model.test:80 Basic ${btoa('me:pw')}`);
  });

  it('loopback is reached directly', async () => {
    const { baseUrl } = await serve({ [CHAT]: (response) => answer(response) });
    const proxy = await startProxy();
    await (await connect({ baseUrl }, { HTTP_PROXY: proxy.origin })).ask();
    assert.deepEqual(proxy.tunnels, []);
  });

  it("the proxy's refusal is shown", async () => {
    const env = { HTTPS_PROXY: (await startProxy()).origin };
    await assert.rejects(
      connect({ baseUrl: 'https://model.test/v1' }, env),
      fault('endpoint', /407/),
    );
  });

  it('an untrusted certificate is named, with the way to trust it', async () => {
    const env = { HTTPS_PROXY: (await startProxy(await startSelfSigned())).origin };
    await assert.rejects(
      connect({ baseUrl: 'https://model.test/v1' }, env),
      fault('endpoint', /self.signed certificate.*NODE_EXTRA_CA_CERTS/),
    );
  });
});
