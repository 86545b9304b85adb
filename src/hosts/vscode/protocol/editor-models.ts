/** How the server reaches the editor's own models, which only the extension can call. */
import type { EditorRequest, ToolCall } from './values';

/** Request, server to extension, answered by a list of `EditorModel`. */
export const EDITOR_MODELS = 'grpo/editorModels';

/**
 * Request, server to extension: a `CompletionRequest`, which can be cancelled. It is answered by
 * `null` once the whole reply has been sent, or by an `EditorFailure`.
 */
export const COMPLETION = 'grpo/completion';

export interface CompletionRequest extends EditorRequest {
  readonly id: number;
}

/** Notification, extension to server: a `CompletionText`. */
export const COMPLETION_TEXT = 'grpo/completionText';

export interface CompletionText {
  readonly id: number;
  /** The next piece of the reply. It is empty while the model thinks. */
  readonly text: string;
  /** Present when the piece is a call of a tool. */
  readonly call?: ToolCall;
}
