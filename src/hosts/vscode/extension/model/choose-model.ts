import * as vscode from 'vscode';
import { originOf } from '../../protocol/origin';
import { ProblemError } from '../../protocol/problem';
import type { ModelChoice, Preset } from '../../protocol/server';
import type { App } from '../app';
import { withoutLinks } from '../plain-text';
import { readUserSetting, writeUserSetting } from '../settings';
import { EDITOR_PREFIX, listEditorModels } from './editor-models';
import { askForKey } from './keys';
import { passesTestCall } from './try-model';

const TITLE = 'Choose Model';

const CUSTOM: Preset = { label: 'Custom endpoint…', baseUrl: '', needsKey: false };

type Source = Preset | 'editor' | 'built-in';

/** No setting changes until the last step, so backing out leaves the old model in place. */
export async function chooseModel(app: App): Promise<void> {
  const source = await pickSource(await app.server.call('presets', null));
  const choice = await pickModel(app, source);
  if (await passesTestCall(app, choice)) await saveChoice(app, choice);
}

async function pickModel(app: App, source: Source): Promise<ModelChoice> {
  if (source === 'built-in') return { name: 'local' };
  if (source === 'editor') return { name: await pickEditorModel() };

  const { baseUrl: offered, needsKey } = source;
  const baseUrl = whyInvalid(offered) ? await askForBaseUrl(offered) : offered;
  if (needsKey && !(await app.server.call('hasKey', baseUrl))) await requireKey(app, baseUrl);
  return { baseUrl, name: await pickName(app, baseUrl) };
}

export async function setKey(app: App): Promise<void> {
  const { baseUrl } = await app.server.call('model', null);
  const message = whyInvalid(baseUrl);
  if (message) throw new ProblemError({ kind: 'no-model', message });
  await askForKey(app.context, baseUrl);
}

async function pickSource(presets: readonly Preset[]): Promise<Source> {
  const items: (vscode.QuickPickItem & { source?: Source })[] = [
    {
      label: "The editor's models",
      description: 'Such as a Copilot seat. No key',
      source: 'editor',
    },
    ...[...presets, CUSTOM].map((preset) => ({
      label: preset.label,
      description: preset.baseUrl || 'Any OpenAI-compatible server',
      source: preset,
    })),
    { label: 'to try it out', kind: vscode.QuickPickItemKind.Separator },
    {
      label: 'Built-in model',
      description: 'No key, no server',
      detail: 'Small and slow, for simple tasks only. It asks before downloading.',
      source: 'built-in',
    },
  ];
  const options = { title: TITLE, placeHolder: 'Where does the model run?', ignoreFocusOut: true };
  return answered((await vscode.window.showQuickPick(items, options))?.source);
}

async function pickEditorModel(): Promise<string> {
  const models = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Listing models…' },
    listEditorModels,
  );
  if (models.length === 0) {
    const message =
      'The editor offers no models. Sign in to a provider such as GitHub Copilot, or choose an endpoint.';
    throw new ProblemError({ kind: 'no-model', message });
  }
  const items = models.map(({ label, name }) => ({ label, description: name }));
  const options = { title: TITLE, placeHolder: 'Which model?', ignoreFocusOut: true };
  return answered(await vscode.window.showQuickPick(items, options)).description;
}

async function askForBaseUrl(template: string): Promise<string> {
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "The endpoint's base URL, up to but without /chat/completions.",
    placeHolder: 'https://example.com/v1',
    value: template,
    valueSelection: [Math.max(0, template.indexOf('<')), template.indexOf('>') + 1],
    ignoreFocusOut: true,
    validateInput: (text) => whyInvalid(text.trim()),
  });
  return answered(typed).trim();
}

function whyInvalid(baseUrl: string): string | undefined {
  const blank = /<\w+>/.exec(baseUrl);
  if (blank) return `Fill in ${blank[0]}.`;
  return originOf(baseUrl)
    ? undefined
    : 'The base URL must be an address that starts with http:// or https://.';
}

async function pickName(app: App, baseUrl: string): Promise<string> {
  const listing = await listModels(app, baseUrl);
  if (listing.names.length === 0) return askForName(listing.failure);

  const other = { label: 'Another name…', alwaysShow: true };
  const items = [...listing.names.map((label) => ({ label })), other];
  const options = { title: TITLE, placeHolder: 'Which model?', ignoreFocusOut: true };
  const picked = answered(await vscode.window.showQuickPick(items, options));
  return picked === other ? askForName() : picked.label;
}

/** Asks for a key for as long as the endpoint refuses the one that it gets. */
async function listModels(
  app: App,
  baseUrl: string,
): Promise<{ names: readonly string[]; failure?: string }> {
  for (;;) {
    try {
      const names = await vscode.window.withProgress(
        {
          location: vscode.ProgressLocation.Notification,
          title: 'Listing models…',
          cancellable: true,
        },
        (_, token) => app.server.call('listModels', baseUrl, { token }),
      );
      return { names };
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      // Some endpoints serve models but no list of them.
      if (error.problem.kind !== 'key') return { names: [], failure: error.message };
      await requireKey(app, baseUrl);
    }
  }
}

async function requireKey(app: App, baseUrl: string): Promise<void> {
  if (!(await askForKey(app.context, baseUrl))) throw new vscode.CancellationError();
}

async function askForName(failure?: string): Promise<string> {
  const typed = await vscode.window.showInputBox({
    title: TITLE,
    prompt: withoutLinks(`${failure ?? ''} Type the model's name at this endpoint.`.trim()),
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : 'The name is empty.'),
  });
  return answered(typed).trim();
}

async function saveChoice(app: App, choice: ModelChoice): Promise<void> {
  if (readUserSetting('model.baseUrl') !== choice.baseUrl) {
    // These describe the old endpoint.
    if (!String(readUserSetting('model.reflector')).startsWith(EDITOR_PREFIX))
      await writeUserSetting('model.reflector', undefined);
    await writeUserSetting('model.embedder', undefined);
    await writeUserSetting('model.protocol', undefined);
  }
  await writeUserSetting('model.baseUrl', choice.baseUrl);
  await writeUserSetting('model.name', choice.name);
  app.log.info(`The model is now ${choice.name}.`);
}

function answered<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new vscode.CancellationError();
  return value;
}
