import type { ComponentChildren, VNode } from 'preact';
import { moveAmongRows } from './focus';

export function Rows({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <ul class="rows" aria-label={label} onKeyDown={moveAmongRows}>
      {children}
    </ul>
  );
}

export function Row({ label, children }: { label?: string; children: ComponentChildren }): VNode {
  return (
    <li class="stack tight" aria-label={label} tabIndex={-1}>
      {children}
    </li>
  );
}

/** Every row has an "Edit". `subject` tells a screen reader whose it is. */
export function Toolbar(props: { subject: string; children: ComponentChildren }): VNode {
  return (
    <div class="toolbar" role="group" aria-label={props.subject}>
      {props.children}
    </div>
  );
}
