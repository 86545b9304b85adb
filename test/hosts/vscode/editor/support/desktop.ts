/** Desktop VS Code, through Playwright's Electron support. Untried: it has never been run. */
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { execFileSync } from 'node:child_process';
import { _electron } from 'playwright-core';
import { WINDOW_SIZE } from './code-server';
import type { Desktop } from './editor';
import type { Profile } from './profile';

interface Options {
  vsix: string;
  trusted: boolean;
  open?: string;
}

export async function startDesktop(
  { executable }: Desktop,
  { flags, env }: Profile,
  { vsix, trusted, open }: Options,
) {
  // On Windows the command line is a batch file, which only a shell can run.
  const shell = process.platform === 'win32';
  const quoted = (word: string) => (shell ? `"${word}"` : word);
  const cli = resolveCliPathFromVSCodeExecutablePath(executable);
  execFileSync(quoted(cli), [...flags, '--install-extension', vsix].map(quoted), { env, shell });

  const args = [
    ...flags,
    '--no-sandbox',
    '--disable-updates',
    '--skip-welcome',
    '--skip-release-notes',
    '--use-inmemory-secretstorage',
    ...(trusted ? ['--disable-workspace-trust'] : []),
    open ?? '--new-window',
  ];
  const app = await _electron.launch({ executablePath: executable, args, env });
  const page = await app.firstWindow();
  await page.setViewportSize(WINDOW_SIZE);
  return { page, close: () => app.close() };
}
