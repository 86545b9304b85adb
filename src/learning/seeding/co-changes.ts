/** Lessons from files that change together. Nothing in the files themselves says so. */
import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { isSecretPath } from '../../base/secrets/secrets';
import { isBuiltOrBorrowed, isCodePath, isProductCode, isTestPath } from '../../base/source-kinds';
import { exclusionOf } from '../../code/exclusions';
import { stemOf } from '../../code/paths';
import type { ChangedFiles } from '../../workspace/history';
import type { Seed } from './plant';

/** A change to `trigger` has usually come with one to `companion`. */
interface Habit {
  readonly trigger: string;
  readonly companion: string;
  /** How many commits changed both. */
  readonly support: number;
  /** The place of the commit, from the oldest, with which the habit first showed. */
  readonly since: number;
}

/** Stands for every commit that changed both code and tests, which is to say behaviour. */
const BEHAVIOUR = '';

const FEWEST_COMMITS = 5;
const LEAST_SHARE = 0.6;
/** Habits lapse, so only a file's latest commits count. */
const WINDOW = 30;
/** A file that changes in most commits goes with every other by chance. */
const LEAST_LIFT = 2;
const MOST_TRIGGERS = 3;

/** The best supported first. `commits` are newest first, and `files` are today's. */
export function coChangeSeeds(commits: readonly ChangedFiles[], files: readonly string[]): Seed[] {
  const past = commits.toReversed();
  const present = new Set(files.filter(isWorthNaming));
  const changes = past.map(({ paths }, place) => ({ place, paths: new Set(paths) }));
  const ofCode = changes.filter(({ paths }) => [...paths].some(isProductCode));
  const ofBehaviour = ofCode.filter(({ paths }) => [...paths].some(isTestPath));

  const general = habitsOf(BEHAVIOUR, ofBehaviour).filter(
    ({ companion }) => present.has(companion) && !isCodePath(companion) && !isTestPath(companion),
  );
  const isSpecial = ({ trigger, companion }: Habit, own: readonly Change[]): boolean =>
    !general.some((habit) => habit.companion === companion) &&
    !isOwnTest(companion, trigger) &&
    shareOf(companion, own.slice(-WINDOW)) >= LEAST_LIFT * shareOf(companion, ofCode);
  const special = [...present].filter(isProductCode).flatMap((trigger) => {
    const own = ofCode.filter(({ paths }) => paths.has(trigger));
    return habitsOf(trigger, own).filter(
      (one) => present.has(one.companion) && isSpecial(one, own),
    );
  });

  const habits = [...general, ...oneWay(special.sort((a, b) => b.support - a.support))];
  return [...groupBy(habits, ({ companion }) => companion)].map(([companion, alike]) => {
    const named = alike.slice(0, MOST_TRIGGERS);
    const triggers = named.map(({ trigger }) => trigger).filter((path) => path !== BEHAVIOUR);
    return {
      text: wordingOf(triggers.sort(), companion),
      domain: 'change-together',
      paths: triggers,
      commit: past[Math.max(...named.map(({ since }) => since))]?.id ?? null,
    };
  });
}

interface Change {
  readonly place: number;
  readonly paths: ReadonlySet<string>;
}

/** Those that hold today, among the commits that changed the trigger. */
function habitsOf(trigger: string, own: readonly Change[]): Habit[] {
  const latest = own.slice(-WINDOW);
  const companions = new Set(latest.flatMap(({ paths }) => [...paths]));
  companions.delete(trigger);

  return [...companions].flatMap((companion) => {
    const holdsIn = (changes: readonly Change[]): boolean =>
      supportOf(companion, changes) >= FEWEST_COMMITS && shareOf(companion, changes) >= LEAST_SHARE;
    if (!holdsIn(latest)) return [];
    const first = own.find((_, at) => holdsIn(own.slice(0, at + 1).slice(-WINDOW)));
    return { trigger, companion, support: supportOf(companion, latest), since: first?.place ?? 0 };
  });
}

function supportOf(path: string, changes: readonly Change[]): number {
  return changes.filter(({ paths }) => paths.has(path)).length;
}

function shareOf(path: string, changes: readonly Change[]): number {
  return supportOf(path, changes) / changes.length;
}

/** Of two files that each bring the other along, one lesson is enough. */
function oneWay(habits: readonly Habit[]): Habit[] {
  return habits.filter(
    ({ trigger, companion }, at) =>
      !habits.slice(0, at).some((one) => one.trigger === companion && one.companion === trigger),
  );
}

function isWorthNaming(path: string): boolean {
  return (
    !isBuiltOrBorrowed(path) && !isSecretPath(path) && !exclusionOf(path) && !/[`\n]/.test(path)
  );
}

/** Any model finds `cart_test.go` from `cart.go`. */
function isOwnTest(path: string, source: string): boolean {
  const name = stemOf(source).replace(/s$/, '');
  return isTestPath(path) && isCodePath(path) && stemOf(posix.basename(path)).includes(name);
}

/** It holds no count, so that seeding again finds the same lesson. */
function wordingOf(triggers: readonly string[], companion: string): string {
  const changed = triggers.map((path) => `\`${path}\``).join(' or ') || 'behaviour';
  return `When you change ${changed}, check \`${companion}\`: it usually changes too.`;
}
