/** What every section of the report is made of. */
import { count } from '../../base/text/text';
import { totalTokens, type Usage } from '../../models/usage';
import { html, type Markup } from './markup';

export function spent(usage: Usage): string {
  return `${count(totalTokens(usage), 'token')}${usage.cost ? ` ($${usage.cost.toFixed(2)})` : ''}`;
}

export function table([heads = [], ...rows]: readonly (readonly string[])[]): Markup {
  return html`<div class="table">
    <table>
      <tr>
        ${heads.map((head) => html`<th scope="col">${head}</th>`)}
      </tr>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td>${cell}</td>`)}
          </tr>`,
      )}
    </table>
  </div>`;
}

export function list(items: readonly string[]): Markup | false {
  return (
    items.length > 0 &&
    html`<ul>
      ${items.map((item) => html`<li>${item}</li>`)}
    </ul>`
  );
}
