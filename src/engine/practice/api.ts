import { evaluationOf } from '../../core/practice/conclusion';
import type { Evaluation } from '../../core/practice/evaluation';
import type { EvaluationRecord, PracticeRecord, TrainingRecord } from '../../core/practice/records';
import { reportPage } from '../../core/practice/report';
import { isResult, type Practice, type Results } from '../../core/practice/results';
import type { Shard } from '../../core/practice/schedule';
import { trainingOf } from '../../core/practice/steps';
import type { Training } from '../../core/practice/training';
import type { Learned } from '../../core/run';
import type { Budget } from '../../core/settings';
import type { Host } from '../api';
import { shelfOf } from '../learning/shelf';
import type { Ports } from '../ports';
import { evaluate, lessonsKey } from './evaluate';
import { join } from './join';
import type { RecordOf } from './port';
import { train } from './train';

export interface PracticeUseCases {
  /** Resumes unfinished training. A spent budget leaves it unfinished. */
  train(request: TrainRequest, host: Host): Promise<Training & ShardFile>;
  /** It learns nothing, and resumes for as long as the library is unchanged. */
  evaluate(request: EvaluateRequest, host: Host): Promise<Evaluation & ShardFile>;
  /** Takes in what shards have learned and measured. */
  join(request: JoinRequest, host: Host): Promise<Joining>;
  practice(): Promise<Practice>;
  /** The latest evaluation and training, as a self-contained page. */
  practiceReport(): Promise<string>;
}

export interface PracticeRequest {
  /** The most tasks to use, over all shards. */
  readonly tasks?: number;
  readonly candidates?: number;
  readonly repairs?: number;
  readonly shard?: Shard;
  readonly seed?: number;
  /** Begins again, though earlier work is unfinished. */
  readonly restart?: boolean;
  readonly budget?: Budget;
}

export interface TrainRequest extends PracticeRequest {
  readonly epochs?: number;
  readonly batchSize?: number;
  /** `false` leaves the instructions' wording alone. */
  readonly evolve?: boolean;
}

export interface EvaluateRequest extends PracticeRequest {
  /** The first is what the others are compared with. */
  readonly arms?: readonly string[];
}

export interface ShardFile {
  /** What a shard has to hand to `join`. */
  readonly file?: string;
}

export interface JoinRequest {
  /** Files, or folders of them; this checkout's own shards by default. */
  readonly paths: readonly string[];
  readonly budget?: Budget;
}

export interface Joining extends Results {
  readonly learned: readonly Learned[];
}

export function practiceUseCases(ports: Ports): PracticeUseCases {
  async function recordsOf<Kind extends PracticeRecord['kind']>(
    kind: Kind,
  ): Promise<{ result?: RecordOf<Kind>; later?: RecordOf<Kind> }> {
    const latest = await ports.practice.read(kind);
    if (latest && isResult(latest)) return { result: latest };
    return { result: await ports.practice.readResult(kind), later: latest };
  }

  async function practice(): Promise<Practice> {
    const [training, evaluation] = [await recordsOf('training'), await recordsOf('evaluation')];
    const isMeasured = evaluation.result ?? evaluation.later;
    const today = isMeasured && lessonsKey(shelfOf(await ports.store.library()));
    const shown = (trained?: TrainingRecord, measured?: EvaluationRecord): Results => ({
      training: trained ? trainingOf(trained) : null,
      evaluation: measured ? evaluationOf(measured, today) : null,
    });
    return {
      ...shown(training.result, evaluation.result),
      unfinished: shown(training.later, evaluation.later),
    };
  }

  return {
    train: (request, host) => train(ports, request, host),
    evaluate: (request, host) => evaluate(ports, request, host),
    join: (request, host) => join(ports, request, host),
    practice,
    practiceReport: async () => reportPage(await practice()),
  };
}
