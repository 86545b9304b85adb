import type { VNode } from 'preact';
import type { Candidate, LibraryReport } from '../../protocol/values';
import { named, NameList } from '../name-list';

interface GivenProps {
  candidate: Candidate;
  report: LibraryReport | undefined;
}

/** What the candidate had been given of all that was learned. */
export function Given({ candidate, report }: GivenProps): VNode {
  const { control, lessons, instruction, episodes } = candidate;
  if (control) return <p class="muted">The control: it was given nothing learned.</p>;

  const known = [...(report?.lessons ?? []), ...(report?.instructions ?? [])];
  const textOf = (id: string): string => known.find((entry) => entry.id === id)?.text ?? id;
  return (
    <>
      {lessons.length === 0 && <p class="muted">It had no lessons.</p>}
      <NameList title="Lessons it had" items={named(lessons.map(textOf))} />
      <NameList
        title="Instruction it had"
        items={named(instruction ? [textOf(instruction)] : [])}
      />
      {episodes.length === 0 && <p class="muted">It recalled no episodes.</p>}
      <NameList
        title="Episodes it recalled"
        items={episodes.map(({ why, attempt }) => ({
          name: why,
          remark: `for attempt ${attempt}`,
        }))}
      />
    </>
  );
}
