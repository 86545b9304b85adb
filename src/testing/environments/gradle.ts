import { existsSync } from 'node:fs';
import { readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ensureFolder } from '../../base/disk';
import type { Provide } from './provider';

/**
 * Gradle locks and writes its home even offline. So each slot has a home of its own, which reads the
 * user's downloads, and gets none of the passwords in their `gradle.properties`.
 */
export const gradle: Provide = async ({ project, slot }) => {
  if (!project.files.some((path) => /\.gradle(\.kts)?$/.test(path))) return {};

  const { env } = project;
  const theirs = env.GRADLE_USER_HOME ?? join(env.HOME ?? homedir(), '.gradle');
  const own = folderIn(slot.kept, ['gradle']);
  await lendDistributions(theirs, own);
  await link(join(theirs, 'jdks'), join(own, 'jdks'));
  return {
    env: { GRADLE_USER_HOME: own, GRADLE_RO_DEP_CACHE: join(theirs, 'caches') },
    readable: ['caches/modules-2', 'wrapper', 'jdks'].map((name) => join(theirs, name)),
  };
};

/** `gradlew` takes a lock beside the distribution that it starts. */
async function lendDistributions(theirs: string, own: string): Promise<void> {
  const namesIn = (...path: string[]): Promise<string[]> =>
    readdir(join(theirs, ...path)).catch(() => []);

  for (const version of await namesIn('wrapper', 'dists')) {
    for (const hash of await namesIn('wrapper', 'dists', version)) {
      const path = ['wrapper', 'dists', version, hash];
      const folder = folderIn(own, path);
      for (const name of await namesIn(...path)) {
        if (!name.endsWith('.lck')) await link(join(theirs, ...path, name), join(folder, name));
      }
    }
  }
}

/** Earlier tests may have left a link on the way. */
function folderIn(start: string, names: readonly string[]): string {
  return names.reduce((parent, name) => {
    ensureFolder(join(parent, name));
    return join(parent, name);
  }, start);
}

async function link(target: string, path: string): Promise<void> {
  await rm(path, { recursive: true, force: true });
  if (!existsSync(target)) return;
  // Windows links only folders without a privilege, and the one file that matters is an empty mark.
  await (/\.(ok|zip)$/.test(target) ? writeFile(path, '') : symlink(target, path, 'junction'));
}
