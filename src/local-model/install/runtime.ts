import { execa } from 'execa';
import { mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Fault } from '../../base/fault';
import { clip } from '../../base/text/text';
import type { MakeOptions, Part } from './part';

const VERSION = '3.22.3';
const INSTALLED_BYTES = 95_000_000;
const INSTALL_WITHIN_MS = 15 * 60_000;

/** One prebuilt binary a platform. A plain install would add every GPU build, at eight times the size. */
const BINARIES: Readonly<Record<string, string>> = {
  'linux-x64': 'linux-x64',
  'linux-arm64': 'linux-arm64',
  'darwin-x64': 'mac-x64',
  'darwin-arm64': 'mac-arm64-metal',
  'win32-x64': 'win-x64',
  'win32-arm64': 'win-arm64',
};

/** node-llama-cpp, as a folder that holds its `node_modules`. */
export function findRuntime(folder: string, env: NodeJS.ProcessEnv): Part {
  const platform = `${process.platform}-${process.arch}`;
  const binary = BINARIES[platform];
  if (!binary) {
    throw new Fault(
      'no-model',
      `The built-in model does not run on ${platform}.`,
      'Choose another.',
      [{ kind: 'choose-model' }],
    );
  }
  const path = join(folder, `runtime-${VERSION}-${binary}`);
  return {
    name: 'its runtime',
    path,
    bytes: INSTALLED_BYTES,
    make: (options) => install(path, { ...options, binary, env }),
  };
}

async function install(
  path: string,
  { binary, env, signal, onProgress }: MakeOptions & { binary: string; env: NodeJS.ProcessEnv },
): Promise<void> {
  onProgress({ what: `Installing node-llama-cpp ${VERSION} with npm` });
  await removeAbandoned(path);
  // Each install has a folder of its own, since the npm of a killed run may still be writing.
  const staging = await mkdtemp(`${path}.partial-`);
  const dependencies = { 'node-llama-cpp': VERSION, [`@node-llama-cpp/${binary}`]: VERSION };
  await writeFile(join(staging, 'package.json'), JSON.stringify({ private: true, dependencies }));

  const flags = [
    '--omit=optional',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--no-bin-links',
  ];
  const result = await execa(
    'npm',
    ['install', '--prefix', staging, '--loglevel=error', ...flags],
    {
      cwd: staging,
      env,
      extendEnv: false,
      stdin: 'ignore',
      cancelSignal: signal,
      timeout: INSTALL_WITHIN_MS,
      reject: false,
    },
  );
  if (!result.failed) return rename(staging, path);

  await removeAbandoned(path);
  signal.throwIfAborted();
  if (result.code === 'ENOENT') {
    throw new Fault(
      'no-model',
      'The built-in model installs its runtime with npm, which is not on the PATH.',
      'Install Node.js, or choose another model.',
      [{ kind: 'choose-model' }],
    );
  }
  throw new Fault(
    'endpoint',
    `npm could not install the runtime of the built-in model:\n${clip(result.stderr || String(result.shortMessage), 800)}`,
    "Check the network and npm's registry and proxy settings, then run it again.",
  );
}

async function removeAbandoned(path: string): Promise<void> {
  const abandoned = (await readdir(dirname(path))).filter((name) =>
    name.startsWith(`${basename(path)}.partial-`),
  );
  await Promise.allSettled(
    abandoned.map((name) => rm(join(dirname(path), name), { recursive: true })),
  );
}
