import { seededRandom, type Random } from '../base/random';
import type { Config } from '../library/config';
import { createMeter, requireMeasurable, type Budget, type Meter } from '../models/meter';
import type { Connection } from '../models/model';
import { createDeadline, type Deadline } from './deadline';
import type { SolveHost } from './host';
import type { SolvePorts } from './ports';

/** What one long call has open: its models under one budget, and its one source of randomness. */
export interface Call<Ports = SolvePorts, Host = SolveHost> {
  readonly ports: Ports;
  readonly config: Config;
  readonly host: Host;
  /** The host's signal, and the time cap. */
  readonly signal: AbortSignal;
  readonly budget: Budget;
  readonly deadline: Deadline;
  readonly meter: Meter;
  readonly random: Random;
  readonly connect: () => Promise<Omit<Connection, 'close'>>;
  /** Closes the thing when the call ends, however it ends. */
  readonly keep: <Thing extends { close(): Promise<void> }>(thing: Thing) => Thing;
}

export async function withCall<Ports extends SolvePorts, Host extends SolveHost, Result>(
  options: {
    readonly ports: Ports;
    readonly host: Host;
    readonly budget?: Budget;
    readonly seed?: number;
  },
  work: (call: Call<Ports, Host>) => Promise<Result>,
): Promise<Result> {
  const { ports, host, budget = {}, seed = Math.random() } = options;
  const deadline = createDeadline(budget);
  const signal = AbortSignal.any([host.signal, deadline.signal]);
  const meter = createMeter(budget, (usage) => host.emit({ type: 'usage', usage }));
  const open: { close(): Promise<void> }[] = [];

  const keep: Call['keep'] = (thing) => {
    open.push(thing);
    return thing;
  };

  async function connect(): Promise<Omit<Connection, 'close'>> {
    host.emit({ type: 'step', step: 'model' });
    const connection = await ports.models.connect({
      signal,
      confirmDownload: host.confirmDownload,
      onProgress: (progress) => host.emit({ type: 'progress', progress }),
      onNotice: (text) => host.emit({ type: 'notice', text }),
    });
    const { solver, reflector, embedder } = keep(connection);
    requireMeasurable(solver, budget);
    return { solver: meter.metered(solver), reflector: meter.metered(reflector), embedder };
  }

  let connected: ReturnType<typeof connect> | undefined;
  try {
    const config = await ports.store.config();
    return await work({
      ports,
      config,
      host,
      signal,
      budget,
      deadline,
      meter,
      random: seededRandom(seed),
      connect: () => (connected ??= connect()),
      keep,
    });
  } finally {
    await Promise.allSettled(open.map((thing) => thing.close()));
  }
}
