import { shortHash } from '../../src/base/hash';
import { decodeText } from '../../src/base/text/text';
import type { Snapshot } from '../../src/workspace/snapshot/snapshot';

/** A snapshot of files held in memory. */
export function memorySnapshot(contents: Record<string, string | Uint8Array>): Snapshot {
  const files = Object.keys(contents).sort();
  const bytes = new Map(files.map((path) => [path, Buffer.from(contents[path])]));

  return {
    id: shortHash(JSON.stringify(contents)),
    commit: null,
    files,
    read: async (path) => bytes.get(path),
    follow: async (path) => (bytes.has(path) ? { path, bytes: bytes.get(path)! } : undefined),
    isExecutable: () => false,
    lineEnding: async () => undefined,
    isMarkedGenerated: async () => false,
    async search(texts, { limit, wholeWord, perFile, skip }) {
      const escaped = texts.map((text) => text.replace(/[^\w\s]/g, '\\$&')).join('|');
      const pattern = new RegExp(wholeWord ? `(?<!\\w)(?:${escaped})(?!\\w)` : escaped);
      const matchesIn = (path: string) =>
        decodeText(bytes.get(path)!)
          .split('\n')
          .map((text, index) => ({ path, line: index + 1, text }))
          .filter(({ text }) => pattern.test(text))
          .slice(0, perFile);
      const searched = files.filter((path) => !skip?.(path));
      return texts.length === 0 ? [] : searched.flatMap(matchesIn).slice(0, limit);
    },
    refusal: async () => undefined,
    changesSince: async () => undefined,
    close: async () => {},
  };
}
