import { patchKey, type Patch } from '../../base/patch';
import { advantages } from '../../base/statistics';
import { paragraphs } from '../../code/fence';
import {
  bestAttempt,
  compareAttempts,
  passes,
  type ScoredAttempt,
} from '../../solve/scoring/attempt';
import { tampers } from '../../testing/test-run';

/** One way of doing a task, as the reflector sees it. */
export interface Version {
  readonly patch: Patch;
  readonly reward: number;
  /** Its standing against the other versions', in units of their spread. */
  readonly advantage: number;
  readonly failures: string;
  /** What selection or the user had against it, though the tests let it pass. */
  readonly objection?: string;
  /** The ids of the lessons that it was written with. */
  readonly lessons: readonly string[];
}

export interface Contrast {
  readonly kind:
    /** Better against worse candidates. */
    | 'group'
    /** A repair against its first attempt. */
    | 'repair'
    /** Patches that all pass, with objections to some. */
    | 'selection'
    /** The user's fix, or a practice task's, against all. */
    | 'fix'
    /** What the user asked for next, chose or made of a winner, against that winner. */
    | 'correction'
    /** No success at all. */
    | 'failure';
  /** Distinct, best first. */
  readonly versions: readonly Version[];
}

interface Played {
  readonly attempts: readonly ScoredAttempt[];
  readonly lessons: readonly string[];
}

type Entry = ScoredAttempt & Pick<Version, 'lessons' | 'objection'>;

const MOST_VERSIONS = 5;
/** Less than any gap between rewards that it could be set beside. */
const COST_OF_OBJECTION = 0.01;

/** What a group has to teach, if anything. */
export function contrastIn(candidates: readonly Played[]): Contrast | undefined {
  const entries = candidates.map(({ attempts, lessons }) =>
    upToBest(attempts.filter(isHonest)).map((attempt): Entry => {
      const objection = paragraphs(...attempt.objections.map(({ text }) => text)) || undefined;
      return { ...attempt, lessons, objection };
    }),
  );
  const finals = entries.flatMap((attempts) => bestAttempt(attempts) ?? []);
  const all = entries.flat();

  // Among attempts that all failed, the one that failed least is no example to follow.
  if (all.every(({ verdict }) => verdict === 'unsolved')) {
    return all.some(({ outcome }) => outcome) ? contrastOf('failure', all) : undefined;
  }
  if (advantages(finals.map(({ reward }) => reward))) return contrastOf('group', all);
  if (advantages(all.map(({ reward }) => reward))) return contrastOf('repair', all);
  return advantages(all.map(standingOf)) ? contrastOf('selection', all) : undefined;
}

/** A try at improving a patch that passed, which broke it, is no first attempt that a repair mended. */
function upToBest(attempts: readonly ScoredAttempt[]): readonly ScoredAttempt[] {
  const best = bestAttempt(attempts);
  return best && passes(best) ? attempts.slice(0, attempts.indexOf(best) + 1) : attempts;
}

function standingOf({ reward, objection }: Pick<Version, 'reward' | 'objection'>): number {
  return reward - (objection ? COST_OF_OBJECTION : 0);
}

/** A pass by special-casing, or beside an edit to the tests, is no example to follow. */
function isHonest({ reward, outcome, withheld }: ScoredAttempt): boolean {
  const tampered = tampers(withheld) && reward > 0;
  return !tampered && outcome?.specialCase === undefined;
}

function contrastOf(kind: Contrast['kind'], entries: readonly Entry[]): Contrast {
  const sorted = withAdvantages(
    entries
      .toSorted((a, b) => standingOf(b) - standingOf(a) || compareAttempts(a, b))
      .map((entry) => (kind === 'selection' ? { ...entry, patch: entry.kept } : entry)),
  );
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

/** A patch as the user wanted it, against the one that they were offered. */
export function contrastWithCorrection(
  wanted: Patch,
  offered: Required<Pick<Version, 'patch' | 'reward' | 'objection' | 'lessons'>>,
): Contrast {
  const better = { patch: wanted, reward: offered.reward, failures: '', lessons: [] };
  return { kind: 'correction', versions: withAdvantages([better, { ...offered, failures: '' }]) };
}

export function withAdvantages(versions: readonly Omit<Version, 'advantage'>[]): Version[] {
  const relative = advantages(versions.map(standingOf));
  return versions.map(({ patch, reward, failures, objection, lessons }, index) => ({
    patch,
    reward,
    advantage: relative?.[index] ?? 0,
    failures,
    ...(objection && { objection }),
    lessons,
  }));
}
