/** The server's end of the editor's own models: each completion is a request to the extension. */
import { CancellationTokenSource, type Connection } from 'vscode-languageserver/node';
import { unlessAborted } from '../../../base/abort';
import type {
  EditorFailure,
  EditorModel,
  EditorModels,
} from '../../../models/editor/editor-models';
import {
  COMPLETION,
  COMPLETION_TEXT,
  EDITOR_MODELS,
  type CompletionRequest,
  type CompletionText,
} from '../protocol/editor-models';

export function borrowEditorModels(connection: Connection): EditorModels {
  const listeners = new Map<number, (piece: CompletionText) => void>();
  let lastId = 0;

  connection.onNotification(COMPLETION_TEXT, (piece: CompletionText) =>
    listeners.get(piece.id)?.(piece),
  );

  return {
    list: (signal) => unlessAborted(connection.sendRequest<EditorModel[]>(EDITOR_MODELS), signal),

    async send(request, { signal, onText, onCall }) {
      const message: CompletionRequest = { ...request, id: ++lastId };
      const source = new CancellationTokenSource();
      listeners.set(message.id, ({ text, call }) => (call ? onCall(call) : onText(text)));
      try {
        const end = connection.sendRequest<EditorFailure | null>(COMPLETION, message, source.token);
        return await unlessAborted(end, signal);
      } finally {
        listeners.delete(message.id);
        if (signal.aborted) source.cancel();
        source.dispose();
      }
    },
  };
}
