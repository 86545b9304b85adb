import { explainingDiskErrors, LOCAL } from './local-folder';
import { withLock } from './lock';
import { openFile, valueOrFault, type Format } from './stored-file';
import { inspectFolder } from './stored-folder';
import { versionedJson } from './versioned';

export interface LocalRecord<Value> {
  read(): Promise<Value>;
  update(change: (value: Value) => Value): Promise<void>;
}

/** `.grpo/local/<name>.json`: one value, rewritten whole under a lock of that name. */
export function openLocalRecord<Value extends object>(options: {
  readonly root: string;
  readonly name: string;
  readonly format: Format<Value>;
  readonly empty: Value;
}): LocalRecord<Value> {
  const { root, name, format, empty } = options;
  const path = `${LOCAL}/${name}.json`;
  const file = openFile({ root, file: path, format });

  async function read(): Promise<Value> {
    if (inspectFolder(root, LOCAL) !== 'real') return empty;
    return valueOrFault(path, await file.read()) ?? empty;
  }

  async function rewrite(change: (value: Value) => Value): Promise<void> {
    await file.write(versionedJson(change(await read())));
  }

  return {
    read,
    update: (change) => explainingDiskErrors(() => withLock({ root, name }, () => rewrite(change))),
  };
}
