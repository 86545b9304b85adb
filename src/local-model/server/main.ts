/** The process that runs the built-in model. A crash of the native code then costs only itself. */
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../../base/fault';
import { createChatServer } from './chat-server';
import { loadLlama } from './llama';
import type { Start, Started } from './messages';

async function serve(start: Start): Promise<Started> {
  try {
    const llama = await loadLlama(start);
    const server = createChatServer(llama, start.token);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return {
      kind: 'listening',
      port: (server.address() as AddressInfo).port,
      window: llama.window,
    };
  } catch (error) {
    return { kind: 'failed', message: messageOf(error) };
  }
}

// The channel closes however the parent ends. A plain exit would wait for the native threads.
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.once(
  'message',
  (start: Start) => void serve(start).then((started) => process.send?.(started)),
);
