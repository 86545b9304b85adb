import type { VNode } from 'preact';
import type { Candidate } from '../../protocol/values';
import { Icon } from '../controls';

const ICONS: Readonly<Record<string, string>> = {
  bash: 'terminal',
  read: 'eye',
  search: 'search',
  edit: 'edit',
  write: 'new-file',
  run_tests: 'beaker',
};

/** A candidate's tool calls, one to a line. */
export function Steps({ actions }: Pick<Candidate, 'actions'>): VNode | null {
  if (actions.length === 0) return null;
  return (
    <ol class="steps" aria-label="Steps">
      {actions.map(({ tool, subject, result, failed }, index) => (
        <li key={index} title={`${tool} ${subject}`}>
          <Icon name={Object.hasOwn(ICONS, tool) ? (ICONS[tool] ?? '') : 'tools'} tone="muted" />
          <code>{subject || tool}</code>
          {result && <span class={failed ? 'removed' : 'muted'}>{result}</span>}
        </li>
      ))}
    </ol>
  );
}
