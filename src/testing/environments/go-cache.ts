import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { optionalText } from '../../base/optional-text';

/** Where Go keeps the modules that the user has downloaded. */
export async function goModuleCache(env: NodeJS.ProcessEnv): Promise<string> {
  const home = env.HOME ?? homedir();
  const settings = await optionalText(env.GOENV ?? join(home, '.config/go/env'));
  const setting = (name: string): string | undefined =>
    env[name] || new RegExp(`^${name}=(.+)$`, 'm').exec(settings)?.[1];
  const goPath = setting('GOPATH')?.split(delimiter)[0] ?? join(home, 'go');
  return setting('GOMODCACHE') ?? join(goPath, 'pkg', 'mod');
}
