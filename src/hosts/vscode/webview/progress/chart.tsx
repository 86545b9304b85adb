import type { VNode } from 'preact';
import { ChartTable, type Figures, type Series } from './chart-table';

interface ChartProps extends Figures {
  /** The x of each label, where they are not evenly spaced. */
  places?: readonly number[];
  /** The top of the y axis; by default the largest value. It starts at zero. */
  top?: number;
  low?: boolean;
}

/** How many kinds of line the style sheet has. */
const STROKES = 5;

/** A line chart. Its lines differ in dash as well as colour, and its figures unfold as a table. */
export function Chart(props: ChartProps): VNode {
  const { title, labels, series, format, low } = props;
  const top = props.top ?? Math.max(1, ...series.flatMap(({ values }) => measured(values)));
  const places = props.places ?? labels.map((_, index) => index);

  return (
    <div class="stack tight">
      <h4>{title}</h4>
      <div class={low ? 'chart low' : 'chart'} role="img" aria-label={describe(props)}>
        <div class="scale">
          <span>{format(top)}</span>
          <span>{format(0)}</span>
        </div>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
          {series.map(({ label, values }, index) => (
            <Line key={label} index={index} spots={spotsOf(values, places, top)} />
          ))}
        </svg>
        <div class="span">
          <span>{labels[0]}</span>
          {labels.length > 1 && <span>{labels.at(-1)}</span>}
        </div>
      </div>
      <Legend series={series} format={format} />
      <ChartTable {...props} />
    </div>
  );
}

function Line({ index, spots }: { index: number; spots: readonly string[] }): VNode {
  return (
    <g class={strokeOf(index)}>
      <polyline points={spots.join(' ')} />
      {/* A line of no length with round ends stays a circle when the chart is stretched. */}
      {spots.length > 0 && <path class="dot" d={`M${spots.at(-1)}h0`} />}
    </g>
  );
}

function Legend({ series, format }: Pick<ChartProps, 'series' | 'format'>): VNode {
  return (
    <ul class="small">
      {series.map(({ label, values }, index) => {
        const latest = measured(values).at(-1);
        return (
          <li key={label} class="line centred">
            <svg class={`swatch ${strokeOf(index)}`} aria-hidden="true">
              <polyline points="0,4 18,4" />
            </svg>
            <span class="grow">{label}</span>
            <span class="number">{latest === undefined ? 'none yet' : format(latest)}</span>
          </li>
        );
      })}
    </ul>
  );
}

function describe({ title, series, format }: ChartProps): string {
  const descriptions = series.map(({ label, values }) => {
    const [first, ...later] = measured(values).map(format);
    if (first === undefined) return `${label}: none yet.`;
    return later.length > 0 ? `${label}: from ${first} to ${later.at(-1)}.` : `${label}: ${first}.`;
  });
  return [`${title}.`, ...descriptions].join(' ');
}

function strokeOf(index: number): string {
  return `series series-${index % STROKES}`;
}

function spotsOf(values: Series['values'], places: readonly number[], top: number): string[] {
  const [first = 0] = places;
  const width = (places.at(-1) ?? first) - first || 1;
  return values.flatMap((value, index) => {
    const x = (((places[index] ?? first) - first) / width) * 100;
    return value === null ? [] : `${x},${100 - (value / top) * 100}`;
  });
}

function measured(values: Series['values']): number[] {
  return values.filter((value) => value !== null);
}
