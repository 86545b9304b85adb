import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Fault } from '../../base/fault';

/** Where the weights of `local` or `local:<hub name or path>` come from. */
export type Source =
  { readonly kind: 'default' } | HubSource | { readonly kind: 'path'; readonly path: string };

export interface HubSource {
  readonly kind: 'hub';
  readonly repository: string;
  readonly file?: string;
}

const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?<!\.gguf)(?:\/(\w[\w.-]*\.gguf))?$/;

export function isLocal(name: string): boolean {
  return name === 'local' || name.startsWith('local:');
}

export function parseSource(name: string): Source {
  if (name === 'local') return { kind: 'default' };
  const written = name.slice('local:'.length).trim();
  if (!written) {
    throw new Fault(
      'no-model',
      'The model "local:" names nothing.',
      'Write "local" alone, or add a hub name (owner/model) or the path of a GGUF file.',
    );
  }

  const [, repository, file] = HUB_NAME.exec(written) ?? [];
  if (repository) return { kind: 'hub', repository, file };
  return {
    kind: 'path',
    path: /^~[\\/]/.test(written) ? join(homedir(), written.slice(2)) : resolve(written),
  };
}
