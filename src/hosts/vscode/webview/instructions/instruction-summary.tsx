import type { VNode } from 'preact';
import type { InstructionChange, InstructionReport } from '../../protocol/values';
import { count, points } from '../../protocol/wording';
import { act } from '../bridge';
import { Note } from '../callouts';
import { IconButton, Tag, type Tone } from '../controls';
import { percent } from '../figures';
import { Prose } from '../prose';
import { Toolbar } from '../rows';
import { Lineage } from './lineage';

type Gate = NonNullable<InstructionReport['gate']>;

const GATE_TONES: Record<Gate['result'], Tone> = {
  promoted: 'good',
  rejected: 'bad',
  inconclusive: 'info',
};

const ON_TRIAL = 'It gets at most one candidate a task, until the gate decides.';

interface InstructionProps {
  instruction: InstructionReport;
  population: readonly InstructionReport[];
  /** No job is under way, so another may start. */
  idle: boolean;
  /** Without it, the instruction can only be read. */
  onEdit?: () => void;
}

export function isInPlay({ status }: InstructionReport): boolean {
  return status === 'active' || status === 'trial';
}

export function InstructionSummary(props: InstructionProps): VNode {
  const { instruction, population, onEdit } = props;
  const { text, status, pinned, original, share, weight, uses, gate } = instruction;
  return (
    <>
      <p class="prose">
        <Prose text={text} />
      </p>
      {status === 'active' && <progress value={share} aria-label="Share of candidates" />}
      <p class="figures">
        {status === 'active' && <span>share {percent(share)}</span>}
        <span title="Its recent reward less its groups' mean, in hundredths.">
          weight {points(weight)}
        </span>
        <span>{count(uses, 'use')}</span>
      </p>
      {gate && <Note tone={GATE_TONES[gate.result]}>{describeGate(gate)}</Note>}
      <Lineage instruction={instruction} population={population} />
      <div class="line centred wrapping">
        <Tag title={status === 'trial' ? ON_TRIAL : undefined}>{status}</Tag>
        {original && <Tag title="The others are measured against it, so it stays.">original</Tag>}
        {pinned && <Tag title="It stays, however it does.">pinned</Tag>}
        {onEdit && <Actions {...props} onEdit={onEdit} />}
      </div>
    </>
  );
}

function Actions({ instruction, population, idle, onEdit }: Required<InstructionProps>): VNode {
  const { id, text, pinned, original, parent } = instruction;
  const change = (kind: Exclude<InstructionChange['kind'], 'edit'>) => () =>
    act('changeInstruction', { id, change: { kind } });

  if (!isInPlay(instruction)) {
    return (
      <Toolbar subject={text}>
        <IconButton icon="discard" label="Restore" onClick={change('restore')} />
      </Toolbar>
    );
  }
  return (
    <Toolbar subject={text}>
      {idle && (
        <IconButton
          icon="git-branch"
          label="Evolve from This"
          onClick={() => act('evolveFrom', id)}
        />
      )}
      <IconButton icon="edit" label="Edit" onClick={onEdit} />
      {(pinned || !original) && (
        <IconButton
          icon={pinned ? 'pinned' : 'pin'}
          label={pinned ? 'Unpin' : 'Pin'}
          onClick={change(pinned ? 'unpin' : 'pin')}
        />
      )}
      {population.some((other) => other.id === parent) && (
        <IconButton icon="discard" label="Roll Back to Its Parent" onClick={change('roll-back')} />
      )}
      {!original && <IconButton icon="archive" label="Retire" onClick={change('retire')} />}
    </Toolbar>
  );
}

function describeGate({ result, pairs, gain }: Gate): string {
  if (pairs === 0) return `Gate: ${result}. It has not met its parent on a task yet.`;
  return `Gate: ${result}, at ${points(gain)} points against its parent on ${count(pairs, 'task')}.`;
}
