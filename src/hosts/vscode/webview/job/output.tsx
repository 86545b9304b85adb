import type { VNode } from 'preact';

const LINE_CLASSES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' };

/** Enough to judge a small change at a glance. The diff editor has the rest. */
const LINES_SHOWN = 200;

export function Output({ label, children }: { label: string; children: string | VNode[] }): VNode {
  // It scrolls, so the keyboard must be able to reach it.
  return (
    <pre class="output" role="group" aria-label={label} tabIndex={0}>
      {children}
    </pre>
  );
}

export function Diff({ label, diff }: { label: string; diff: string }): VNode {
  const lines = diff.trimEnd().split('\n');
  const rest = lines.length > LINES_SHOWN ? [`… ${lines.length - LINES_SHOWN} more lines`] : [];
  return (
    <Output label={label}>
      {[...lines.slice(0, LINES_SHOWN), ...rest].map((line, index) => (
        <span key={index} class={LINE_CLASSES[line.charAt(0)]}>{`${line}\n`}</span>
      ))}
    </Output>
  );
}
