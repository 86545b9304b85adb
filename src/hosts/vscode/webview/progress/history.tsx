import type { VNode } from 'preact';
import type { LibraryEffect, Tally, Trend } from '../../protocol/values';
import { count, pointsWithin } from '../../protocol/wording';
import { Note } from '../callouts';
import type { Tone } from '../controls';
import { compactly, day, percent } from '../figures';
import { Chart } from './chart';
import type { Series } from './chart-table';

const NO_CONTROL =
  'Not measured yet. Once there are lessons, a candidate is now and then given nothing learned, ' +
  'and the others are compared with it.';

/** What the evidence says of all the tasks so far, the team's included. */
export function History({ trend, effect }: { trend: Trend; effect: LibraryEffect | null }): VNode {
  const { points, window, practiceGroups, tokens } = trend;
  const tasks = points.at(-1)?.groups ?? 0;
  const overTime = {
    axis: 'Task',
    labels: points.map(({ groups, at }) => `#${groups}, ${day(at)}`),
    places: points.map(({ groups }) => groups),
  };

  return (
    <section class="stack ruled" aria-label="Over time">
      <div>
        <h3>Over time</h3>
        <p class="figures">
          <span>{count(tasks, 'task')}</span>
          {practiceGroups > 0 && <span>{practiceGroups} in practice</span>}
          <span title="Candidates and evolution. Reflection is not counted.">
            {compactly(tokens)} tokens
          </span>
        </p>
      </div>
      <Effect effect={effect} />
      {tasks > window && (
        <p class="muted small">Rates and means look back over {window} tasks at each point.</p>
      )}
      <Chart
        {...overTime}
        title="First-attempt pass rate"
        top={1}
        format={percent}
        series={[
          passRates(
            'With what was learned',
            points.map(({ withLearned }) => withLearned),
          ),
          passRates(
            'Without',
            points.map(({ withoutLearned }) => withoutLearned),
          ),
        ]}
      />
      <Chart
        {...overTime}
        title="Library size"
        low
        format={compactly}
        series={[{ label: 'Lessons in use', values: points.map(({ librarySize }) => librarySize) }]}
      />
      <Chart
        {...overTime}
        title="Tokens"
        low
        format={compactly}
        series={[{ label: 'Mean for a task', values: points.map((point) => point.tokensPerGroup) }]}
      />
    </section>
  );
}

function Effect({ effect }: { effect: LibraryEffect | null }): VNode {
  if (!effect) {
    return (
      <Note tone="info">
        <strong>The library's effect:</strong> {NO_CONTROL}
      </Note>
    );
  }
  const { gain, interval, groups } = effect;
  const { finding, tone } = findingOf(effect);
  return (
    <Note tone={tone}>
      <strong>{finding}</strong> with what was learned: {pointsWithin(gain, interval)}, with a 90%
      interval, on {count(groups, 'task')} where one candidate had none of it.
    </Note>
  );
}

function findingOf({ interval: [low, high] }: LibraryEffect): { finding: string; tone: Tone } {
  if (low > 0) return { finding: 'Better', tone: 'good' };
  if (high < 0) return { finding: 'Worse', tone: 'bad' };
  return { finding: 'No measurable difference', tone: 'info' };
}

function passRates(label: string, tallies: readonly Tally[]): Series {
  return {
    label,
    values: tallies.map(({ passed, attempts }) => (attempts > 0 ? passed / attempts : null)),
    remarks: tallies.map(({ passed, attempts }) => `${passed} of ${attempts}`),
  };
}
