import type { VNode } from 'preact';
import { act } from '../bridge';
import { Button } from '../controls';

export function ChangeCaps(): VNode {
  return (
    <div class="buttons">
      <Button secondary onClick={() => act('openSetting', 'grpo.budget')}>
        Change Caps
      </Button>
    </div>
  );
}
