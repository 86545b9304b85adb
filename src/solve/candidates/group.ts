import { Fault } from '../../base/fault';
import { seededRandom, type Random } from '../../base/random';
import type { Assignment } from '../../library/assignment';
import type { Candidate } from '../runs/run';
import { playCandidate, type Advice } from './candidate';
import type { PreparedTask } from './prepared-task';
import { track, type Tracker } from './tracker';

export interface Group {
  readonly trackers: readonly Tracker[];
  /** What stopped candidates short: the endpoint, the machine or a budget. */
  readonly faults: readonly Fault[];
}

export interface GroupOptions {
  /** Each wave but the first is played only if some earlier candidate did not solve the task. */
  readonly waves: readonly (readonly Assignment[])[];
  readonly advise: (
    tracker: Tracker,
    failures: string,
    group: readonly Tracker[],
  ) => Promise<Advice>;
  /** A winner stops first attempts too, and not only repairs. */
  readonly stopAtFirst: boolean;
  readonly random: Random;
  readonly signal: AbortSignal;
  readonly now: () => Date;
  readonly onChange: (candidate: Candidate) => void;
  /** Told each time that an attempt has been scored. */
  readonly onScored?: (group: Group) => void;
}

/** A candidate's clock must run while nothing else about it changes. */
const TICK_MS = 1000;

/** Plays the candidates side by side. It resolves once all have stopped, after an abort too. */
export async function playGroup(prepared: PreparedTask, options: GroupOptions): Promise<Group> {
  const { waves, advise, random, now } = options;
  const trackers: Tracker[] = [];
  const faults: Fault[] = [];
  const openAuthor = prepared.authoring.openGroup();

  const won = new AbortController();
  const crashed = new AbortController();
  const repairSignal = AbortSignal.any([options.signal, crashed.signal, won.signal]);
  const signal = options.stopAtFirst
    ? repairSignal
    : AbortSignal.any([options.signal, crashed.signal]);

  function onChange(candidate: Candidate): void {
    if (candidate.reward === 1) won.abort();
    options.onChange(candidate);
  }

  const onScored = (): void => options.onScored?.({ trackers, faults });

  async function play(assignment: Assignment): Promise<void> {
    const index = trackers.length;
    const { rubric } = prepared.judge;
    const tracker = track({ index, assignment, rubric, now, onChange, onScored });
    trackers.push(tracker);
    try {
      await playCandidate(prepared, {
        index,
        assignment,
        tracker,
        openAuthor,
        // A stream of its own, so that the order in which replies arrive changes no draw.
        random: seededRandom(random()),
        signal,
        repairSignal,
        advise: (failures) => advise(tracker, failures, trackers),
      });
    } catch (error) {
      stop(tracker, error);
    }
  }

  function stop(tracker: Tracker, error: unknown): void {
    const cutShort = tracker.attempts().length > 0 ? 'done' : 'stopped';
    if (error instanceof Fault) {
      faults.push(error);
      tracker.finish(error.kind === 'budget' ? cutShort : 'faulted', error.reason);
      return;
    }
    if (error !== repairSignal.reason && error !== signal.reason) crashed.abort(error);
    const isOvertaken = won.signal.aborted && tracker.candidate().reward !== 1;
    tracker.finish(
      cutShort,
      isOvertaken ? 'Stopped, since another candidate solved the task.' : undefined,
    );
  }

  for (const wave of waves) {
    const clock = setInterval(() => trackers.forEach((tracker) => tracker.tick()), TICK_MS);
    await Promise.all(wave.map(play)).finally(() => clearInterval(clock));
    const allSolved = trackers.every((tracker) => tracker.candidate().reward === 1);
    if (allSolved || signal.aborted || faults.length > 0) break;
  }

  crashed.signal.throwIfAborted();
  return { trackers, faults };
}
