/** Carries calls from the connection to their handlers, and events and questions back. */
import type { CancellationToken, Connection } from 'vscode-languageserver/node';
import { unlessAborted } from '../../../base/abort';
import { Fault } from '../../../base/fault';
import type { ModelSettings } from '../../../models/settings';
import { Interruption } from '../../../solve/runs/run-status';
import type { Host } from '../../../training/ports';
import { ProblemError, unexpected, type Problem } from '../protocol/problem';
import {
  CALL,
  EVENT,
  QUESTION,
  type Answer,
  type Call,
  type CallEvent,
  type Question,
  type Reply,
} from '../protocol/server';
import type { OnBaseline } from './admission';
import { borrowEditorModels } from './editor-models';
import { handle } from './handlers';
import type { Language } from './language/language';
import { createScope, type Ask } from './scope';

export function serveCalls(
  connection: Connection,
  environment: ModelSettings,
  language: Language,
): { stop: () => Promise<void> } {
  const underWay = new Map<AbortController, Promise<unknown>>();
  const editor = borrowEditorModels(connection);

  connection.onRequest(CALL, (call: Call, token: CancellationToken) => {
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    if (token.isCancellationRequested) controller.abort();

    const reply = answer(call, controller.signal).finally(() => underWay.delete(controller));
    underWay.set(controller, reply);
    return reply;
  });

  async function answer(call: Call, signal: AbortSignal): Promise<Reply<unknown>> {
    const ask: Ask = (name, subject) => {
      const question: Question = { call: call.id, name, subject };
      return unlessAborted(connection.sendRequest<Answer<typeof name>>(QUESTION, question), signal);
    };
    const host: Host = {
      signal,
      emit: (event) => void notify({ call: call.id, event }),
      confirmDownload: (download) => ask('confirmDownload', download),
      chooseTargets: (choice) => ask('chooseTargets', choice),
      confirmEstimate: (estimate) => ask('confirmEstimate', estimate),
      offerTests: () => ask('offerTests', null),
      reviewTests: async (draft) => (await ask('reviewTests', draft)) ?? undefined,
    };

    const onBaseline: OnBaseline = (run) => language.sawBaseline(call, run);

    try {
      const scope = createScope({ call, host, ask, editor, environment, onBaseline });
      return { kind: 'done', value: await handle(call, scope) };
    } catch (error) {
      return signal.aborted ? { kind: 'cancelled' } : { kind: 'failed', problem: problemOf(error) };
    } finally {
      language.sawCall(call);
    }
  }

  async function notify(event: CallEvent): Promise<void> {
    try {
      await connection.sendNotification(EVENT, event);
    } catch {
      // The editor has gone, and the call is being stopped.
    }
  }

  return {
    async stop() {
      const reason = new Interruption('The editor has gone.');
      for (const controller of underWay.keys()) controller.abort(reason);
      await Promise.allSettled(underWay.values());
    },
  };
}

function problemOf(error: unknown): Problem {
  if (error instanceof Fault)
    return { kind: error.kind, message: error.message, remedies: error.remedies };
  if (error instanceof ProblemError) return error.problem;
  // Standard error goes to the extension's log.
  console.error(error);
  return unexpected(error);
}
