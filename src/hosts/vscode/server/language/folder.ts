/** A workspace folder, and what has been read from its `.grpo/`. Typing must not wait on the disk. */
import { createEngine } from '../../../../app/compose';
import type { Engine } from '../../../../app/engine';
import { symbolsIn } from '../../../../base/text/identifiers';
import type { LessonReport } from '../../../../library/lessons/lesson';
import type { LibraryReport } from '../../../../library/report';
import type { Run } from '../../../../solve/runs/run';
import type { Audit } from '../../../../training/audit/audit';
import type { FolderView } from '../../protocol/language';

/** A baseline as the server saw it. One that Check Setup takes is in no run. */
export interface SeenBaseline {
  readonly at: string;
  readonly failing: readonly string[];
  /** The run whose patch was in the tree by then. */
  readonly applied: string | undefined;
}

export interface Folder {
  view: FolderView;
  /** The latest baseline that this server saw taken. */
  seenBaseline?: SeenBaseline;
  readonly engine: Engine;
  readonly library: () => Promise<LibraryReport>;
  /** The latest run that got as far as its baseline. */
  readonly latestRun: () => Promise<Run | undefined>;
  readonly whyStale: (lesson: LessonReport) => Promise<string | undefined>;
  readonly auditOf: (path: string) => Promise<Audit | undefined>;
  /** Drops what was read, because the disk has changed. */
  readonly forget: () => void;
}

/** Runs that ended before a baseline, as with a wrong key, are passed over up to here. */
const RUNS_SEARCHED = 5;

/** File watchers miss folders that appear in a burst, as at a checkout, so nothing is kept for long. */
const KEPT_MS = { library: 2000, run: 30_000, staleness: 30_000, audit: 30_000 };

export function openFolder(view: FolderView): Folder {
  const engine = createEngine({ root: view.root, settings: { model: {}, tests: {} } });
  const known = new Map<string, { value: Promise<unknown>; until: number }>();

  function remembered<Value>(
    key: string,
    keptMs: number,
    read: () => Promise<Value>,
  ): Promise<Value> {
    const kept = known.get(key);
    if (kept && Date.now() < kept.until) return kept.value as Promise<Value>;

    const value = read();
    known.set(key, { value, until: Date.now() + keptMs });
    return value;
  }

  async function latestRun(): Promise<Run | undefined> {
    for (const limit of [1, RUNS_SEARCHED]) {
      const run = (await engine.runs(limit)).find(({ plan }) => plan);
      if (run) return run;
    }
    return undefined;
  }

  return {
    view,
    engine,
    library: () => remembered('library', KEPT_MS.library, () => engine.library()),
    latestRun: () => remembered('run', KEPT_MS.run, latestRun),
    whyStale(lesson) {
      const { status, paths, text, origin } = lesson;
      const subject = JSON.stringify([status, paths, symbolsIn(text), origin?.symbols]);
      return remembered(subject, KEPT_MS.staleness, () => engine.whyStale(lesson));
    },
    auditOf: (path) => remembered(`audit ${path}`, KEPT_MS.audit, () => engine.auditOfFile(path)),
    forget: () => known.clear(),
  };
}

export function uriIn({ view }: Folder, path: string): string {
  return `${withSlash(view.uri)}${path.split('/').map(encodeURIComponent).join('/')}`;
}

/** Relative to the folder, or `undefined` for a file outside it. */
export function pathIn({ view }: Folder, uri: string): string | undefined {
  const start = withSlash(view.uri);
  return uri.startsWith(start) ? decodeURIComponent(uri.slice(start.length)) : undefined;
}

function withSlash(uri: string): string {
  return uri.endsWith('/') ? uri : `${uri}/`;
}
