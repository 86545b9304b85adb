import type { VNode } from 'preact';
import type { Training, TrainingStep } from '../../protocol/values';
import { count, points } from '../../protocol/wording';
import { Callout, Note } from '../callouts';
import { Disclosure } from '../controls';
import { moment, percent, spending } from '../figures';
import { ChangeCaps } from '../job/change-caps';
import { NameList } from '../name-list';
import { Prose } from '../prose';
import { OPERATIONS } from '../solve/learning';
import { Chart } from './chart';
import type { Stage } from './stage';

const TITLES: Record<Stage, string> = {
  live: 'Practice under way',
  unfinished: 'Unfinished practice',
  finished: 'Practice',
};

export function TrainingSummary({ training, stage }: { training: Training; stage: Stage }): VNode {
  const { message, stoppedByCap, startedAt, model, plannedSteps, steps, usage } = training;
  const length = Math.max(plannedSteps, steps.length);
  const latest = steps.at(-1);
  const undone = steps.filter(({ rolledBack }) => rolledBack).length;

  return (
    <section class="stack ruled" aria-label={TITLES[stage]}>
      <div>
        <h3>{TITLES[stage]}</h3>
        <p class="figures">
          <span>
            {steps.length} of {count(length, 'step')}
          </span>
          {undone > 0 && <span>{undone} rolled back</span>}
          {latest && <span>{count(latest.librarySize, 'lesson')}</span>}
          <span>{spending(usage)}</span>
          <span>{model}</span>
          <span>{moment(startedAt)}</span>
        </p>
      </div>
      {stage === 'finished' && (
        <Note tone="info">
          <Prose text={message} />
        </Note>
      )}
      {stage === 'unfinished' && (
        <Callout tone="warning" text={message}>
          {stoppedByCap && <ChangeCaps />}
        </Callout>
      )}
      {steps.some(({ tasks }) => tasks > 0) && (
        <Chart
          title="On practice tasks"
          axis="Step"
          labels={Array.from({ length }, (_, index) => `Step ${index + 1}`)}
          top={1}
          format={percent}
          series={[
            { label: 'First attempts passed', values: steps.map(({ passRate }) => passRate) },
            { label: 'Mean reward', values: steps.map(({ meanReward }) => meanReward) },
            { label: 'Best reward', values: steps.map(({ bestReward }) => bestReward) },
          ]}
        />
      )}
      <Changes stage={stage} steps={steps.filter(({ learned }) => learned.length > 0)} />
    </section>
  );
}

function Changes({ steps, stage }: { steps: readonly TrainingStep[]; stage: Stage }): VNode | null {
  if (steps.length === 0) return null;
  return (
    <Disclosure name={`${stage} practice changes`} summary="What it learned">
      {steps.map((step) => (
        <NameList
          key={step.step}
          title={titleOf(step)}
          items={step.learned.map(({ op, text }) => ({ name: `${OPERATIONS[op]}: ${text}` }))}
        />
      ))}
    </Disclosure>
  );
}

function titleOf({ step, validationGain, rolledBack }: TrainingStep): string {
  return [
    `Step ${step}`,
    ...(validationGain === null ? [] : [`${points(validationGain)} points in validation`]),
    ...(rolledBack ? ['rolled back'] : []),
  ].join(', ');
}
