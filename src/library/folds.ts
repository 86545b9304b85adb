/** Figures that are folded from a whole library. One that the store handed out remembers them. */
import { cached, type Cache } from '../base/store/cache';

export type Folds = <Value>(fold: Fold, compute: () => Value) => Value;

interface Fold {
  readonly name: string;
  /** All that the figure depends on beside the library's files. */
  readonly settings?: unknown;
}

/** By the object itself, so that a changed copy of a library is folded afresh. */
const foldsByLibrary = new WeakMap<object, Folds>();

export function folded<Value>(library: object, fold: Fold, compute: () => Value): Value {
  const folds = foldsByLibrary.get(library);
  return folds ? folds(fold, compute) : compute();
}

export function hasFolds(library: object): boolean {
  return foldsByLibrary.has(library);
}

/** Gives a function that ties a library to what was folded from the same `content` before. */
export function rememberFolds(): (
  library: object,
  state: { readonly content: string; readonly cache: Cache },
) => void {
  const latest = new Map<string, { key: string; value: unknown }>();

  return (library, { content, cache }) =>
    foldsByLibrary.set(library, <Value>({ name, settings }: Fold, compute: () => Value) => {
      const key = JSON.stringify([content, settings]);
      if (latest.get(name)?.key !== key) {
        latest.set(name, { key, value: cached(cache, { name, key }, compute) });
      }
      return latest.get(name)?.value as Value;
    });
}
