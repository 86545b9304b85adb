/** Finds a VS Code to test in, and gets one if there is none. */
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CHECKOUT = fileURLToPath(new URL('../../../../..', import.meta.url));
export const DOWNLOADS = join(CHECKOUT, '.vscode-test');

const VSCODE_VERSION = '1.114.0';
const CODE_SERVER_VERSION = '4.114.0';
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

export type Desktop = { kind: 'desktop'; executable: string };
export type CodeServer = { kind: 'code-server'; prefix: string; chromium: string };
export type Editor = Desktop | CodeServer;

let found: Promise<Editor> | undefined;

/** `GRPO_TEST_EDITOR` picks `desktop` or `code-server` outright. */
export function findEditor(): Promise<Editor> {
  return (found ??= find(process.env.GRPO_TEST_EDITOR));
}

async function find(wanted: string | undefined): Promise<Editor> {
  if (wanted === 'code-server') return codeServer();
  if (wanted === 'desktop') return desktop();
  if (wanted) throw new Error(`GRPO_TEST_EDITOR is "${wanted}". Use desktop or code-server.`);

  try {
    return await desktop();
  } catch (error) {
    console.log(`Desktop VS Code is not to be had (${error}). Using code-server.`);
    return codeServer();
  }
}

async function desktop(): Promise<Desktop> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error('There is no display. Run under xvfb-run to use the desktop editor.');
  }
  const options = { version: VSCODE_VERSION, cachePath: DOWNLOADS };
  return { kind: 'desktop', executable: await downloadAndUnzipVSCode(options) };
}

function codeServer(): CodeServer {
  const chromium = process.env.GRPO_TEST_CHROMIUM ?? onPath(BROWSERS);
  if (!chromium || !existsSync(chromium)) {
    throw new Error(
      'code-server needs Chromium. Install it (apt-get install chromium), ' +
        'or set GRPO_TEST_CHROMIUM to the path of Chromium or Chrome.',
    );
  }

  const prefix = join(DOWNLOADS, `code-server-${CODE_SERVER_VERSION}`);
  if (!existsSync(join(prefix, 'bin', 'code-server'))) installCodeServer(prefix);
  return { kind: 'code-server', prefix, chromium };
}

function installCodeServer(prefix: string) {
  if (!onPath(['micromamba'])) {
    throw new Error(
      'There is no VS Code to test in. Allow the desktop download, ' +
        'or install micromamba so that code-server can be fetched from conda-forge.',
    );
  }
  console.log(`Installing code-server ${CODE_SERVER_VERSION} into ${prefix}`);
  const wanted = ['--channel', 'conda-forge', `code-server=${CODE_SERVER_VERSION}`];
  const command = ['create', '--yes', '--quiet', '--prefix', prefix, ...wanted];
  if (spawnSync('micromamba', command, { stdio: 'inherit' }).status !== 0) {
    throw new Error('micromamba could not install code-server. Its output is above.');
  }
}

function onPath(names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
