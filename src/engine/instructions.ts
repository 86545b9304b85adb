import type { NewEvent } from '../core/evidence';
import { Fault } from '../core/fault';
import type { InstructionReport } from '../core/instruction';
import { instructionId } from '../core/instruction-file';
import { ORIGINAL } from '../core/instructions/built-in';
import {
  isProtected,
  populationOf,
  type Population,
  type Variant,
} from '../core/instructions/population';
import type { InstructionChange } from './api';
import { record, type Change } from './learning/record';
import { findById } from './find-by-id';
import { checkWording } from './library';
import type { Ports } from './ports';

/** A person's decision about an instruction. It is shared at once, like any change to the library. */
export async function changeInstruction(
  ports: Ports,
  id: string,
  change: InstructionChange,
): Promise<InstructionReport> {
  const config = (await ports.store.config()).instructions;
  const plan = (population: Population): Planned =>
    planChange(findVariant(population, id), change, population);

  // Planned once outside the lock, so that a mistaken request creates no folder.
  const { result } = plan(populationOf(await ports.store.library(), config));
  await record(ports, (library) => ({ ...plan(populationOf(library, config)), share: true }));
  return reportOf(findVariant(populationOf(await ports.store.library(), config), result));
}

export function findVariant({ variants }: Population, id: string): Variant {
  return findById(variants, id, 'instruction');
}

export function reportOf(variant: Variant): InstructionReport {
  const { id, text, parent, status, pinned, weight, share, uses, gate } = variant;
  const original = id === ORIGINAL.id || undefined;
  return { id, text, parent, status, pinned, original, weight, share, uses, gate };
}

/** `result` is the id of the instruction to show afterwards. */
type Planned = Change & { readonly result: string };

const EVENTS = {
  pin: 'pinned',
  unpin: 'unpinned',
  retire: 'retired',
  restore: 'restored',
} as const;

function planChange(variant: Variant, change: InstructionChange, population: Population): Planned {
  const event = (instruction: string, kind: keyof typeof EVENTS): NewEvent => ({
    type: 'instruction',
    instruction,
    change: EVENTS[kind],
  });

  if (change.kind === 'edit') {
    const child = { text: checkWording(change.text, 'instruction'), parent: variant.id };
    const result = instructionId(child);
    const replaced = isProtected(variant) ? [] : [event(variant.id, 'retire')];
    return { result, addInstructions: [child], events: [event(result, 'restore'), ...replaced] };
  }

  if (variant.id === ORIGINAL.id && (change.kind === 'retire' || change.kind === 'roll-back')) {
    throw new Fault(
      'usage',
      'The original instruction is what the others are measured against, so it stays.',
      'To use no instruction, set "instructions": { "enabled": false } in .grpo/config.json.',
    );
  }
  if (change.kind !== 'roll-back')
    return { result: variant.id, events: [event(variant.id, change.kind)] };

  const parent = population.variants.find(({ id }) => id === variant.parent);
  if (!parent)
    throw new Fault('usage', `${variant.id} has no parent to go back to.`, 'Retire it instead.');
  const restored = parent.status === 'active' ? [] : [event(parent.id, 'restore')];
  return { result: parent.id, events: [event(variant.id, 'retire'), ...restored] };
}
