import { html, type Markup } from './markup';

export interface Chart {
  readonly title: string;
  /** What the places along the bottom count; they run from 1. */
  readonly across: string;
  readonly lines: readonly { readonly name: string; readonly values: readonly number[] }[];
  readonly top: number;
  readonly write: (value: number) => string;
}

const PLOT = { left: 52, right: 348, top: 10, bottom: 150 };
const MOST_TICKS = 10;

/** A line chart in SVG. Lines differ by dash as well as by colour, through the page's styles. */
export function lineChart({ title, across, lines, top, write }: Chart): Markup {
  const places = Math.max(...lines.map(({ values }) => values.length));
  const x = (place: number): number =>
    Math.round(PLOT.left + ((place + 0.5) / places) * (PLOT.right - PLOT.left));
  const y = (value: number): number =>
    Math.round(PLOT.bottom - (value / top) * (PLOT.bottom - PLOT.top));

  const levels = [0, top / 2, top].map(
    (level) =>
      html`<path class="grid" d="M${PLOT.left} ${y(level)}H${PLOT.right}" />
        <text x="${PLOT.left - 6}" y="${y(level) + 4}" text-anchor="end">${write(level)}</text>`,
  );
  const ticks = Array.from({ length: places }, (_, place) => place)
    .filter((place) => place % Math.ceil(places / MOST_TICKS) === 0)
    .map((place) => html`<text x="${x(place)}" y="166" text-anchor="middle">${place + 1}</text>`);
  const drawn = lines.map(
    ({ values }, index) =>
      html`<g class="line line-${index % 5}">
        <polyline points="${values.map((value, place) => `${x(place)},${y(value)}`).join(' ')}" />
        ${values.map((value, place) => html`<circle cx="${x(place)}" cy="${y(value)}" r="2" />`)}
      </g>`,
  );
  const keys = lines.map(
    ({ name }, index) =>
      html`<li>
        <svg class="line line-${index % 5}" viewBox="0 0 24 8" aria-hidden="true">
          <polyline points="0,4 24,4" />
        </svg>
        ${name}
      </li>`,
  );
  const spoken = lines
    .map(({ name, values }) => `${name}: ${values.map(write).join(', ')}`)
    .join('. ');

  return html`<figure>
    <figcaption>${title}</figcaption>
    <svg viewBox="0 0 360 186" role="img" aria-label="${spoken}">
      ${levels} ${ticks} ${drawn}
      <text x="200" y="182" text-anchor="middle">${across}</text>
    </svg>
    ${
      lines.length > 1 &&
      html`<ul>
        ${keys}
      </ul>`
    }
  </figure>`;
}
