/** Calls to the language server, which starts when it is first needed and again after a crash. */
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import type { Confirm } from '../protocol/confirmation';
import { ProblemError, UNTRUSTED } from '../protocol/problem';
import type * as protocol from '../protocol/server';
import { ACCESS, CALL, EVENT, QUESTION } from '../protocol/server';
import type { EngineEvent } from '../protocol/values';
import { askForAccess } from './access-dialog';
import { allowsTests } from './consent';
import { crashed, createCrashCount, reportCrashLoop } from './crashes';
import { confirmInDialog } from './dialog';
import { confirmDownload } from './model/download';
import { lendEditorModels } from './model/editor-models';
import { readKey } from './model/keys';
import { readSettings } from './settings';

export interface Server {
  /** Throws a `ProblemError`, or a `CancellationError` once a cancelled call has wound down. */
  readonly call: <Name extends protocol.CallName>(
    name: Name,
    params: protocol.Params<Name>,
    options?: CallOptions,
  ) => Promise<protocol.Result<Name>>;
  /** Starts it for its diagnostics and lenses, unless it keeps crashing. */
  readonly wake: () => void;
  readonly processId: () => number | undefined;
  /** Whether the window is closing. */
  readonly stopped: () => boolean;
  readonly stop: () => Promise<void>;
}

export interface CallOptions {
  readonly folder?: vscode.WorkspaceFolder;
  readonly token?: vscode.CancellationToken;
  readonly onEvent?: (event: EngineEvent) => void;
  readonly answers?: Partial<Answers>;
  /** In place of a dialog. */
  readonly confirm?: Confirm;
}

type Answers = {
  [Name in protocol.QuestionName]: (
    subject: protocol.Subject<Name>,
  ) => Promise<protocol.Answer<Name>>;
};

export function createServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Server {
  const underWay = new Map<number, CallOptions>();
  const crashes = createCrashCount();
  let starting: Promise<LanguageClient> | undefined;
  let running: LanguageClient | undefined;
  let stopped = false;
  let lastId = 0;

  function forget(): void {
    starting = running = undefined;
  }

  function wake(): void {
    if (stopped || starting || crashes.tooMany()) return;
    starting = start();
    starting.catch((error) => {
      log.error('The server did not start:', error);
      if (!running) forget();
    });
  }

  function onClosed(): void {
    const wasRunning = running !== undefined;
    forget();
    if (stopped) return;
    crashes.add();
    log.error('The server stopped unexpectedly.');
    if (wasRunning) wake();
    // A call that was under way has its own message.
    if (crashes.tooMany() && underWay.size === 0) void reportCrashLoop(log);
  }

  async function start(): Promise<LanguageClient> {
    // The client library is a bundle of its own, so that activation does not pay for loading it.
    const { createClient } = await import('./client');
    const client = createClient({ context, log, onClosed });
    client.onNotification(EVENT, ({ call, event }: protocol.CallEvent) =>
      underWay.get(call)?.onEvent?.(event),
    );
    client.onRequest(QUESTION, answer);
    lendEditorModels(client);
    await client.start();
    log.info(`Started the server as process ${client.serverProcess?.pid}.`);
    return (running = client);
  }

  function answer<Name extends protocol.QuestionName>(
    question: protocol.Question<Name>,
  ): Promise<protocol.Answer<Name>> {
    const { folder, answers: own, confirm = confirmInDialog } = underWay.get(question.call) ?? {};
    const answers: Partial<Answers> = {
      key: (origin) => readKey(context, origin),
      grantAccess: (request) => askForAccess(request, confirm),
      confirmDownload: (download) => confirmDownload(download, confirm),
      allowTests: folder && ((recipe) => allowsTests({ context, log }, folder, recipe, confirm)),
      ...own,
    };
    const respond = answers[question.name];
    if (!respond) throw new Error(`This call cannot answer ${question.name}.`);
    return respond(question.subject);
  }

  async function send<Value>(
    call: protocol.Call,
    options: CallOptions,
  ): Promise<protocol.Reply<Value>> {
    underWay.set(call.id, options);
    const started = (starting ??= start());
    try {
      const client = await started;
      if (options.token?.isCancellationRequested) return { kind: 'cancelled' };
      return await (options.token
        ? client.sendRequest<protocol.Reply<Value>>(CALL, call, options.token)
        : client.sendRequest<protocol.Reply<Value>>(CALL, call));
    } catch (error) {
      // The server answers every call, even one that fails, so this is the connection's failure.
      if (stopped) return { kind: 'cancelled' };
      log.error(`The server did not answer ${call.name}:`, error);
      if (!running && starting === started) forget();
      return { kind: 'failed', problem: crashed(call.name, options.folder) };
    } finally {
      underWay.delete(call.id);
    }
  }

  return {
    async call(name, params, options = {}) {
      // Any extension can run our commands, hidden or not, so trust is checked at this one door.
      if (ACCESS[name] === 'trusted' && !vscode.workspace.isTrusted) {
        throw new ProblemError(UNTRUSTED);
      }
      if (stopped) throw new vscode.CancellationError();

      const { folder } = options;
      const root = folder?.uri.fsPath ?? null;
      const call = { id: ++lastId, name, params, root, settings: readSettings(folder) };
      const reply = await send<protocol.Result<typeof name>>(call, options);

      if (reply.kind === 'done') return reply.value;
      if (reply.kind === 'cancelled') throw new vscode.CancellationError();
      throw new ProblemError(reply.problem);
    },
    wake,
    processId: () => running?.serverProcess?.pid,
    stopped: () => stopped,
    async stop() {
      stopped = true;
      await running?.stop();
    },
  };
}
