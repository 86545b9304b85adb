import { count } from '../../base/text/text';
import type { Audit, AuditedRule, Proposal } from '../audit/audit';
import { byVerdict, detectableSizes, VERDICTS, withInterval } from '../audit/wording';
import { html, type Markup } from './markup';
import { list, spent } from './parts';

/** Colours are mixed with the text's, since an editor's theme need not be the system's. */
export const AUDIT_STYLE = `
.rules td { vertical-align: top; } .rules small { display: block; opacity: 0.8; }
.rules :is(th, td):nth-child(-n + 3) { text-align: left; }
.rules td:nth-child(2) { overflow-wrap: anywhere; min-width: 14rem; }
.rules td:nth-child(n + 4) { white-space: pre; }
.helps, .hurts, .stale { font-weight: 600; }
.helps, .added { color: color-mix(in srgb, #1fae5b 65%, currentColor); } .hurts, .removed { color: color-mix(in srgb, #f0443a 65%, currentColor); }
.stale { color: color-mix(in srgb, #d69a00 65%, currentColor); }
pre { overflow-x: auto; padding: 0.75rem; border: 1px solid #8884; }
`;

const HEADS = ['Line', 'Rule', 'Verdict', 'Pass rate', 'Tokens', 'Could show', 'In every prompt'];

export function audited(audit: Audit): Markup {
  const { ruleFile, message, caveats, rules, proposal, model, candidates, usage, at } = audit;
  return html`<h1>${audit.whole ? `What is ${ruleFile} worth?` : 'Unfinished audit'}</h1>
    <p class="answer">${message}</p>
    ${list(caveats)}
    ${
      rules.length > 0 &&
      html`<div class="table">
        <table class="rules">
          <tr>
            ${HEADS.map((head) => html`<th scope="col">${head}</th>`)}
          </tr>
          ${byVerdict(rules).map(([, own]) => own.map(rowOf))}
        </table>
      </div>`
    }
    <p class="method">
      ${model}, ${count(candidates, 'candidate')} for each task, ${spent(usage)},
      ${at.slice(0, 10)}. A rule's effect on the pass rate is in points. Its effect on tokens is
      among candidates that passed, and leaves its own text aside. The two intervals are 95%
      together, so about one useless rule in twenty is called helpful or harmful.
    </p>
    ${proposal && proposed(proposal)}`;
}

function rowOf(rule: AuditedRule): Markup {
  const { line, text, verdict, reason, passing, tokens, promptTokens } = rule;
  const isExplained = verdict === 'stale' || verdict === 'untested';
  const figures = isExplained
    ? ['', '', '']
    : [withInterval(passing), withInterval(tokens, '%'), detectableSizes(rule)].map(onTwoLines);
  return html`<tr>
    <td>${line}</td>
    <td>${text}${isExplained && html`<small>${reason}</small>`}</td>
    <td class="${verdict}">${VERDICTS[verdict]}</td>
    ${[...figures, count(promptTokens, 'token')].map((cell) => html`<td>${cell}</td>`)}
  </tr>`;
}

function onTwoLines(figures: string): string {
  return figures.replace(/ (?=\()|, /, '\n');
}

function proposed({ summary, diff }: Proposal): Markup {
  const classOf = (line: string): string =>
    ({ '+': 'added', '-': 'removed' })[line.charAt(0)] ?? '';
  const lines = diff
    .split(/(?<=\n)/)
    .map((line) => html`<span class="${classOf(line)}">${line}</span>`);
  return html`<h2>Proposed diff</h2>
    <p>${summary} Nothing has been changed.</p>
    <pre tabindex="0">${lines}</pre>`;
}
