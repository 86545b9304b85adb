/** Plays the extension's part against the built server, over its real connection. */
import { fork } from 'node:child_process';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  CancellationToken,
  createMessageConnection,
  IPCMessageReader,
  IPCMessageWriter,
} from 'vscode-languageserver/node';
import {
  CALL,
  QUESTION,
  type Question,
  type Reply,
} from '../../../../src/hosts/vscode/protocol/server';
import { cleanEnvironment, CLI } from '../../../support/cli';

export type Editor = Awaited<ReturnType<typeof startEditor>>;

export async function startEditor(root: string, { env = cleanEnvironment() } = {}) {
  const server = fork(join(dirname(CLI), 'server.js'), ['--node-ipc'], { env, execArgv: [] });
  const connection = createMessageConnection(
    new IPCMessageReader(server),
    new IPCMessageWriter(server),
  );
  const answers: Record<string, (subject) => unknown> = { key: () => null };
  connection.onRequest(QUESTION, ({ name, subject }: Question) => answers[name](subject));
  connection.onRequest('workspace/codeLens/refresh', () => null);
  connection.onRequest('workspace/inlayHint/refresh', () => null);
  connection.listen();

  const uriOf = (path: string) => pathToFileURL(join(root, path)).href;
  const folders = [{ uri: pathToFileURL(root).href, root, lessonLens: true }];
  const initializationOptions = { trusted: true, folders };
  await connection.sendRequest('initialize', { capabilities: {}, initializationOptions });

  let lastId = 0;
  return {
    answers,
    pid: server.pid,
    call: (name: string, params: unknown, settings = {}, token = CancellationToken.None) =>
      connection.sendRequest<Reply<unknown>>(
        CALL,
        { id: ++lastId, name, params, root, settings },
        token,
      ),

    async lenses(path: string, text: string) {
      const textDocument = { uri: uriOf(path), languageId: 'plaintext', version: 1, text };
      await connection.sendNotification('textDocument/didOpen', { textDocument });
      return connection.sendRequest<{ range; command }[]>('textDocument/codeLens', {
        textDocument,
      });
    },

    async close() {
      await connection.sendRequest('shutdown');
      connection.dispose();
      server.kill();
    },
  };
}
