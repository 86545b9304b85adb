/** VS Code's own workbench and extension host, served on loopback and shown in Chromium. */
import { execFileSync, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import type { CodeServer } from './editor';
import { makeProfile, type Profile } from './profile';

const BROWSER_FLAGS = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-gpu',
  '--disable-quic',
];

export const WINDOW_SIZE = { width: 1280, height: 900 };

// The server is in a process group of its own, and only our exit handler ends it.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(130));

interface Options {
  vsix?: string;
  trusted: boolean;
}

export async function startCodeServer(
  editor: CodeServer,
  profile: Pick<Profile, 'root' | 'flags' | 'env'>,
  { vsix, trusted }: Options,
) {
  const { node, command, env } = commandLine(editor, profile);
  const extensions = join(profile.root, 'extensions');
  // Without its list, the editor scans the folder, and so also finds what a test has put there.
  const isFurnished = existsSync(extensions);
  const filter = (path: string) => !(isFurnished && path.endsWith('extensions.json'));
  if (vsix) cpSync(install(editor, vsix), extensions, { recursive: true, filter });

  const flags = [
    '--bind-addr=127.0.0.1:0',
    '--disable-telemetry',
    '--disable-update-check',
    '--disable-proxy',
    ...(trusted ? ['--disable-workspace-trust'] : []),
  ];
  const server = spawn(node, [...command, ...flags], { env, detached: true });
  const kill = () => killGroup(server);
  process.once('exit', kill);

  const [host, browser] = await Promise.all([
    listeningAt(server),
    chromium.launch({ executablePath: editor.chromium, args: BROWSER_FLAGS }),
  ]);
  return {
    host,
    page: await browser.newPage({ viewport: WINDOW_SIZE, reducedMotion: 'reduce' }),
    async close() {
      await browser.close();
      process.off('exit', kill);
      const exited = server.exitCode === null && once(server, 'exit');
      kill();
      await exited;
    },
  };
}

const installations = new Map<string, string>();

/** An extensions folder that holds the .vsix. The editor's installer is slow, so windows share its work. */
export function install(editor: CodeServer, vsix: string) {
  if (!installations.has(vsix)) {
    const profile = makeProfile();
    const { node, command, env } = commandLine(editor, profile);
    execFileSync(node, [...command, '--install-extension', vsix], { env });
    installations.set(vsix, join(profile.root, 'extensions'));
  }
  return installations.get(vsix)!;
}

function commandLine(editor: CodeServer, profile: Pick<Profile, 'root' | 'flags' | 'env'>) {
  const config = join(profile.root, 'code-server.yaml');
  writeFileSync(config, 'auth: none\n');

  // The wrapper in bin/ would take whichever node is on the PATH.
  const node = join(editor.prefix, 'bin', 'node');
  const entry = join(editor.prefix, 'share', 'code-server', 'out', 'node', 'entry.js');
  const homes = { XDG_CONFIG_HOME: profile.root, XDG_DATA_HOME: profile.root };
  const env = { ...profile.env, ...homes, EXTENSIONS_GALLERY: '{}' };
  return { node, command: [entry, `--config=${config}`, ...profile.flags], env };
}

/** The query that opens a folder, a .code-workspace file, or an empty window. */
export function opening(path: string | undefined): Record<string, string> {
  if (!path) return { ew: 'true' };
  return path.endsWith('.code-workspace') ? { workspace: path } : { folder: path };
}

function listeningAt(server: ChildProcess) {
  return new Promise<string>((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer) => {
      output += chunk;
      const host = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(output)?.[1];
      if (host) resolve(host);
    };
    server.stdout?.on('data', read);
    server.stderr?.on('data', read);
    server.once('error', reject);
    server.once('exit', () => reject(new Error(`code-server did not start:\n${output}`)));
  });
}

/** The group holds the extension hosts too, which would wait for a browser to come back. */
function killGroup({ pid }: ChildProcess) {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
