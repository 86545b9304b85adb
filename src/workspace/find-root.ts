import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inspect } from '../base/disk';
import { isTooWide } from './site';

const MANIFESTS = [
  ...['package.json', 'deno.json', 'go.mod', 'go.work', 'Cargo.toml'],
  ...['pyproject.toml', 'setup.py', 'setup.cfg', 'tox.ini', 'pytest.ini', 'requirements.txt'],
  ...['pom.xml', 'build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
  ...['Gemfile', 'composer.json', 'mix.exs'],
];

/** The workspace that a command run in `cwd` is about. The search stops short of the home folder. */
export async function findRoot(cwd: string): Promise<string> {
  const start = await realpath(cwd);
  const upward = foldersUpward(start);
  const top = upward.find((folder) => existsSync(join(folder, '.git')));
  const folders = top ? upward.slice(0, upward.indexOf(top) + 1) : upward;

  return (
    folders.find((folder) => inspect(join(folder, '.grpo'))?.isDirectory()) ??
    [...(top ? [top] : []), ...folders].find(hasManifest) ??
    top ??
    start
  );
}

function foldersUpward(folder: string): string[] {
  return isTooWide(folder, process.env) ? [] : [folder, ...foldersUpward(dirname(folder))];
}

function hasManifest(folder: string): boolean {
  return MANIFESTS.some((name) => existsSync(join(folder, name)));
}
