/** Keys are kept by their endpoint's origin, so a change of endpoint never carries a key along. */
import * as vscode from 'vscode';

const secretName = (origin: string): string => `key:${origin}`;

export async function readKey(
  context: vscode.ExtensionContext,
  origin: string,
): Promise<string | null> {
  return (await context.secrets.get(secretName(origin))) ?? null;
}

/** Asks for an endpoint's key and stores it. False if the user backed out. */
export async function askForKey(
  context: vscode.ExtensionContext,
  baseUrl: string,
): Promise<boolean> {
  const { origin } = new URL(baseUrl);
  const typed = await vscode.window.showInputBox({
    title: `Key for ${origin}`,
    prompt:
      "It is kept in VS Code's secret storage and sent only there. Leave it empty for no key.",
    password: true,
    ignoreFocusOut: true,
  });
  if (typed === undefined) return false;

  const key = typed.trim();
  await (key
    ? context.secrets.store(secretName(origin), key)
    : context.secrets.delete(secretName(origin)));
  return true;
}
