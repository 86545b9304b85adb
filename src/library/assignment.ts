import { integerBelow, randomHalf, shuffled, weightedOrder, type Random } from '../base/random';
import { ORIGINAL } from './instructions/built-in';
import type { Instruction } from './instructions/instruction';
import { opponentOf, withStatus, type Population } from './instructions/population';
import type { Lesson } from './lessons/lesson';
import type { Selection } from './lessons/selection';

/** What one candidate is given of all that was learned. Nothing reaches it any other way. */
export interface Assignment {
  readonly lessons: readonly Lesson[];
  readonly instruction: Instruction | null;
  readonly episodes: boolean;
  readonly control: boolean;
}

export interface AssignmentOptions {
  readonly size: number;
  readonly selection: Selection;
  /** Absent when instructions are switched off. */
  readonly population?: Population;
  readonly episodes: boolean;
  /** The chance that one candidate gets nothing learned. */
  readonly controlShare: number;
  readonly random: Random;
}

/** A smaller group has no candidate to spare. */
const SMALLEST_CONTROLLED_GROUP = 4;

/** Each thing on trial is drawn on its own, so that its effect can be told from the others'. */
export function assign(options: AssignmentOptions): Assignment[] {
  const { size, selection, population, random } = options;
  const places = Array.from({ length: size }, (_, index) => index);

  const hasLessons = selection.settled.length + selection.trials.length > 0;
  const hasControl =
    hasLessons && size >= SMALLEST_CONTROLLED_GROUP && random() < options.controlShare;
  const control = hasControl ? integerBelow(size, random) : undefined;
  const treated = places.filter((place) => place !== control);

  const halves = selection.trials.map((lesson) => ({ lesson, half: randomHalf(treated, random) }));
  const withEpisodes = randomHalf(treated, random);
  const instructions = population ? sampleInstructions(population, treated.length, random) : [];

  return places.map((place) => {
    if (place === control) {
      return {
        lessons: [],
        instruction: population ? ORIGINAL : null,
        episodes: false,
        control: true,
      };
    }
    const onTrial = halves.filter(({ half }) => half.has(place)).map(({ lesson }) => lesson);
    return {
      lessons: [...selection.settled, ...onTrial],
      instruction: instructions[treated.indexOf(place)] ?? null,
      episodes: options.episodes && withEpisodes.has(place),
      control: false,
    };
  });
}

/** One draw a candidate. A child on trial takes one place, and its parent another, to make a pair. */
function sampleInstructions(population: Population, size: number, random: Random): Instruction[] {
  const [child] = shuffled(withStatus(population, 'trial'), random);
  const parent = child && opponentOf(child, population);
  const pair = child && parent && size >= 2 ? [child, parent] : [];

  const active = withStatus(population, 'active');
  const drawn = Array.from(
    { length: size - pair.length },
    () => weightedOrder(active, ({ share }) => share, random)[0] ?? ORIGINAL,
  );
  return shuffled([...pair, ...drawn], random);
}
