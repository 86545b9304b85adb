/** The latest evaluation, training and audit as one page, which loads nothing and runs nothing. */
import { sum } from '../../base/statistics';
import { count } from '../../base/text/text';
import { totalTokens } from '../../models/usage';
import type { Evaluation } from '../evaluation';
import { armTable, effortTable, percent, signedPoints } from '../figures';
import type { Practice } from '../results';
import type { Training, TrainingStep } from '../training';
import { audited, AUDIT_STYLE } from './audit';
import { lineChart } from './chart';
import { html, type Markup } from './markup';
import { list, spent, table } from './parts';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; } h2 { font-size: 1.15rem; margin-top: 2.5rem; }
.answer { font-size: 1.15rem; } .method { opacity: 0.8; }
.table { overflow-x: auto; margin: 1rem 0; } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.6rem; text-align: right; border-bottom: 1px solid #8884; }
th:first-child, td:first-child { text-align: left; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(18rem, 1fr)); gap: 1rem; margin: 1.5rem 0; }
figure { margin: 0; } figcaption { font-weight: 600; }
figure ul { list-style: none; margin: 0; padding: 0; font-size: 0.85rem; } li svg { width: 24px; }
text { font-size: 12px; fill: currentColor; } .grid { stroke: #8884; }
.line polyline { fill: none; stroke: currentColor; stroke-width: 2; } .line circle { fill: currentColor; }
.line-0 { color: #3b82d6; } .line-1 { color: #d9772b; stroke-dasharray: 7 3; }
.line-2 { color: #2a9d6f; stroke-dasharray: 2 3; } .line-3 { color: #a866c9; stroke-dasharray: 9 3 2 3; }
.line-4 { color: #888; stroke-dasharray: 4 5; }
`;

export function reportPage(practice: Practice): string {
  const { training, evaluation, audit, unfinished } = practice;
  const audits = [audit, unfinished.audit].filter((one) => one !== null);
  const learning = [training, evaluation, unfinished.training, unfinished.evaluation];
  const sections = [
    ...(audits.length === 0 || learning.some(Boolean) ? [learned(practice)] : []),
    ...audits.map(audited),
  ];
  // What was done last is what the reader came for.
  const isAuditNewest = learning.every(
    (one) => !one || audits.some(({ at }) => at > ('at' in one ? one.at : one.startedAt)),
  );
  if (isAuditNewest) sections.reverse();

  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'"
        />
        <title>GRPO Lessons report</title>
        ${{ markup: `<style>${STYLE}${AUDIT_STYLE}</style>` }}
      </head>
      <body>
        <main>${sections}</main>
      </body>
    </html>`;
  return `${page.markup}\n`;
}

function learned({ training, evaluation, unfinished }: Practice): Markup {
  return html`<h1>Did the lessons help?</h1>
    ${evaluation ? measured(evaluation) : html`<p>No measurement has finished yet.</p>`}
    ${
      unfinished.evaluation &&
      html`<h2>Unfinished measurement</h2>
        ${measured(unfinished.evaluation)}`
    }
    ${
      training &&
      html`<h2>Training</h2>
        ${trained(training)}`
    }
    ${
      unfinished.training &&
      html`<h2>Unfinished training</h2>
        ${trained(unfinished.training)}`
    }`;
}

function measured(evaluation: Evaluation): Markup {
  const { message, caveats, tasks, arms, model, candidates, at, usage } = evaluation;
  const chart = lineChart({
    title: 'Tasks solved',
    across: 'Rollouts a task',
    lines: arms.map(({ label, passWithin }) => ({ name: label, values: passWithin })),
    top: 1,
    write: percent,
  });
  return html`<p class="answer">${message}</p>
    ${list(caveats)} ${tasks > 0 && [armTable(evaluation), effortTable(evaluation)].map(table)}
    <p class="method">
      ${model}, ${count(candidates, 'candidate')} for each task and arm, ${spent(usage)},
      ${at.slice(0, 10)}. Differences are in points against the first arm, paired by task. Steps,
      tokens and cost a task are one candidate's, whether it passed or not. Intervals are 95%, each
      taken alone.
    </p>
    ${tasks > 0 && html`<div class="charts">${chart}</div>`}`;
}

function trained({ message, steps, model, startedAt, usage }: Training): Markup {
  if (steps.length === 0) return html`<p>${message}</p>`;
  const chart = (title: string, values: number[], write: (value: number) => string): Markup =>
    lineChart({
      title,
      across: 'Step',
      lines: [{ name: title, values }],
      top: Math.max(2, ...values),
      write,
    });
  const rewards = lineChart({
    title: 'Reward on training tasks',
    across: 'Step',
    lines: [
      { name: 'Mean reward', values: steps.map(({ meanReward }) => meanReward) },
      { name: "Each group's best", values: steps.map(({ bestReward }) => bestReward) },
      { name: 'First attempts that passed', values: steps.map(({ passRate }) => passRate) },
    ],
    top: 1,
    write: percent,
  });
  const soFar = steps.map((_, place) =>
    sum(steps.slice(0, place + 1).map((step) => totalTokens(step.usage))),
  );
  const compact = (value: number): string => value.toLocaleString('en-US', { notation: 'compact' });
  const changes = steps.filter(({ rolledBack }) => !rolledBack).flatMap(({ learned }) => learned);

  return html`<p>${message}</p>
    <div class="charts">
      ${rewards}
      ${chart(
        'Lessons in the library',
        steps.map(({ librarySize }) => librarySize),
        compact,
      )}
      ${chart('Tokens so far', soFar, compact)}
    </div>
    ${table([['Step', 'Epoch', 'Rollouts so far', 'Passed', 'Mean', 'Best', 'Validation', 'Lessons', 'Spent'], ...steps.map(rowOf)])}
    <p class="method">
      ${model}, ${spent(usage)}, ${startedAt.slice(0, 10)}. Steps differ in their tasks, and later
      epochs meet tasks again, so these curves prove nothing by themselves.
    </p>
    ${
      changes.length > 0 &&
      html`<h3>What changed</h3>
        <ul>
          ${changes.map(({ op, text }) => html`<li><b>${op}</b> ${text}</li>`)}
        </ul>`
    }`;
}

function rowOf(step: TrainingStep, place: number, steps: readonly TrainingStep[]): string[] {
  const gain = step.validationGain === null ? '' : signedPoints(step.validationGain);
  return [
    `${step.step}`,
    `${step.epoch}`,
    `${sum(steps.slice(0, place + 1).map(({ rollouts }) => rollouts))}`,
    ...[step.passRate, step.meanReward, step.bestReward].map(percent),
    step.rolledBack ? `${gain}, rolled back` : gain,
    `${step.librarySize}`,
    spent(step.usage),
  ];
}
