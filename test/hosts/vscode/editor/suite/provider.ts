/** A provider of language models for the editor, which answers from a script. */
import * as vscode from 'vscode';
import { VENDOR } from '../support/profile';

export interface Asked {
  model: string;
  roles: vscode.LanguageModelChatMessageRole[];
  text: string;
  say: (text: string) => void;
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
    async provideLanguageModelChatResponse(model, messages, _, progress) {
      const asked: Asked = {
        model: model.id,
        roles: messages.map(({ role }) => role),
        text: messages.flatMap(({ content }) => content.map(({ value }) => value)).join('\n\n'),
        say: (text) => progress.report(new vscode.LanguageModelTextPart(text)),
      };
      provider.requests.push(asked);
      await provider.script(asked);
    },
    provideTokenCount: async () => 0,
  });
  return provider;
}
