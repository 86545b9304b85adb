import { lessonIndexOf } from '../library/lessons/lesson-index';
import { auditOf } from './audit/findings';
import { withProposal } from './audit/proposal';
import { evaluationOf } from './conclusion';
import { lessonsKey } from './evaluate/evaluate';
import type { TrainingPorts } from './ports';
import type { RecordOf } from './practice-store';
import type { EvaluationRecord, PracticeRecord, TrainingRecord } from './records';
import { isResult, type Practice, type Results } from './results';
import { trainingOf } from './steps';

/** The latest finished training, evaluation and audit, and any unfinished ones that came after them. */
export async function latestPractice(ports: TrainingPorts): Promise<Practice> {
  async function recordsOf<Kind extends PracticeRecord['kind']>(
    kind: Kind,
  ): Promise<{ result?: RecordOf<Kind>; later?: RecordOf<Kind> }> {
    const latest = await ports.practice.read(kind);
    if (latest && isResult(latest)) return { result: latest };
    return { result: await ports.practice.readResult(kind), later: latest };
  }

  const [training, evaluation] = [await recordsOf('training'), await recordsOf('evaluation')];
  const isMeasured = evaluation.result ?? evaluation.later;
  const today = isMeasured && lessonsKey(lessonIndexOf(await ports.store.library()));
  const shown = (
    trained?: TrainingRecord,
    measured?: EvaluationRecord,
  ): Omit<Results, 'audit'> => ({
    training: trained ? trainingOf(trained) : null,
    evaluation: measured ? evaluationOf(measured, today) : null,
  });
  const audit = await recordsOf('audit');
  return {
    ...shown(training.result, evaluation.result),
    audit: audit.result ? await withProposal(ports, auditOf(audit.result)) : null,
    unfinished: {
      ...shown(training.later, evaluation.later),
      audit: audit.later ? auditOf(audit.later) : null,
    },
  };
}
