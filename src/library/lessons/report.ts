import { groupBy } from '../../base/collections';
import { mean } from '../../base/statistics';
import { eventsOf, type EventOf, type EvidenceEvent } from '../evidence/evidence';
import type { Library } from '../library';
import type { Lesson, LessonReport, Standing } from './lesson';
import { savingsIn, thriftDifferencesIn } from './savings';
import { differencesIn, experimentsIn, subjectOf, usesIn, wordingOf } from './trials';
import { estimateUtilities } from './utility';

/** Folds the evidence into each lesson's status, standing and utility. None of it is stored. */
export function reportLessons(library: Pick<Library, 'lessons' | 'evidence'>): LessonReport[] {
  const { lessons, evidence } = library;
  const experiments = experimentsIn(library);
  const estimates = estimateUtilities(experiments);
  const differences = differencesIn(experiments);
  const thrift = thriftDifferencesIn(experiments);
  const [steps, tokens] = [savingsIn(experiments, 'steps'), savingsIn(experiments, 'tokens')];
  const uses = usesIn(evidence);
  const history = historyOf(evidence);
  const statusOf = statusesAmong(lessons, history);

  const commitsBehind = commitFinder(lessons, evidence);

  return lessons.map((lesson) => {
    const subject = subjectOf(lesson.id, wordingOf(lesson.text));
    const trials = differences.get(subject) ?? [];
    const origin = history.origins.get(lesson.id);
    return {
      ...lesson,
      ...statusOf(lesson),
      contested: history.rulings.has(lesson.id) || undefined,
      standing: standingOf(trials, thrift.get(subject)),
      utility: estimates.get(subject)?.utility ?? 0,
      interval: estimates.get(subject)?.interval ?? null,
      ...(thrift.has(subject) && {
        savings: { steps: steps.get(subject), tokens: tokens.get(subject) },
      }),
      uses: uses.get(subject) ?? 0,
      trials: trials.length,
      origin: origin && {
        run: origin.run,
        at: origin.at,
        model: origin.model,
        commits: commitsBehind(lesson.id),
        symbols: origin.symbols.filter((symbol) => lesson.text.includes(symbol)),
      },
    };
  });
}

/** Whether a rewrite of it waits for a person. */
export function hasProposal({ id }: Lesson, lessons: readonly LessonReport[]): boolean {
  return lessons.some(({ proposal, supersedes }) => proposal && supersedes.includes(id));
}

function commitFinder(
  lessons: readonly Lesson[],
  evidence: readonly EvidenceEvent[],
): (lesson: string) => string[] {
  const learned = groupBy(eventsOf(evidence, 'lesson-learned'), ({ lesson }) => lesson);
  const rewritten = new Map(lessons.map(({ id, supersedes }) => [id, supersedes]));
  return (lesson) => {
    const lineage = new Set([lesson]);
    for (const id of lineage) for (const older of rewritten.get(id) ?? []) lineage.add(older);
    const origins = [...lineage].flatMap((id) => learned.get(id) ?? []);
    return [...new Set(origins.flatMap(({ commit }) => commit ?? []))];
  };
}

interface History {
  readonly origins: Map<string, EventOf<'lesson-learned'>>;
  /** The last word on whether each lesson stays. */
  readonly rulings: Map<string, EventOf<'lesson-retired' | 'lesson-kept'>>;
}

function historyOf(evidence: readonly EvidenceEvent[]): History {
  const history: History = { origins: new Map(), rulings: new Map() };
  for (const event of evidence) {
    if (event.type === 'lesson-learned' && !history.origins.has(event.lesson)) {
      history.origins.set(event.lesson, event);
    } else if (event.type === 'lesson-retired' || event.type === 'lesson-kept') {
      history.rulings.set(event.lesson, event);
    }
  }
  return history;
}

type Status = Pick<LessonReport, 'status' | 'note' | 'proposal'>;

/**
 * The engine never edits a lesson's file, or two branches could conflict. So a trial lesson is
 * also retired by an event or a rewrite, while for an approved one these are only proposals.
 */
