import { patchKey, type Patch } from '../../base/patch';
import { advantages } from '../../base/statistics';
import { bestAttempt, compareAttempts, type ScoredAttempt } from '../../solve/scoring/attempt';
import { tampers } from '../../testing/test-run';

/** One way of doing a task, as the reflector sees it. */
export interface Version {
  readonly patch: Patch;
  readonly reward: number;
  /** Its reward against the other versions', in units of their spread. */
  readonly advantage: number;
  readonly failures: string;
  /** The ids of the lessons that it was written with. */
  readonly lessons: readonly string[];
}

export interface Contrast {
  /** Better against worse candidates, a repair against its first attempt, the user's fix against all, or no success at all. */
  readonly kind: 'group' | 'repair' | 'fix' | 'failure';
  /** Distinct, best first. */
  readonly versions: readonly Version[];
}

interface Played {
  readonly attempts: readonly ScoredAttempt[];
  readonly lessons: readonly string[];
}

type Entry = ScoredAttempt & Pick<Version, 'lessons'>;

const MOST_VERSIONS = 5;

/** What a group has to teach, if anything. */
export function contrastIn(candidates: readonly Played[]): Contrast | undefined {
  const entries = candidates.map(({ attempts, lessons }) =>
    attempts.filter(isHonest).map((attempt): Entry => ({ ...attempt, lessons })),
  );
  const finals = entries.flatMap((attempts) => bestAttempt(attempts) ?? []);
  const all = entries.flat();

  // Among attempts that all failed, the one that failed least is no example to follow.
  if (all.every(({ verdict }) => verdict === 'unsolved')) {
    return all.some(({ outcome }) => outcome) ? contrastOf('failure', all) : undefined;
  }
  if (advantages(finals.map(({ reward }) => reward))) return contrastOf('group', all);
  return advantages(all.map(({ reward }) => reward)) ? contrastOf('repair', all) : undefined;
}

/** A pass by special-casing, or beside an edit to the tests, is no example to follow. */
function isHonest({ reward, outcome, withheld }: ScoredAttempt): boolean {
  const tampered = tampers(withheld) && reward > 0;
  return !tampered && outcome?.specialCase === undefined;
}

function contrastOf(kind: Contrast['kind'], entries: readonly Entry[]): Contrast {
  const sorted = withAdvantages(entries.toSorted(compareAttempts));
  const keys = sorted.map(({ patch }) => patchKey(patch));
  const distinct = sorted.filter((_, index) => keys.indexOf(keys[index] ?? '') === index);

  // Two successes show what is common to them; the rest of the room goes to failures.
  const top = distinct.filter(
    ({ advantage }) => advantage > 0 && advantage === sorted[0]?.advantage,
  );
  const others = distinct.filter((version) => !top.includes(version));
  return { kind, versions: [...top.slice(0, 2), ...others].slice(0, MOST_VERSIONS) };
}

/** A fix that is known to be right, against the best of the distinct tries that fell short. */
export function contrastWithFix(
  fix: Patch,
  tried: readonly Omit<Version, 'advantage'>[],
): Contrast {
  const distinct = new Map(tried.map((version) => [patchKey(version.patch), version]));
  const worse = [...distinct.values()].sort((a, b) => b.reward - a.reward).slice(0, 3);
  const versions = [{ patch: fix, reward: 1, failures: '', lessons: [] }, ...worse];
  return { kind: 'fix', versions: withAdvantages(versions) };
}

export function withAdvantages(versions: readonly Omit<Version, 'advantage'>[]): Version[] {
  const relative = advantages(versions.map(({ reward }) => reward));
  return versions.map(({ patch, reward, failures, lessons }, index) => ({
    patch,
    reward,
    advantage: relative?.[index] ?? 0,
    failures,
    lessons,
  }));
}
