import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Link } from './controls';
import { Prose } from './prose';

const SHOWN_AT_FIRST = 5;

interface NameListProps {
  title: string;
  items: readonly { readonly name: string; readonly remark?: string }[];
}

/** Tests, files or lessons under a small heading. A suite can fail by the thousand, so it folds. */
export function NameList({ title, items }: NameListProps): VNode | null {
  const [all, setAll] = useState(false);
  if (items.length === 0) return null;
  const shown = all ? items : items.slice(0, SHOWN_AT_FIRST);

  return (
    <div>
      <h4>{title}</h4>
      <ul class="names" aria-label={title}>
        {shown.map(({ name, remark }, index) => (
          <li key={index}>
            <Prose text={name} /> {remark && <span class="muted">({remark})</span>}
          </li>
        ))}
      </ul>
      {shown.length < items.length && (
        <Link onClick={() => setAll(true)}>{`Show all ${items.length}`}</Link>
      )}
    </div>
  );
}

export function named(names: readonly string[]): NameListProps['items'] {
  return names.map((name) => ({ name }));
}
