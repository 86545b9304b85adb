import { Fault } from '../../base/fault';
import { isMinified, saysItIsGenerated } from '../../base/source-kinds';
import { decodeText, isBinary } from '../../base/text/text';
import { exclusionOf, EXCLUSIONS, type Exclusion } from '../../code/exclusions';
import { notebookCells } from '../../code/notebook';
import type { PathIndex } from '../../code/paths';
import { sourceFile, type SourceFile } from '../../code/source-file';
import type { Syntax } from '../../code/syntax/syntax';
import { shareable, type ImportedRule } from '../../library/rule-files/withheld';
import { isExportPath } from '../../workspace/export-paths';
import type { Snapshot } from '../../workspace/snapshot/snapshot';

/** Reads and parses each file at most once, with its secrets redacted. */
export interface Reader {
  /** `undefined` for a file that does not go to a model unasked. */
  open(path: string): Promise<SourceFile | undefined>;
  /** For a file that the user named. Throws a `Fault` if it cannot be sent. */
  demand(path: string): Promise<void>;
}

/** The ways in which context is looked for: by search, by reading, and by path. */
export interface Repository {
  readonly snapshot: Snapshot;
  readonly reader: Reader;
  readonly index: PathIndex;
}

/** Past this, a file is data, and parsing it would take longer than all the rest. */
const MOST_BYTES = 1_000_000;

export function createReader(
  snapshot: Snapshot,
  syntax: Syntax,
  imported: readonly ImportedRule[],
): Reader {
  const files = new Map<string, Promise<SourceFile | undefined>>();

  async function parse(path: string, original: string): Promise<SourceFile> {
    const text = shareable({ path, text: notebookCells(path, original) ?? original }, imported);
    const definitions = await syntax.definitions(path, text);
    return sourceFile({ path, text, definitions, isRedacted: text !== original });
  }

  async function load(path: string): Promise<SourceFile | undefined> {
    const bytes = exclusionOf(path) ? undefined : await snapshot.read(path);
    if (!bytes || isBinary(bytes)) return undefined;
    const original = decodeText(bytes);
    const text = notebookCells(path, original) ?? original;
    if (text.length > MOST_BYTES || isMinified(text) || saysItIsGenerated(text)) return undefined;
    return parse(path, original);
  }

  return {
    open(path) {
      const file = files.get(path) ?? load(path);
      files.set(path, file);
      return file;
    },
    async demand(path) {
      const bytes = await snapshot.read(path);
      if (isExportPath(path)) throw cannotSend(path, 'exported');
      if (!bytes) throw cannotSend(path, 'missing');
      if (exclusionOf(path) === 'secret') throw cannotSend(path, 'secret');
      if (isBinary(bytes)) throw cannotSend(path, 'binary');
      files.set(path, Promise.resolve(await parse(path, decodeText(bytes))));
    },
  };
}

function cannotSend(path: string, exclusion: Exclusion): Fault {
  return new Fault(
    'usage',
    `${path} ${EXCLUSIONS[exclusion]}, so it cannot go to the model.`,
    exclusion === 'missing'
      ? 'Name a file in the repository that git does not ignore.'
      : 'Leave it out, and say in the task what the model must know of it.',
  );
}
