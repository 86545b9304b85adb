/** Builds the extension outside the checkout, where it cannot lean on node_modules or src. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../../../support/repository';
import { CHECKOUT } from './editor';

const SOURCES = ['package.json', '.vscodeignore', 'media', 'README.md', 'LICENSE'];

let built: { folder: string; vsix: string } | undefined;

export function packageExtension() {
  if (built) return built;

  const folder = temporaryFolder('extension');
  for (const name of SOURCES.filter((source) => existsSync(join(CHECKOUT, source)))) {
    cpSync(join(CHECKOUT, name), join(folder, name), { recursive: true });
  }
  const env = { ...process.env, GRPO_BUILD_DIR: join(folder, 'dist') };
  execFileSync(process.execPath, ['esbuild.js'], { cwd: CHECKOUT, env, stdio: 'inherit' });

  const vsix = join(folder, 'grpo-lessons.vsix');
  const vsce = join(CHECKOUT, 'node_modules', '@vscode', 'vsce', 'vsce');
  execFileSync(process.execPath, [vsce, 'package', '--no-rewrite-relative-links', '--out', vsix], {
    cwd: folder,
  });
  return (built = { folder, vsix });
}
