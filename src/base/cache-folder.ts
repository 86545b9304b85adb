import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where slots, snapshots and the built-in model live, by each platform's convention. */
export function cacheFolder(env: NodeJS.ProcessEnv): string {
  if (env.GRPO_CACHE_DIR) return resolve(env.GRPO_CACHE_DIR);
  return join(platformCache(env), 'grpo-lessons');
}

function platformCache(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Caches');
  return env.XDG_CACHE_HOME || join(homedir(), '.cache');
}
