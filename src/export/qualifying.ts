/** What deserves to be exported, judged only by what every clone of the repository has. */
import { Fault } from '../base/fault';
import { shortHash } from '../base/hash';
import type { Remedy } from '../base/remedy';
import { isUnfitToCommit } from '../base/secrets/random-strings';
import { count } from '../base/text/text';
import type { Config } from '../library/config';
import { ORIGINAL } from '../library/instructions/built-in';
import { pairsIn } from '../library/instructions/gate';
import {
  populationOf,
  withStatus,
  type Population,
  type Variant,
} from '../library/instructions/population';
import type { LessonReport } from '../library/lessons/lesson';
import { wordsOfLesson } from '../library/lessons/relevance';
import { reportLessons, standingOf } from '../library/lessons/report';
import { findStaleness, type Staleness } from '../library/lessons/staleness';
import type { Library } from '../library/library';
import type { Store } from '../library/store';
import type { Snapshot } from '../workspace/snapshot/snapshot';

export interface LeftOut {
  readonly id: string;
  readonly reason: string;
}

export interface Qualifying {
  /** In the order in which they get room: the proven, then the approved. */
  readonly lessons: readonly LessonReport[];
  readonly instruction?: Variant;
  readonly leftOut: readonly LeftOut[];
  /** For the export's `stale` setting. */
  readonly stale: readonly string[];
  readonly notes: readonly string[];
  readonly remedies: readonly Remedy[];
}

export async function findQualifying(
  store: Store,
  {
    snapshot,
    staleBefore,
  }: { readonly snapshot: Snapshot; readonly staleBefore: readonly string[] },
): Promise<Qualifying> {
  const [library, config] = [await store.library(), await store.config()];
  refuseUnreadable(library);

  const evidence = library.evidence.filter(({ id }) => !library.waiting.has(id));
  const { settled, instruction, onTrial } = decisionsIn({ ...library, evidence }, config);
  const { checked, stale } = await checkStaleness(settled, { snapshot, staleBefore });
  const leftOut = checked.flatMap((lesson) => {
    const reason = flawOf(lesson);
    return reason === undefined ? [] : [{ id: lesson.id, reason }];
  });
  const lessons = checked.filter((lesson) => flawOf(lesson) === undefined);

  const isUnshared =
    summaryOf(decisionsIn(library, config)) !== summaryOf({ settled, instruction });
  const notes = [
    ...(settled.length === 0 ? [adviceForNone(onTrial)] : []),
    ...(isUnshared ? [UNSHARED] : []),
    ...lessons
      .filter(({ standing }) => standing === 'hurts')
      .map(
        ({ id }) => `${id} is exported because it is approved, but candidates do worse with it.`,
      ),
  ];
  const remedies: Remedy[] = [];
  if (settled.length === 0) remedies.push({ kind: onTrial > 0 ? 'approve-lessons' : 'add-lesson' });
  if (isUnshared) remedies.push({ kind: 'share' });
  return { lessons, instruction, leftOut, stale, notes, remedies };
}

/** A clone that cannot tell takes the last export's word, so that every clone exports the same. */
async function checkStaleness(
  lessons: readonly LessonReport[],
  {
    snapshot,
    staleBefore,
  }: { readonly snapshot: Snapshot; readonly staleBefore: readonly string[] },
): Promise<{ checked: LessonReport[]; stale: string[] }> {
  const stalenessOf = await findStaleness(lessons, snapshot);
  const stale: string[] = [];

  const checked = lessons.map((lesson): LessonReport => {
    const key = shortHash(JSON.stringify([lesson.text, lesson.paths]), 6);
    const found = stalenessOf(lesson);
    const staleness = found.kind === 'unknown' && staleBefore.includes(key) ? STALE_BEFORE : found;
    if (staleness.kind !== 'stale') return lesson;
    if (staleness.needsWholeClone) stale.push(key);
    return { ...lesson, standing: 'stale', note: staleness.note };
  });
  return { checked, stale: stale.sort() };
}

const STALE_BEFORE: Staleness = {
  kind: 'stale',
  note: 'An earlier export found that, in a clone with more of the repository.',
  needsWholeClone: true,
};

/** The instruction that every library starts with is not worth a file by itself. */
export function isDefault({ id, pinned }: Variant): boolean {
  return id === ORIGINAL.id && !pinned;
}

const UNSHARED =
  'Evidence that only this clone has would change the export. Share it, and export again.';

interface Decisions {
  readonly settled: readonly LessonReport[];
  readonly instruction?: Variant;
}

function decisionsIn(library: Library, config: Config): Decisions & { readonly onTrial: number } {
  const active = reportLessons(library).filter((one) => one.status !== 'retired' && !one.proposal);
  const byId = active.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const settled = [
    ...byId.filter(({ standing }) => standing === 'helps'),
    ...byId.filter(({ status, standing }) => status === 'approved' && standing !== 'helps'),
  ];

  const { instructions } = config;
  const best = instructions.enabled
    ? bestInstruction(populationOf(library, instructions))
    : undefined;
  const instruction = best && !isUnfitToCommit(best.text) ? best : undefined;
  return { settled, instruction, onTrial: active.length - settled.length };
}

function summaryOf({ settled, instruction }: Decisions): string {
  return JSON.stringify([settled.map(({ id }) => id).sort(), instruction?.id]);
}

function flawOf(lesson: LessonReport): string | undefined {
  if (lesson.standing === 'stale') return `It is stale. ${lesson.note}`;
  return isUnfitToCommit(wordsOfLesson(lesson)) ? 'It seems to hold a secret.' : undefined;
}

function adviceForNone(onTrial: number): string {
  const how =
    onTrial > 0
      ? `Of the ${count(onTrial, 'lesson')} on trial, approve those that you know to be true.`
      : 'Solve a task and approve what it teaches, or write a lesson.';
  return `No lesson is approved or proven yet. ${how}`;
}

/** Skipping a half-merged lesson would take it from every agent without a word. */
function refuseUnreadable({ problems }: Library): void {
  const error = problems.find(
    ({ severity, file }) => severity === 'error' && !file.startsWith('.grpo/local/'),
  );
  if (!error) return;
  const reason = `${error.file}:${error.line} cannot be read, so the export would be incomplete.`;
  throw new Fault('store', reason, error.message);
}

/**
 * Weights move with every solve, and an export that followed them would too. So the title changes
 * hands only by a decision: a person's pin, a promotion at the gate, or a win in the groups where
 * the two met, by the test that proves a lesson.
 */
export function bestInstruction(population: Population): Variant | undefined {
  const active = withStatus(population, 'active');
  const pinned = active.filter((variant) => variant.pinned);
  const order = ({ id, since }: Variant): string => (id === ORIGINAL.id ? '' : `${since} ${id}`);
  const field = (pinned.length > 0 ? pinned : active).toSorted((a, b) =>
    order(a) < order(b) ? -1 : 1,
  );

  function beats(challenger: Variant, holder: Variant): boolean {
    const pairs = pairsIn(population.groups(), { child: challenger.id, parent: holder.id });
    const standing = standingOf(pairs.map(({ child, parent }) => child - parent));
    return standing === 'helps' || (challenger.gate?.result === 'promoted' && standing !== 'hurts');
  }

  return field.reduce<Variant | undefined>(
    (holder, challenger) => (!holder || beats(challenger, holder) ? challenger : holder),
    undefined,
  );
}
