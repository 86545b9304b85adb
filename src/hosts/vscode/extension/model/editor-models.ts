/** Lends the server the editor's own models, through the Language Model API. */
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  COMPLETION,
  COMPLETION_TEXT,
  EDITOR_MODELS,
  type CompletionRequest,
  type CompletionText,
} from '../../protocol/editor-models';
import type { EditorFailure, EditorModel, EditorRequest } from '../../protocol/values';

export const EDITOR_PREFIX = 'editor:';

const JUSTIFICATION =
  'GRPO Lessons sends your task and the code it concerns, and makes several requests for each task.';

/** By the `code` of a `LanguageModelError`. */
const FAILURES: Partial<Record<string, EditorFailure['kind']>> = {
  NoPermissions: 'no-consent',
  Blocked: 'blocked',
  NotFound: 'gone',
};

export async function listEditorModels(): Promise<EditorModel[]> {
  return (await vscode.lm.selectChatModels()).map((model) => ({
    name: nameOf(model),
    label: model.name,
    maxInputTokens: model.maxInputTokens,
  }));
}

export function lendEditorModels(client: LanguageClient): void {
  client.onRequest(EDITOR_MODELS, listEditorModels);
  client.onRequest(COMPLETION, (request: CompletionRequest, token: vscode.CancellationToken) => {
    const onText = (text: string): Promise<void> =>
      client.sendNotification(COMPLETION_TEXT, { id: request.id, text } satisfies CompletionText);
    return complete(request, { token, onText });
  });
}

async function complete(
  { model: name, messages, temperature }: EditorRequest,
  { token, onText }: { token: vscode.CancellationToken; onText: (text: string) => Promise<void> },
): Promise<EditorFailure | null> {
  // A source of our own, so that the request also ends when the server has died.
  const source = new vscode.CancellationTokenSource();
  const following = token.onCancellationRequested(() => source.cancel());
  try {
    const [vendor] = name.slice(EDITOR_PREFIX.length).split('/');
    const offered = await vscode.lm.selectChatModels({ vendor });
    const model = offered.find((one) => nameOf(one) === name);
    if (!model) return { kind: 'gone', message: name };
    if (token.isCancellationRequested) return null;

    const modelOptions = temperature === undefined ? {} : { temperature };
    const options = { justification: JUSTIFICATION, modelOptions };
    const response = await model.sendRequest(messages.map(toChatMessage), options, source.token);
    for await (const part of response.stream) {
      // Before VS Code 1.127 a provider never hears of a cancellation, and writes on.
      if (token.isCancellationRequested) break;
      await onText(part instanceof vscode.LanguageModelTextPart ? part.value : '');
    }
    return null;
  } catch (error) {
    source.cancel();
    return failureOf(error);
  } finally {
    following.dispose();
    source.dispose();
  }
}

function nameOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${EDITOR_PREFIX}${vendor}/${id}`;
}

/** The API has no system role, so the rules go as the user's first message. */
function toChatMessage({
  role,
  content,
}: EditorRequest['messages'][number]): vscode.LanguageModelChatMessage {
  return role === 'assistant'
    ? vscode.LanguageModelChatMessage.Assistant(content)
    : vscode.LanguageModelChatMessage.User(content);
}

function failureOf(error: unknown): EditorFailure {
  if (!(error instanceof Error)) return { kind: 'other', message: String(error) };
  const code = 'code' in error ? String(error.code) : '';
  return { kind: FAILURES[code] ?? 'other', message: error.message || error.name };
}
