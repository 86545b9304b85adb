import type { VNode } from 'preact';
import { Disclosure } from '../controls';

export interface Series {
  readonly label: string;
  /** One for each of the chart's labels; `null` where nothing was measured. */
  readonly values: readonly (number | null)[];
  /** What the table says beside each value, such as "3 of 4". */
  readonly remarks?: readonly string[];
}

export interface Figures {
  title: string;
  /** What the x axis counts, and the name of each place on it. Places with no value yet stay empty. */
  axis: string;
  labels: readonly string[];
  series: readonly Series[];
  format: (value: number) => string;
}

export function ChartTable(figures: Figures): VNode {
  const summary = (
    <span class="muted small">
      <span class="unseen">{figures.title}: </span>Show as table
    </span>
  );
  return (
    <Disclosure name={`table ${figures.title}`} flush summary={summary}>
      {/* Many series are wider than the view, so it scrolls, by keyboard too. */}
      <div class="wide" role="group" aria-label={figures.title} tabIndex={0}>
        <Table {...figures} />
      </div>
    </Disclosure>
  );
}

function Table({ title, axis, labels, series, format }: Figures): VNode {
  const cell = ({ label, values, remarks }: Series, row: number): VNode => {
    const value = values[row] ?? null;
    return (
      <td key={label}>
        {value === null ? '–' : format(value)}
        {value !== null && remarks && <div class="muted">{remarks[row]}</div>}
      </td>
    );
  };
  const length = Math.max(...series.map(({ values }) => values.length));

  return (
    <table aria-label={title}>
      <thead>
        <tr>
          {[axis, ...series.map(({ label }) => label)].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {labels.slice(0, length).map((label, row) => (
          <tr key={row}>
            <th scope="row">{label}</th>
            {series.map((one) => cell(one, row))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
