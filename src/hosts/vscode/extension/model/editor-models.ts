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
import type { EditorFailure, EditorModel, EditorRequest, ToolCall } from '../../protocol/values';

export const EDITOR_PREFIX = 'editor:';

const JUSTIFICATION =
  'GRPO Lessons sends your task and the code it concerns, and makes several requests for each task.';

/** By the `code` of a `LanguageModelError`, or the `name` of one of Copilot's errors. */
const FAILURES: Partial<Record<string, EditorFailure['kind']>> = {
  NoPermissions: 'no-consent',
  Blocked: 'blocked',
  NotFound: 'gone',
  ChatQuotaExceeded: 'blocked',
  ChatRateLimited: 'rate-limit',
};

type Piece = Omit<CompletionText, 'id'>;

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
    const onPiece = (piece: Piece): Promise<void> =>
      client.sendNotification(COMPLETION_TEXT, {
        id: request.id,
        ...piece,
      } satisfies CompletionText);
    return complete(request, { token, onPiece });
  });
}

async function complete(
  { model: name, messages, tools, temperature }: EditorRequest,
  { token, onPiece }: { token: vscode.CancellationToken; onPiece: (piece: Piece) => Promise<void> },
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
    const options = {
      justification: JUSTIFICATION,
      modelOptions,
      tools: tools?.map(({ parameters, ...tool }) => ({ ...tool, inputSchema: parameters })),
    };
    const response = await model.sendRequest(toChatMessages(messages), options, source.token);
    for await (const part of response.stream) {
      // Before VS Code 1.127 a provider never hears of a cancellation, and writes on.
      if (token.isCancellationRequested) break;
      await onPiece(pieceOf(part));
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

function pieceOf(part: unknown): Piece {
  if (part instanceof vscode.LanguageModelTextPart) return { text: part.value };
  if (!(part instanceof vscode.LanguageModelToolCallPart)) return { text: '' };
  return {
    text: '',
    call: { id: part.callId, name: part.name, arguments: JSON.stringify(part.input ?? {}) },
  };
}

/** The API has no system role, so the rules go as the user's first message. */
function toChatMessages(messages: EditorRequest['messages']): vscode.LanguageModelChatMessage[] {
  const all: vscode.LanguageModelChatMessage[] = [];
  for (const [index, message] of messages.entries()) {
    const text = new vscode.LanguageModelTextPart(message.content);
    if (message.role === 'assistant') {
      const parts = [
        ...(message.content ? [text] : []),
        ...(message.toolCalls ?? []).map(callPart),
      ];
      if (parts.length > 0) all.push(vscode.LanguageModelChatMessage.Assistant(parts));
    } else if (message.role === 'tool') {
      // All the results of one turn go in the message that follows it.
      if (messages[index - 1]?.role !== 'tool') all.push(vscode.LanguageModelChatMessage.User([]));
      all.at(-1)?.content.push(new vscode.LanguageModelToolResultPart(message.callId, [text]));
    } else {
      all.push(vscode.LanguageModelChatMessage.User([text]));
    }
  }
  return all;
}

/** The arguments are those that `pieceOf` wrote, so they parse. */
function callPart(call: ToolCall): vscode.LanguageModelToolCallPart {
  return new vscode.LanguageModelToolCallPart(
    call.id,
    call.name,
    JSON.parse(call.arguments) as object,
  );
}

function failureOf(error: unknown): EditorFailure {
  if (!(error instanceof Error)) return { kind: 'other', message: String(error) };
  const code = 'code' in error ? String(error.code) : '';
  return {
    kind: FAILURES[code] ?? FAILURES[error.name] ?? 'other',
    message: error.message || error.name,
  };
}
