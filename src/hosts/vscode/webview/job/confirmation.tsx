import type { VNode } from 'preact';
import type { Confirmation } from '../../protocol/confirmation';
import { act } from '../bridge';
import { Callout } from '../callouts';
import { Button } from '../controls';

export function ConfirmationQuestion({ question, detail, tone, choices }: Confirmation): VNode {
  return (
    <Callout tone={tone} title={question}>
      {/* Not as prose, which would take the backticks out of a command. */}
      <p class="message prose">{detail}</p>
      <div class="buttons">
        {choices.map((choice, index) => (
          <Button key={choice} secondary={index > 0} onClick={() => act('confirm', choice)}>
            {choice}
          </Button>
        ))}
        {choices.length === 1 && (
          <Button secondary onClick={() => act('confirm', null)}>
            Decline
          </Button>
        )}
      </div>
    </Callout>
  );
}
