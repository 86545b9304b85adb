import type { VNode } from 'preact';
import type { ArmResult, Conclusion, Evaluation, Measure } from '../../protocol/values';
import { count, points, pointsWithin } from '../../protocol/wording';
import { Callout, Note, Offers } from '../callouts';
import { Disclosure, type Tone } from '../controls';
import { compactly, moment, percent, spending } from '../figures';
import { ChangeCaps } from '../job/change-caps';
import { Prose } from '../prose';
import { Chart } from './chart';
import type { Stage } from './stage';

const TONES: Record<Conclusion, Tone> = {
  better: 'good',
  worse: 'bad',
  'no-measurable-difference': 'info',
};

const TITLES: Record<Stage, string> = {
  live: 'Measurement under way',
  unfinished: 'Unfinished measurement',
  finished: 'Measurement',
};

interface EvaluationProps {
  evaluation: Evaluation;
  stage: Stage;
  /** No other job can be started. */
  busy: boolean;
}

export function EvaluationSummary({ evaluation, stage, busy }: EvaluationProps): VNode {
  const { at, model, tasks, plannedTasks, arms, usage } = evaluation;

  return (
    <section class="stack ruled" aria-label={TITLES[stage]}>
      <div>
        <h3>{TITLES[stage]}</h3>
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
      {stage !== 'live' && <Answer evaluation={evaluation} busy={busy} />}
      {tasks > 0 && stage !== 'unfinished' && <Scores arms={arms} />}
      {tasks > 0 && stage === 'unfinished' && (
        <Disclosure name="unfinished scores" summary="Scores so far">
          <Scores arms={arms} />
        </Disclosure>
      )}
    </section>
  );
}

function Answer({ evaluation, busy }: Omit<EvaluationProps, 'stage'>): VNode {
  const { conclusion, message, stoppedByCap, caveats, remedies } = evaluation;
  return (
    <Callout tone={conclusion ? TONES[conclusion] : 'warning'} text={message}>
      {caveats.map((caveat) => (
        <Note key={caveat} tone="warning">
          <Prose text={caveat} />
        </Note>
      ))}
      {!busy && <Offers remedies={remedies} />}
      {stoppedByCap && <ChangeCaps />}
    </Callout>
  );
}

function Scores({ arms }: Pick<Evaluation, 'arms'>): VNode {
  const rollouts = Math.max(0, ...arms.map(({ passWithin }) => passWithin.length));
  return (
    <>
      <div class="stack tight">
        <h4>First-attempt pass rate, 95% interval</h4>
        <ul class="stack" aria-label="Arms">
          {arms.map((arm) => (
            <Arm key={arm.arm} arm={arm} />
          ))}
        </ul>
      </div>
      {rollouts > 1 && (
        <Chart
          title="Tasks solved, by tries allowed"
          axis="Tries"
          labels={Array.from({ length: rollouts }, (_, index) => `${index + 1}`)}
          top={1}
          format={percent}
          series={arms.map(({ label, passWithin }) => ({ label, values: passWithin }))}
        />
      )}
    </>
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
      <Effort perTask={arm.perTask} />
    </li>
  );
}

function Effort({ perTask: { steps, tokens, cost } }: Pick<ArmResult, 'perTask'>): VNode {
  const change = tokens?.change;
  return (
    <p class="figures" title="What one candidate spends on a task, on average.">
      {steps && <span>{steps.mean.toFixed(1)} steps</span>}
      {cost && <span>${cost.mean.toFixed(cost.mean < 0.1 ? 4 : 2)}</span>}
      {tokens && (
        <span>
          {compactly(tokens.mean)} tokens
          {change && `, ${points(change.value)}% (${change.interval.map(points).join(' to ')})`}
        </span>
      )}
    </p>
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
