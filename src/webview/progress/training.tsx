import type { VNode } from 'preact';
import type { Training, TrainingStep } from '../../protocol/values';
import { count, points } from '../../protocol/wording';
import { Note } from '../callouts';
import { Disclosure } from '../controls';
import { moment, percent, spending } from '../figures';
import { NameList } from '../name-list';
import { Prose } from '../prose';
import { OPERATIONS } from '../solve/learning';
import { Chart } from './chart';

export function TrainingSummary({ training, live }: { training: Training; live: boolean }): VNode {
  const { status, message, startedAt, model, plannedSteps, steps, usage } = training;
  const length = Math.max(plannedSteps, steps.length);
  const latest = steps.at(-1);
  const undone = steps.filter(({ rolledBack }) => rolledBack).length;

  return (
    <section class="stack ruled" aria-label="Practice">
      <div>
        <h3>{live ? 'Practice' : 'Latest practice'}</h3>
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
      {!live && (
        <Note tone={status === 'finished' ? 'info' : 'warning'}>
          <Prose text={message} />
        </Note>
      )}
      {latest && (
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
      <Changes steps={steps.filter(({ learned }) => learned.length > 0)} />
    </section>
  );
}

function Changes({ steps }: { steps: readonly TrainingStep[] }): VNode | null {
  if (steps.length === 0) return null;
  return (
    <Disclosure name="practice changes" summary="What it learned">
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
