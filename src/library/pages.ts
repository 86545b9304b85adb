/** The two folders of Markdown files: lessons and instructions. */
import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { Fault } from '../base/fault';
import type { FileProblem } from '../base/file-problem';
import type { Loaded } from '../base/store/folder-parts';
import { LIMITS } from '../base/store/limits';
import { checkWritable, type Format } from '../base/store/stored-file';
import { openFolder, rememberLast } from '../base/store/stored-folder';
import type { Reading } from '../base/text/saved-text';

type Filed<Content> = Content & { readonly id: string; readonly file: string };

export interface Pages<Content> {
  readonly items: readonly Filed<Content>[];
  readonly problems: readonly FileProblem[];
  /** A hash of the files. */
  readonly content: string;
  readonly isLarge: boolean;
}

/** A write that has been checked, so that a change with one bad part writes nothing. */
export type PlannedWrite = () => Promise<void>;

export interface PageFolder<Content> {
  read(): Promise<Pages<Content>>;
  /** Plans the files that do not exist yet. Whatever has the name, however broken, stays. */
  planAdding(known: Pages<Content>, texts: ReadonlyMap<string, string>): PlannedWrite[];
  /** Plans nothing if the rewrite leaves the bytes as they are. */
  planRewriting(file: string, rewrite: (bytes: Uint8Array) => Uint8Array): Promise<PlannedWrite[]>;
  /** The file must be one that `read` listed, since those lie behind no link. */
  planDeleting(file: string): PlannedWrite;
}

interface Source<Content> {
  readonly content: Content;
  readonly bytes: Uint8Array;
}

export function openPages<Content>(options: {
  readonly root: string;
  readonly folder: string;
  readonly parse: (bytes: Uint8Array) => Reading<Content>;
}): PageFolder<Content> {
  const { root, folder } = options;
  const format: Format<Source<Content>> = {
    maxBytes: LIMITS.pageBytes,
    parse(bytes) {
      const { value: content, flaws } = options.parse(bytes);
      return { value: content === undefined ? undefined : { content, bytes }, flaws };
    },
  };
  const extensions = ['.md', '.markdown'];
  const stored = openFolder({
    root,
    folder,
    format,
    extensions,
    maxFiles: LIMITS.pagesPerFolder,
    sharedStart: 1,
    cacheName: posix.basename(folder),
  });
  const identify = rememberLast(withIds<Content>);

  function plan(file: string, bytes: Uint8Array): PlannedWrite {
    checkWritable(format, file, bytes);
    return () => stored.file(file).write(bytes);
  }

  return {
    async read() {
      const { files, problems, ...state } = await stored.read();
      const pages = identify(files);
      return { ...state, items: pages.items, problems: problems.concat(pages.problems) };
    },

    planAdding({ items, problems }, texts) {
      if (texts.size === 0) return [];
      const blocked = problems.find(({ file }) => `${folder}/`.startsWith(`${file}/`));
      if (blocked) throw new Fault('store', `${blocked.file} cannot be added to.`, blocked.message);

      const taken = new Set([...items, ...problems].map(({ file }) => idOf(file).toLowerCase()));
      const fresh = [...texts].filter(([id]) => !taken.has(id));
      if (fresh.length > 0 && taken.size + fresh.length > LIMITS.pagesPerFolder) {
        const reason = `${folder} is at its limit of ${LIMITS.pagesPerFolder} files.`;
        throw new Fault('store', reason, 'Delete some that are retired.');
      }
      return fresh.map(([id, text]) => plan(`${folder}/${id}.md`, Buffer.from(text)));
    },

    async planRewriting(file, rewrite) {
      const { value } = await stored.file(file).read();
      if (!value) throw new Fault('store', `${file} changed just now.`, 'Try again.');

      const bytes = rewrite(value.bytes);
      return Buffer.compare(bytes, value.bytes) === 0 ? [] : [plan(file, bytes)];
    },

    planDeleting: (file) => () => rm(join(root, file), { force: true }),
  };
}

/** Some file systems hand back accents decomposed, and an id must be the same on all. */
export function idOf(file: string): string {
  return posix.parse(file).name.normalize('NFC');
}

function withIds<Content>(
  files: readonly Loaded<Source<Content>>[],
): Pick<Pages<Content>, 'items' | 'problems'> {
  const items = new Map<string, Filed<Content>>();
  const problems: FileProblem[] = [];

  for (const { file, value } of files) {
    const id = idOf(file);
    const first = items.get(id);
    if (first) {
      const message = `${first.file} already has the id "${id}". Rename or delete one of the two.`;
      problems.push({ file, line: 1, severity: 'error', message });
    } else {
      items.set(id, { ...value.content, id, file });
    }
  }
  return { items: [...items.values()], problems };
}
