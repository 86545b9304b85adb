/**
 * A folder of files of one format, read in parts. Each read looks at the stamp of every file, and reads
 * again only the parts in which one has changed. A large folder's parts are cached for the next process.
 */
import { lstatSync } from 'node:fs';
import { groupBy } from '../collections';
import { giveWay } from '../disk';
import type { FileProblem } from '../file-problem';
import { shortHash } from '../hash';
import { openCache, type Cache } from './cache';
import { listFiles, type FolderOptions } from './listing';
import { isFresh, openFile } from './stored-file';

export interface Loaded<Value> {
  readonly file: string;
  readonly value: Value;
}

export interface PartOptions<Value, Summary> extends FolderOptions<Value> {
  /** Files make one part if their paths in the folder agree in so many characters. */
  readonly sharedStart: number;
  /** All that is kept of a part's files. It must be plain data. */
  readonly summarise: (files: readonly Loaded<Value>[]) => Summary;
  /** Without one, nothing is cached. */
  readonly cacheName?: string;
}

/** It is the same object for as long as the files hold the same bytes. */
export interface Parts<Summary> {
  /** In the order of their paths. */
  readonly summaries: readonly Summary[];
  /** A hash of the readable files' names and bytes. */
  readonly content: string;
}

export interface PartsReading<Summary> {
  readonly parts: Parts<Summary>;
  readonly problems: readonly FileProblem[];
  /** It is large enough for a cache to pay. */
  readonly isLarge: boolean;
}

interface Part<Summary> {
  readonly summary: Summary;
  readonly content: string;
  readonly problems: readonly FileProblem[];
  /** The files' stamps, if the same ones are sure to mean the same part. */
  readonly stamp?: string;
}

interface Survey {
  /** Of its entry in the cache. */
  readonly name: string;
  readonly files: readonly string[];
  readonly stamp: string | undefined;
  readonly bytes: number;
}

/** A folder below both is read in about a tenth of a second. */
const LARGE = { files: 500, bytes: 2 * 1024 ** 2 };

export function openParts<Value, Summary>(
  options: PartOptions<Value, Summary>,
): () => Promise<PartsReading<Summary>> {
  const { root, folder, sharedStart, cacheName } = options;
  let known = new Map<string, Part<Summary>>();
  let latest: Parts<Summary> | undefined;

  async function partFor(survey: Survey, cache: Cache | undefined): Promise<Part<Summary>> {
    const { name, stamp } = survey;
    const before = known.get(name);
    if (stamp && before?.stamp === stamp) return before;

    let part = stamp ? cache?.get<Part<Summary>>(name, stamp) : undefined;
    if (!part) {
      part = await readPart(survey, options);
      if (part.stamp) cache?.set(name, part.stamp, part);
    }
    return before?.content === part.content ? { ...part, summary: before.summary } : part;
  }

  return async () => {
    const { names, problems } = listFiles(options);
    const surveys: Survey[] = [];
    const end = folder.length + 1 + sharedStart;
    for (const [start, files] of groupBy(names, (file) => file.slice(0, end))) {
      await giveWay();
      surveys.push({ name: shortHash(start), files, ...stampsOf(root, files) });
    }

    const bytes = surveys.reduce((total, survey) => total + survey.bytes, 0);
    const isLarge = names.length >= LARGE.files || bytes >= LARGE.bytes;
    const cache = cacheName
      ? await openCache(root, { name: cacheName, isNeeded: isLarge })
      : undefined;

    const current = new Map<string, Part<Summary>>();
    for (const survey of surveys) current.set(survey.name, await partFor(survey, cache));
    known = current;
    cache?.keepOnly(new Set(current.keys()));

    const parts = [...current.values()];
    const content = shortHash(parts.map((part) => part.content).join(''), 32);
    if (latest?.content !== content) {
      latest = { summaries: parts.map(({ summary }) => summary), content };
    }
    return {
      parts: latest,
      problems: [...problems, ...parts.flatMap((part) => part.problems)],
      isLarge,
    };
  };
}

/** The stamps are taken before any reading, so a change in between shows the next time. */
function stampsOf(root: string, files: readonly string[]): Pick<Survey, 'stamp' | 'bytes'> {
  const figures = new Float64Array(4 * files.length);
  let bytes = 0;
  let isSettled = true;

  files.forEach((file, at) => {
    try {
      const stats = lstatSync(`${root}/${file}`);
      figures.set([stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs], 4 * at);
      bytes += stats.size;
      if (isFresh(stats)) isSettled = false;
    } catch {
      // Reading it will tell what is wrong.
      isSettled = false;
    }
  });
  const stamp = shortHash(files.join('\0')) + shortHash(new Uint8Array(figures.buffer));
  return { stamp: isSettled ? stamp : undefined, bytes };
}

async function readPart<Value, Summary>(
  { files, stamp }: Survey,
  { root, format, summarise }: PartOptions<Value, Summary>,
): Promise<Part<Summary>> {
  const loaded: Loaded<Value>[] = [];
  const hashes: string[] = [];
  const problems: FileProblem[] = [];

  for (const file of files) {
    await giveWay();
    const parse: typeof format.parse = (bytes) => {
      const reading = format.parse(bytes);
      if (reading.value !== undefined) hashes.push(file, shortHash(bytes, 32));
      return reading;
    };
    const { value, flaws } = await openFile({ root, file, format: { ...format, parse } }).read();
    if (value !== undefined) loaded.push({ file, value });
    for (const flaw of flaws) problems.push({ file, ...flaw });
  }

  return {
    summary: summarise(loaded),
    content: hashes.length > 0 ? shortHash(hashes.join('\0'), 32) : '',
    problems,
    // A file that could not be read may be readable the next time, with no change of its stamp.
    stamp: loaded.length === files.length ? stamp : undefined,
  };
}
