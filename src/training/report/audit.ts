import { count } from '../../base/text/text';
import type { Audit, AuditedRule, Proposal } from '../audit/audit';
import { byVerdict, detectableSizes, VERDICTS, withInterval } from '../audit/wording';
import { html, type Markup } from './markup';
import { list, spent } from './parts';

export const AUDIT_STYLE = `
.rules td { vertical-align: top; white-space: nowrap; } .rules small { display: block; opacity: 0.8; }
.rules :is(th, td):nth-child(-n + 3) { text-align: left; }
.rules td:nth-child(2) { white-space: normal; overflow-wrap: anywhere; min-width: 16rem; }
.helps, .hurts, .stale { font-weight: 600; }
.helps, .added { color: light-dark(#16713f, #5fd08f); } .hurts, .removed { color: light-dark(#b3261e, #ff8a80); }
.stale { color: light-dark(#8a5a00, #e8b957); }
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
    : [withInterval(passing), withInterval(tokens, '%'), detectableSizes(rule)];
  return html`<tr>
    <td>${line}</td>
    <td>${text}${isExplained && html`<small>${reason}</small>`}</td>
    <td class="${verdict}">${VERDICTS[verdict]}</td>
    ${[...figures, count(promptTokens, 'token')].map((cell) => html`<td>${cell}</td>`)}
  </tr>`;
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
