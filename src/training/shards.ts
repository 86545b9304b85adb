/** Several shards' records as one. */
import { Fault } from '../base/fault';
import { mean, sum } from '../base/statistics';
import { count } from '../base/text/text';
import { addUsage, NO_USAGE, type Usage } from '../models/usage';
import type { Learned } from '../solve/runs/run';
import { NOTHING_PENDING, type Pending } from './pending';
import type { AuditRecord, EvaluationRecord, PracticeRecord, TrainingRecord } from './records';
import { checkShard } from './schedule';
import { batchName, isFinished, NO_WORK } from './steps';
import type { TrainingStep } from './training';

/** In order, if they are parts of one whole. */
export function checkShards<Part extends PracticeRecord>(parts: readonly Part[]): Part[] {
  const refusal = (reason: string): Fault =>
    new Fault('usage', reason, 'Join the shards of one run at a time.');
  const seen = new Set<number>();
  for (const { kind, shard } of parts) {
    if (!shard) throw refusal(`One file holds a whole ${kind}, and not a shard.`);
    checkShard(shard);
    if (shard.of !== parts[0]?.shard?.of)
      throw refusal(`The ${kind} was cut into shards in two ways.`);
    if (seen.has(shard.index)) throw refusal(`Shard ${shard.index} of the ${kind} is there twice.`);
    seen.add(shard.index);
  }
  return parts.toSorted((a, b) => (a.shard?.index ?? 0) - (b.shard?.index ?? 0));
}

function missingAmong(parts: readonly PracticeRecord[]): number[] {
  const all = Array.from({ length: parts[0]?.shard?.of ?? 0 }, (_, place) => place + 1);
  return all.filter((index) => !parts.some(({ shard }) => shard?.index === index));
}

/** The groups of a step under way stay behind, or the shard would seem joined once it had ended. */
export function handedIn(part: TrainingRecord): Pending {
  const open = batchName(part);
  const events = part.held.events.filter((one) => one.type !== 'group' || one.batch !== open);
  return { ...part.held, events };
}

export function joinEvaluations(parts: readonly EvaluationRecord[]): EvaluationRecord | undefined {
  const joined = joinMeasurements(parts, { given: 'lessons', source: '`.grpo/`' });
  const scores = Object.fromEntries(parts.flatMap((part) => Object.entries(part.scores)));
  return joined && { ...joined, scores };
}

export function joinAudits(parts: readonly AuditRecord[]): AuditRecord | undefined {
  const joined = joinMeasurements(parts, { given: 'rules', source: 'rule file' });
  const rollouts = Object.fromEntries(parts.flatMap((part) => Object.entries(part.rollouts)));
  return joined && { ...joined, rollouts };
}

function joinMeasurements<Part extends EvaluationRecord | AuditRecord>(
  parts: readonly Part[],
  { given, source }: { readonly given: string; readonly source: string },
): Part | undefined {
  const [first] = parts;
  if (!first) return undefined;
  if (parts.some(({ subject }) => subject !== first.subject)) {
    throw new Fault(
      'usage',
      `The shards did not measure the same thing: their ${given}, models, options or settings differ.`,
      `Run each with the same ${source} and the same flags.`,
    );
  }
  return {
    ...first,
    shard: undefined,
    usage: usageOf(parts),
    stoppedByCap: parts.find(({ stoppedByCap }) => stoppedByCap)?.stoppedByCap,
    tasks: parts.flatMap(({ tasks }) => tasks),
    missingShards: missingAmong(parts),
  };
}

/** One step for each epoch, since shards cut an epoch into different batches. */
export function joinTrainings(
  parts: readonly TrainingRecord[],
  end: { readonly learned: readonly Learned[]; readonly librarySize: number },
): TrainingRecord | undefined {
  const [first] = parts;
  if (!first) return undefined;
  const all = parts.flatMap(({ steps }) => steps);
  const epochs = [...new Set(all.map(({ epoch }) => epoch))].sort((a, b) => a - b);

  const steps = epochs.map((epoch, place): TrainingStep => {
    const own = all.filter((step) => step.epoch === epoch);
    const tasks = sum(own.map((step) => step.tasks));
    const average = (key: 'meanReward' | 'bestReward' | 'passRate'): number =>
      Math.min(1, sum(own.map((step) => step[key] * step.tasks)) / Math.max(1, tasks));
    const gains = own.flatMap((step) => (step.rolledBack ? [] : (step.validationGain ?? [])));
    const isLast = place === epochs.length - 1;
    return {
      step: place + 1,
      epoch,
      tasks,
      rollouts: sum(own.map(({ rollouts }) => rollouts)),
      meanReward: average('meanReward'),
      bestReward: average('bestReward'),
      passRate: average('passRate'),
      librarySize: isLast ? end.librarySize : Math.max(...own.map((step) => step.librarySize)),
      learned: isLast ? end.learned : [],
      validationGain: gains.length > 0 ? mean(gains) : null,
      rolledBack: false,
      usage: usageOf(own),
    };
  });
  return {
    ...first,
    shard: undefined,
    usage: usageOf(parts),
    batches: epochs.map((epoch) => ({ epoch, tasks: [] })),
    steps,
    current: NO_WORK,
    held: NOTHING_PENDING,
    remarks: remarksOn(parts),
  };
}

function remarksOn(parts: readonly TrainingRecord[]): string[] {
  const undone = parts.flatMap(({ steps }) => steps).filter(({ rolledBack }) => rolledBack).length;
  return [
    ...(undone > 0 ? [`${count(undone, 'step')} in the shards did harm, and left none.`] : []),
    ...missingAmong(parts).map((index) => `Training shard ${index} is missing.`),
    ...parts
      .filter((part) => !isFinished(part))
      .map(
        ({ shard }) =>
          `Training shard ${shard?.index} is unfinished; its finished steps are taken.`,
      ),
  ];
}

function usageOf(parts: readonly { readonly usage: Usage }[]): Usage {
  return parts.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
}
