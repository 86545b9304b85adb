import type { VNode } from 'preact';
import type { LessonReport } from '../../protocol/values';
import { useSaved } from '../bridge';
import { IconButton } from '../controls';
import { SearchField, Select } from '../fields';
import { isNarrowed, type Filter } from './filter';

const STATUSES = ['proposed', 'trial', 'approved', 'retired'];
const STANDINGS = ['helps', 'hurts', 'stale', 'unproven'];

interface FilterBarProps {
  lessons: readonly LessonReport[];
  filter: Filter;
  onChange: (filter: Filter) => void;
}

export function FilterBar({ lessons, filter, onChange }: FilterBarProps): VNode {
  const [open, setOpen] = useSaved('open filters', false);
  // The chosen domain stays on offer when a branch switch takes its last lesson away.
  const domains = new Set([...lessons, filter].flatMap(({ domain }) => domain || []));

  const select = (label: string, field: keyof Filter, options: readonly string[]): VNode => (
    <Select
      label={label}
      value={filter[field]}
      options={options}
      onChange={(value) => onChange({ ...filter, [field]: value })}
    />
  );

  return (
    <div role="search" class="stack tight">
      <div class="line centred">
        <SearchField
          label="Search lessons"
          value={filter.query}
          onInput={(query) => onChange({ ...filter, query })}
        />
        <IconButton
          icon={isNarrowed(filter) ? 'filter-filled' : 'filter'}
          label="Filters"
          expanded={open}
          onClick={() => setOpen(!open)}
        />
      </div>
      {open && (
        <div class="columns">
          {select('Domain', 'domain', [...domains].sort())}
          {select('Status', 'status', STATUSES)}
          {select('Standing', 'standing', STANDINGS)}
        </div>
      )}
    </div>
  );
}
