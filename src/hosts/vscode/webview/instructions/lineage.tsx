import { diffWords } from 'diff';
import type { VNode } from 'preact';
import type { InstructionReport } from '../../protocol/values';
import { Disclosure } from '../controls';
import { NameList } from '../name-list';

/** Beyond this a diff is slow to make, and no help to read. */
const MOST_CHANGED_WORDS = 500;

interface LineageProps {
  instruction: InstructionReport;
  population: readonly InstructionReport[];
}

export function Lineage({ instruction, population }: LineageProps): VNode | null {
  if (instruction.parent === undefined) return null;
  const ancestors = ancestorsOf(instruction, population);
  const [parent] = ancestors;
  if (!parent) return <p class="muted small">Its parent, {instruction.parent}, is gone.</p>;

  return (
    <Disclosure name={`lineage ${instruction.id}`} summary={`Generation ${ancestors.length + 1}`}>
      <div>
        <h4>Against its parent</h4>
        <WordDiff before={parent.text} after={instruction.text} />
      </div>
      <NameList
        title="Ancestors, nearest first"
        items={ancestors.map(({ text, status }) => ({ name: text, remark: status }))}
      />
    </Disclosure>
  );
}

function WordDiff({ before, after }: { before: string; after: string }): VNode {
  const changes = diffWords(before, after, { maxEditLength: MOST_CHANGED_WORDS });
  if (!changes) return <p class="muted">It is written anew.</p>;
  return (
    <p class="prose">
      {changes.map(({ value, added, removed }, index) => {
        if (added) return <ins key={index}>{value}</ins>;
        return removed ? <del key={index}>{value}</del> : value;
      })}
    </p>
  );
}

/** Files that were edited by hand can name each other as parents, so each is visited once. */
function ancestorsOf(
  instruction: InstructionReport,
  population: readonly InstructionReport[],
): InstructionReport[] {
  const byId = new Map(population.map((one) => [one.id, one]));
  const line = new Set([instruction]);
  for (const { parent = '' } of line) {
    const next = byId.get(parent);
    if (next) line.add(next);
  }
  return [...line].slice(1);
}
