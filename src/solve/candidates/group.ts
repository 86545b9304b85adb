import { Fault } from '../../base/fault';
import { seededRandom, type Random } from '../../base/random';
import type { Assignment } from '../../library/assignment';
import type { Candidate } from '../runs/run';
import { passes } from '../scoring/attempt';
import { openCandidate, type Advice, type Player } from './candidate';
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
  /** Puts objections on the candidates, which then get one chance to answer them. */
  readonly crossTest?: (group: readonly Tracker[]) => Promise<void>;
  /** A winner stops first attempts too, and not only repairs. */
  readonly stopAtFirst: boolean;
  /** A slow suite runs whole only for patches that could win. Not for rewards that are to be compared. */
  readonly mayDefer?: boolean;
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
  const { waves, advise, crossTest, random, now } = options;
  const trackers: Tracker[] = [];
  const players = new Map<Tracker, Player>();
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
    const player = openCandidate(prepared, {
      index,
      assignment,
      tracker,
      openAuthor,
      // A stream of its own, so that the order in which replies arrive changes no draw.
      random: seededRandom(random()),
      signal,
      repairSignal,
      mayDefer: options.mayDefer,
      advise: (failures) => advise(tracker, failures, trackers),
    });
    players.set(tracker, player);
    await player.play().catch((error: unknown) => stop(tracker, error));
  }

  async function playAll(): Promise<void> {
    for (const wave of waves) {
      await Promise.all(wave.map(play));
      const allSolved = trackers.every((tracker) => tracker.candidate().reward === 1);
      if (allSolved || signal.aborted || faults.length > 0) break;
    }
    await confirmLeaders();
    if (!crossTest || signal.aborted) return;

    await crossTest(trackers);
    await Promise.all(
      [...players].map(([tracker, player]) =>
        player.reconsider().catch((error: unknown) => stop(tracker, error)),
      ),
    );
    await confirmLeaders();
    if (!signal.aborted) await crossTest(trackers);
  }

  /** Runs the whole suite for deferred patches, best first, until none is left that could win. */
  async function confirmLeaders(): Promise<void> {
    const waiting = new Map(players);
    while (!signal.aborted) {
      const standings = [...waiting].map(([tracker, player]) => ({
        tracker,
        player,
        ...tracker.candidate(),
      }));
      const best = Math.max(...standings.map(({ reward }) => reward ?? 0));
      const leader = standings.find(({ deferred, reward }) => deferred && reward === best);
      if (!leader) return;
      await leader.player.confirm().catch((error: unknown) => {
        waiting.delete(leader.tracker);
        stop(leader.tracker, error);
      });
    }
  }

  function stop(tracker: Tracker, error: unknown): void {
    const cutShort = tracker.attempts().length > 0 ? 'done' : 'stopped';
    if (error instanceof Fault) {
      faults.push(error);
      const isKept = error.kind === 'budget' || tracker.attempts().some(passes);
      tracker.finish(isKept ? cutShort : 'faulted', error.reason);
      return;
    }
    if (error !== repairSignal.reason && error !== signal.reason) crashed.abort(error);
    const isOvertaken = won.signal.aborted && tracker.candidate().reward !== 1;
    tracker.finish(
      cutShort,
      isOvertaken ? 'Stopped, since another candidate solved the task.' : undefined,
    );
  }

  const clock = setInterval(() => trackers.forEach((tracker) => tracker.tick()), TICK_MS);
  try {
    await playAll();
  } finally {
    clearInterval(clock);
    await Promise.all([...players.values()].map((player) => player.close()));
  }

  crashed.signal.throwIfAborted();
  return { trackers, faults };
}
