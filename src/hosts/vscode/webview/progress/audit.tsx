import type { VNode } from 'preact';
import type { Audit, AuditedRule } from '../../protocol/values';
import { count } from '../../protocol/wording';
import { act } from '../bridge';
import { Callout, Note, Offers } from '../callouts';
import { Button, Link, type Tone } from '../controls';
import { moment, spending } from '../figures';
import { ChangeCaps } from '../job/change-caps';
import { Prose } from '../prose';

const TALLIES: readonly (readonly [AuditedRule['verdict'], Tone, string])[] = [
  ['helps', 'good', 'Helpful'],
  ['hurts', 'bad', 'Harmful'],
  ['stale', 'warning', 'Stale'],
  ['no-measurable-effect', 'muted', 'No measurable effect'],
  ['untested', 'muted', 'Untested'],
];

/** `busy`: no other job can be started. */
export function AuditSummary({ audit, busy }: { audit: Audit; busy: boolean }): VNode {
  const { status, ruleFile: file, whole, rules, proposal, usage } = audit;
  const title = status === 'finished' ? 'Audit' : 'Unfinished audit';
  const tallies = TALLIES.map(([verdict, tone, name]) => ({
    tone,
    name,
    amount: rules.filter((rule) => rule.verdict === verdict).length,
  })).filter(({ amount }) => amount > 0);

  return (
    <section class="stack ruled" aria-label={title}>
      <div>
        <h3>{title}</h3>
        <p class="figures">
          <span>
            {audit.tasks} of {count(audit.plannedTasks, 'task')}
          </span>
          <span>{spending(usage)}</span>
          <span>{audit.model}</span>
          <span>{moment(audit.at)}</span>
        </p>
      </div>
      <Callout tone={whole ? 'info' : 'warning'} text={audit.message}>
        {audit.caveats.map((caveat) => (
          <Note key={caveat} tone="warning">
            <Prose text={caveat} />
          </Note>
        ))}
        {!busy && <Offers remedies={audit.remedies} />}
        {audit.stoppedByCap && <ChangeCaps />}
      </Callout>
      {whole && (
        <div class="stack tight">
          {tallies.map(({ tone, name, amount }) => (
            <Note key={name} tone={tone}>
              {name}: {count(amount, 'rule')}
            </Note>
          ))}
          <p>
            <Link onClick={() => act('openFile', { file })}>Show Beside Each Rule</Link>
          </p>
        </div>
      )}
      {!busy && (proposal !== null || !whole) && (
        <div class="buttons">
          {proposal && <Button onClick={() => act('reviewAudit')}>Review Proposed Diff</Button>}
          {status === 'unfinished' && (
            <Button onClick={() => act('auditFile', file)}>Resume Audit</Button>
          )}
        </div>
      )}
    </section>
  );
}
