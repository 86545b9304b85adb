import type { VNode } from 'preact';
import type { FileProblem } from '../protocol/values';
import { count } from '../protocol/wording';
import { act } from './bridge';
import { Callout } from './callouts';
import { Link } from './controls';
import { Prose } from './prose';

export function FileProblems({ problems }: { problems: readonly FileProblem[] }): VNode | null {
  if (problems.length === 0) return null;
  const skipped = problems.some(({ severity }) => severity === 'error');

  return (
    <Callout
      tone={skipped ? 'bad' : 'warning'}
      title={`${count(problems.length, 'problem')} in .grpo/`}
    >
      <ul class="stack scrolling">
        {problems.map(({ file, line, severity, message }) => (
          <li key={`${file}:${line} ${message}`}>
            <Link onClick={() => act('openFile', { file, line })}>{`${file}:${line}`}</Link>
            {severity === 'error' && <span class="muted"> skipped</span>}
            <p class="prose">
              <Prose text={message} />
            </p>
          </li>
        ))}
      </ul>
    </Callout>
  );
}
