import { firstOfEach } from '../../base/collections';
import { patchKey, type Patch } from '../../base/patch';
import { advantages } from '../../base/statistics';
import { paragraphs } from '../../code/fence';
import { thriftOf, tookFarLonger, type Effort } from '../../library/evidence/effort';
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
  /** These two are a candidate's, and go with its best attempt. */
  readonly effort?: Effort;
  readonly trajectory?: string;
}

export interface Contrast {
  readonly kind:
    /** Better against worse candidates. */
    | 'group'
    /** A repair against its first attempt. */
    | 'repair'
    /** Patches that all pass, with objections to some. */
    | 'selection'
    /** Patches that all pass, of which one took far more effort than another. */
    | 'effort'
    /** Patches that nothing sets apart, or only one, on a task whose reference is known. */
    | 'tie'
    /** The user's fix, or a practice task's, against all. */
    | 'fix'
    /** What the user asked for next, chose or made of a winner, against that winner. */
    | 'correction'
    /** No success at all. */
    | 'failure';
  /** Distinct, best first. */
  readonly versions: readonly Version[];
}

/** All that one candidate did. */
export interface Try extends Pick<Version, 'lessons' | 'effort' | 'trajectory'> {
  readonly attempts: readonly ScoredAttempt[];
}

type Entry = ScoredAttempt & Omit<Try, 'attempts'> & Pick<Version, 'objection'>;
type Unranked = Omit<Version, 'advantage'>;

const MOST_VERSIONS = 5;
/** Less than any gap between rewards that it could be set beside. */
const COST_OF_OBJECTION = 0.01;
/** And this is less than an objection. */
const WORTH_OF_THRIFT = 0.005;

/** What a group has to teach, if anything. */
export function contrastIn(candidates: readonly Try[]): Contrast | undefined {
  const entries = candidates.map(entriesOf);
  const finals = entries.flatMap((attempts) => bestAttempt(attempts) ?? []);
  const all = entries.flat();

  // Among attempts that all failed, the one that failed least is no example to follow.
  if (all.every(({ verdict }) => verdict === 'unsolved')) {
    return all.some(({ outcome }) => outcome) ? contrastOf('failure', all) : undefined;
  }
  if (advantages(finals.map(({ reward }) => reward))) return contrastOf('group', all);
  if (advantages(all.map(({ reward }) => reward))) return contrastOf('repair', all);
  if (advantages(all.map(qualityOf))) return contrastOf('selection', all);

  const efforts = all.filter(passes).flatMap(({ effort }) => effort ?? []);
  const areFarApart = efforts.some((slow) => efforts.some((quick) => tookFarLonger(slow, quick)));
  return areFarApart ? contrastOf('effort', all) : undefined;
}

/** For a group with no contrast of its own, which is to be read against a reference. */
export function tieAmong(candidates: readonly Try[]): Contrast {
  return contrastOf('tie', candidates.flatMap(entriesOf));
}

function entriesOf({ attempts, lessons, effort, trajectory }: Try): Entry[] {
  const counted = upToBest(attempts.filter(isHonest));
  const best = bestAttempt(counted);
  return counted.map((attempt) => ({
    ...attempt,
    ...(attempt === best && { effort, trajectory }),
    lessons,
    objection: paragraphs(...attempt.objections.map(({ text }) => text)) || undefined,
  }));
}

/** A try at improving a patch that passed, which broke it, is no first attempt that a repair mended. */
function upToBest(attempts: readonly ScoredAttempt[]): readonly ScoredAttempt[] {
  const best = bestAttempt(attempts);
  return best && passes(best) ? attempts.slice(0, attempts.indexOf(best) + 1) : attempts;
}

function qualityOf({ reward, objection }: Pick<Version, 'reward' | 'objection'>): number {
  return reward - (objection ? COST_OF_OBJECTION : 0);
}

/** By reward, then by objections, and then, among those that pass, by effort. */
function standingsOf(versions: readonly Unranked[]): number[] {
  const passing = versions.flatMap(({ reward, effort }) => (reward === 1 && effort) || []);
  const thrift = thriftOf(passing);
  return versions.map((version) => {
    // A reference has no effort, and is never behind a candidate for that.
    const own = version.effort ? (thrift[passing.indexOf(version.effort)] ?? 0) : 0.5;
    return qualityOf(version) + (version.reward === 1 ? WORTH_OF_THRIFT * own : 0);
  });
}

/** A pass by special-casing, or beside an edit to the tests, is no example to follow. */
function isHonest({ reward, outcome, withheld }: ScoredAttempt): boolean {
  const tampered = tampers(withheld) && reward > 0;
  return !tampered && outcome?.specialCase === undefined;
}

function contrastOf(kind: Contrast['kind'], entries: readonly Entry[]): Contrast {
  const sorted = withAdvantages(
    entries
      .toSorted(compareAttempts)
      .map((entry) => (kind === 'selection' ? { ...entry, patch: entry.kept } : entry)),
  ).sort((a, b) => b.advantage - a.advantage);
  // The same patch, reached in another way, is another version.
  const distinct = firstOfEach(
    sorted,
    ({ patch, trajectory = '' }) => patchKey(patch) + trajectory,
  );

  // The quickest and the slowest success show the most; the rest of the room goes to failures.
  const best = Math.max(...distinct.map(qualityOf));
  const top = distinct.filter((version) => kind !== 'failure' && qualityOf(version) === best);
  const others = distinct.filter((version) => !top.includes(version));
  const ends = top.filter((_, place) => place === 0 || place === top.length - 1);
  return {
    kind,
    versions: [...(others.length > 0 ? ends : thinned(top)), ...others].slice(0, MOST_VERSIONS),
  };
}

/** As many as may be shown, without losing the last. */
function thinned(versions: readonly Version[]): Version[] {
  return versions.filter((_, place) => place < MOST_VERSIONS - 1 || place === versions.length - 1);
}

/** A fix that is known to be right, against the best of the distinct tries that fell short. */
export function contrastWithFix(fix: Patch, tried: readonly Unranked[]): Contrast {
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

export function withAdvantages(versions: readonly Unranked[]): Version[] {
  const relative = advantages(standingsOf(versions));
  return versions.map((version, index) => {
    const { patch, reward, failures, objection, lessons, effort, trajectory } = version;
    return {
      patch,
      reward,
      advantage: relative?.[index] ?? 0,
      failures,
      ...(objection && { objection }),
      lessons,
      ...(effort && { effort }),
      ...(trajectory && { trajectory }),
    };
  });
}