function statusesAmong(lessons: readonly Lesson[], history: History): (lesson: Lesson) => Status {
  const approved = new Set(lessons.filter((l) => l.status === 'approved').map(({ id }) => id));
  const isProposal = (lesson: Lesson): boolean =>
    lesson.status === 'trial' && lesson.supersedes.some((id) => approved.has(id));

  const rewrites = new Map<string, Lesson>();
  for (const lesson of lessons.filter(({ status }) => status !== 'retired')) {
    for (const id of lesson.supersedes) {
      const known = rewrites.get(id);
      if (id !== lesson.id && (!known || isProposal(known))) rewrites.set(id, lesson);
    }
  }

  return (lesson) => {
    const { status } = lesson;
    if (status === 'retired') return { status };

    const ruling = history.rulings.get(lesson.id);
    const rewrite = rewrites.get(lesson.id);
    if (rewrite && !isProposal(rewrite)) {
      const rewrittenAt = history.origins.get(rewrite.id)?.at ?? '';
      const keptSince = ruling?.type === 'lesson-kept' && ruling.at > rewrittenAt;
      if (!keptSince) return { status: 'retired', note: `Replaced by ${rewrite.id}.` };
    }
    if (ruling?.type === 'lesson-retired') {
      return status === 'trial'
        ? { status: 'retired', note: ruling.reason }
        : { status, note: `The model proposes to retire it. ${ruling.reason}` };
    }
    if (isProposal(lesson)) {
      const note = `Proposed in place of ${lesson.supersedes.join(' and ')}; unused until you approve it.`;
      return { status, note, proposal: true };
    }
    return { status };
  };
}

const STAKES = [0.25, 0.5, 0.9];
const DECIDED = 10;
/** Effort is a second chance of a false alarm, so it is held to a higher bar. */
const DECIDED_BY_EFFORT = 30;
/** About 3%: any lesson makes a prompt a little longer, and that alone is no harm. */
const NEGLIGIBLE_THRIFT = 0.05;
/** While the opposite bet on reward has won this much, effort decides nothing. */
const IN_DOUBT = 2;

/**
 * A test by betting, which stays valid though it is looked at after every group. A gambler stakes
 * a share of their wealth on the lesson in each group; if it does nothing, the chance that they
 * ever reach ten times their start is at most one in ten. Another bets against it, and two more
 * bet on its differences in thrift. Reward has the first word.
 */
export function standingOf(
  differences: readonly number[],
  thrift: readonly number[] = [],
): Exclude<Standing, 'stale'> {
  const onReward = (side: number): Bet =>
    bet(
      differences.map((one) => side * one),
      DECIDED,
    );
  const onEffort = (side: number): Bet =>
    bet(
      thrift.map((one) => side * one - NEGLIGIBLE_THRIFT),
      DECIDED_BY_EFFORT,
    );

  const [better, worse] = [onReward(1), onReward(-1)];
  if (better.isWon) return 'helps';
  if (worse.isWon) return 'hurts';
  if (onEffort(1).isWon && worse.wealth < IN_DOUBT) return 'helps';
  return onEffort(-1).isWon && better.wealth < IN_DOUBT ? 'hurts' : 'unproven';
}

interface Bet {
  readonly wealth: number;
  /** It has reached its goal, and later groups have not taken all the winnings back. */
  readonly isWon: boolean;
}

function bet(differences: readonly number[], goal: number): Bet {
  let purses = STAKES.map((stake) => ({ stake, wealth: 1 }));
  let result: Bet = { wealth: 1, isWon: false };
  for (const difference of differences) {
    purses = purses.map(({ stake, wealth }) => ({
      stake,
      wealth: wealth * (1 + stake * difference),
    }));
    const wealth = mean(purses.map((purse) => purse.wealth));
    result = { wealth, isWon: wealth >= goal || (result.isWon && wealth >= 1) };
  }
  return result;
}
