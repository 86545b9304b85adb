import type { VNode } from 'preact';
import type { AppliedCandidate } from '../../protocol/values';
import { describeApplied, untestedMerge } from '../../protocol/wording';
import { act } from '../bridge';
import { Note, TONE_ICONS } from '../callouts';
import { Button, Icon } from '../controls';
import { VERDICTS } from './verdict';

export function AppliedCallout({
  applied,
  another,
}: {
  applied: AppliedCandidate;
  /** It is not the run on show. */
  another: boolean;
}): VNode {
  const { result, paths } = applied;
  const tone = result && !another ? VERDICTS[result.verdict].tone : 'muted';
  const warning = untestedMerge(applied);
  return (
    <section class={`callout accent-${tone}`} role="status" aria-label="Applied">
      <div class="line centred">
        <Icon name={tone === 'muted' ? 'check' : TONE_ICONS[tone]} tone={tone} />
        <p class="grow" title={paths.join('\n')}>
          {another && 'From another run: '}
          {describeApplied(applied)}
        </p>
        <Button secondary onClick={() => act('undo')}>
          Undo
        </Button>
      </div>
      {result && <p class="message prose">{result.message}</p>}
      {warning && <Note tone="warning">{warning}</Note>}
    </section>
  );
}
