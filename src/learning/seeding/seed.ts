/** A fast start for a new library. Whatever it adds is on trial. */
import { Fault } from '../../base/fault';
import { count } from '../../base/text/text';
import type { LessonReport } from '../../library/lessons/lesson';
import type { Budget } from '../../models/meter';
import { requireReflector } from '../../models/reflector';
import { withCall } from '../../solve/call';
import type { SolveHost } from '../../solve/host';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { LearningCall, LearningPorts } from '../ports';
import { coChangeSeeds } from './co-changes';
import type { Correction } from './conversations';
import { learnFromCorrections } from './from-corrections';
import { plant } from './plant';

export type SeedRequest = { readonly budget?: Budget } & (
  | { readonly from: 'history' }
  /** `only` names some of the new corrections by id. */
  | { readonly from: 'conversations'; readonly only?: readonly string[] }
);

export interface Seeded {
  readonly lessons: readonly LessonReport[];
  readonly message: string;
}

/** A larger commit is a sweep, in which files meet by chance. */
const COMMITS = { depth: 1000, maxFiles: 15, maxLines: 2000 };
/** Each needs its own trials, and a group has room for only a few. */
const MOST_FROM_HISTORY = 8;
const MOST_CORRECTIONS = 100;
/** A correction takes up to about this much of a prompt, which gets half the window. */
const TOKENS_EACH = 500;
const MOST_AT_ONCE = 25;

export const NO_CORRECTIONS =
  'No new correction was found in the conversations held in this folder.';

export function seedLessons(
  ports: LearningPorts,
  request: SeedRequest,
  host: SolveHost,
): Promise<Seeded> {
  return withCall({ ports, host, budget: request.budget }, async (call) => {
    if (!call.config.lessons.enabled) {
      throw new Fault('usage', 'Lessons are switched off in .grpo/config.json.', 'Switch them on.');
    }
    const { signal, keep } = call;
    const snapshot = keep(await ports.workspace.snapshot({ signal, disposable: true }));
    return request.from === 'history'
      ? fromHistory(call, snapshot)
      : fromConversations(call, { snapshot, only: request.only });
  });
}

/** The latest that no model has read yet. It sends and writes nothing. */
export async function newCorrections(
  { conversations }: LearningPorts,
  signal: AbortSignal,
): Promise<Correction[]> {
  const read = new Set((await conversations.read.read()).corrections.map(({ id }) => id));
  const found = await conversations.corrections(signal);
  return found.filter(({ id }) => !read.has(id)).slice(0, MOST_CORRECTIONS);
}

async function fromHistory(call: LearningCall, snapshot: Snapshot): Promise<Seeded> {
  const commits = await call.ports.history.changedFiles(COMMITS, call.signal);
  const seeds = coChangeSeeds(commits, snapshot.files).slice(0, MOST_FROM_HISTORY);
  const lessons = await plant(call, seeds, { snapshot, contrast: 'history', model: '' });
  return seeded(lessons, count(commits.length, 'commit'));
}

async function fromConversations(
  call: LearningCall,
  { snapshot, only }: { readonly snapshot: Snapshot; readonly only?: readonly string[] },
): Promise<Seeded> {
  const found = await newCorrections(call.ports, call.signal);
  const corrections = found.filter(({ id }) => only?.includes(id) ?? true);
  if (corrections.length === 0) return { lessons: [], message: NO_CORRECTIONS };

  const models = await call.connect();
  requireReflector(models);
  const model = models.reflector;
  const size = Math.min(MOST_AT_ONCE, Math.ceil(model.profile.window / 2 / TOKENS_EACH));
  const lessons = [];
  for (let done = 0; done < corrections.length; done += size) {
    const progress = { what: 'Reading your corrections', fraction: done / corrections.length };
    call.host.emit({ type: 'progress', progress });
    const some = corrections.slice(done, done + size);
    lessons.push(...(await learnFromCorrections(call, some, { model, snapshot })));
  }
  return seeded(lessons, count(corrections.length, 'correction'));
}

function seeded(lessons: readonly LessonReport[], read: string): Seeded {
  const outcome =
    lessons.length > 0 ? `put ${count(lessons.length, 'lesson')} on trial` : 'found no new lesson';
  return { lessons, message: `Read ${read}, and ${outcome}.` };
}
