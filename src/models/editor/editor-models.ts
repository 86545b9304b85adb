/** The models that an editor lends, such as those of a Copilot seat. Only the editor can call them. */
import type { Message, ToolCall, ToolDefinition } from '../chat';

export interface EditorModels {
  list(signal: AbortSignal): Promise<readonly EditorModel[]>;
  /** `onText` gets each piece of the reply, and an empty one for any other sign of life. */
  send(
    request: EditorRequest,
    options: {
      readonly signal: AbortSignal;
      readonly onText: (text: string) => void;
      readonly onCall: (call: ToolCall) => void;
    },
  ): Promise<EditorFailure | null>;
}

export interface EditorModel {
  /** As the settings name it: `editor:<vendor>/<id>`. */
  readonly name: string;
  readonly label: string;
  readonly maxInputTokens: number;
}

export interface EditorRequest {
  readonly model: string;
  readonly messages: readonly Message[];
  readonly tools?: readonly ToolDefinition[];
  readonly temperature?: number;
}

export interface EditorFailure {
  readonly kind: 'no-consent' | 'blocked' | 'gone' | 'rate-limit' | 'other';
  /** In the words of the model's provider. */
  readonly message: string;
}
