/** A provider of language models for the editor, which answers from a script. */
import * as vscode from 'vscode';
import { VENDOR } from '../support/profile';

export interface Asked {
  model: string;
  roles: vscode.LanguageModelChatMessageRole[];
  text: string;
  tools: string[];
  /** What the calls so far gave, by their ids. */
  results: Record<string, string>;
  say: (text: string) => void;
  call: (id: string, name: string, input: object) => void;
}

/** A reply that never ends. The editor under test passes no cancellation on to its providers. */
export const SILENCE = new Promise(() => {});

export const WINDOW = 54_321;
export const nameOf = (id: string) => `editor:${VENDOR}/${id}`;

export function registerProvider() {
  const provider = {
    requests: [] as Asked[],
    script: (() => {}) as (asked: Asked) => unknown,
    dispose: () => registration.dispose(),
  };

  // This part of the API is newer than the types that the extension is built against.
  const registration: vscode.Disposable = vscode.lm.registerLanguageModelChatProvider(VENDOR, {
    provideLanguageModelChatInformation: () =>
      ['solver', 'reflector'].map((id) => ({
        id,
        name: `Scripted ${id}`,
        family: id,
        version: '1',
        maxInputTokens: WINDOW,
        maxOutputTokens: 4096,
        capabilities: {},
      })),
    async provideLanguageModelChatResponse(model, messages, { tools = [] }, progress) {
      const parts = messages.flatMap(({ content }) => content);
      const results = parts.filter((part) => part instanceof vscode.LanguageModelToolResultPart);
      const asked: Asked = {
        model: model.id,
        roles: messages.map(({ role }) => role),
        text: parts.map(({ value }) => value).join('\n\n'),
        tools: tools.map(({ name }) => name),
        results: Object.fromEntries(
          results.map(({ callId, content }) => [callId, content[0].value]),
        ),
        say: (text) => progress.report(new vscode.LanguageModelTextPart(text)),
        call: (...call) => progress.report(new vscode.LanguageModelToolCallPart(...call)),
      };
      provider.requests.push(asked);
      await provider.script(asked);
    },
    provideTokenCount: async () => 0,
  });
  return provider;
}
