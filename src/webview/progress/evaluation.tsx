import type { VNode } from 'preact';
import type { ArmResult, Evaluation, Measure } from '../../protocol/values';
import { count, pointsWithin } from '../../protocol/wording';
import { Callout, Note, Offers } from '../callouts';
import type { Tone } from '../controls';
import { moment, percent, spending } from '../figures';
import { Prose } from '../prose';
import { Chart } from './chart';

const TONES: Record<Evaluation['conclusion'], Tone> = {
  better: 'good',
  worse: 'bad',
  'no-measurable-difference': 'info',
};

const UNFINISHED = { title: 'Unfinished', tone: 'warning' } as const;

interface EvaluationProps {
  evaluation: Evaluation;
  live: boolean;
}

export function EvaluationSummary({ evaluation, live }: EvaluationProps): VNode {
  const { at, model, tasks, plannedTasks, arms, usage } = evaluation;
  const rollouts = Math.max(0, ...arms.map(({ passWithin }) => passWithin.length));

  return (
    <section class="stack ruled" aria-label="Measurement">
      <div>
        <h3>{live ? 'Measurement' : 'Latest measurement'}</h3>
        <p class="figures">
          <span>
            {tasks} of {count(plannedTasks, 'sealed task')}
          </span>
          <span>{spending(usage)}</span>
          <span>{model}</span>
          <span>{moment(at)}</span>
        </p>
      </div>
      {/* An answer that changed with each task would invite stopping at a lucky one. */}
      {!live && <Answer evaluation={evaluation} />}
      {tasks > 0 && (
        <div class="stack tight">
          <h4>First-attempt pass rate, 95% interval</h4>
          <ul class="stack" aria-label="Arms">
            {arms.map((arm) => (
              <Arm key={arm.arm} arm={arm} />
            ))}
          </ul>
        </div>
      )}
      {tasks > 0 && rollouts > 1 && (
        <Chart
          title="Tasks solved, by tries allowed"
          axis="Tries"
          labels={Array.from({ length: rollouts }, (_, index) => `${index + 1}`)}
          top={1}
          format={percent}
          series={arms.map(({ label, passWithin }) => ({ label, values: passWithin }))}
        />
      )}
    </section>
  );
}

function Answer({ evaluation }: { evaluation: Evaluation }): VNode {
  const { status, conclusion, message, caveats, remedies } = evaluation;
  const look = status === 'finished' ? { tone: TONES[conclusion] } : UNFINISHED;
  return (
    <Callout {...look} text={message}>
      {caveats.map((caveat) => (
        <Note key={caveat} tone="warning">
          <Prose text={caveat} />
        </Note>
      ))}
      <Offers remedies={remedies} />
    </Callout>
  );
}

function Arm({ arm }: { arm: ArmResult }): VNode {
  const { label, firstAttempt, difference } = arm;
  const [low, high] = firstAttempt.interval;
  return (
    <li>
      <p class="line small">
        <span class="grow">{label}</span>
        <span class="number">
          {percent(firstAttempt.value)} ({percent(low)} to {percent(high)})
        </span>
      </p>
      <Interval measure={firstAttempt} />
      {difference && <p class="figures">{pointsWithin(difference.value, difference.interval)}</p>}
    </li>
  );
}

/** It draws the figures that stand above it. */
function Interval({ measure: { value, interval } }: { measure: Measure }): VNode {
  const x = (share: number): string => `${share * 100}%`;
  return (
    <svg class="interval series series-0" aria-hidden="true">
      <line class="grid" x1="0" x2="100%" y1="5" y2="5" />
      <line x1={x(interval[0])} x2={x(interval[1])} y1="5" y2="5" />
      <line class="dot" x1={x(value)} x2={x(value)} y1="5" y2="5" />
    </svg>
  );
}
